"""Says what a change to a contract breaks, and proves it."""

from envelopegen.diff.verdicts import diff_contracts

__all__ = ["diff_contracts"]
