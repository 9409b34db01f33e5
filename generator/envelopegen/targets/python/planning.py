"""The plan of a contract under Python's naming rules."""

from __future__ import annotations

from functools import lru_cache

from envelopegen.contract.model.contract import Contract
from envelopegen.targets.plan.package import Plan
from envelopegen.targets.python.names import PYTHON


@lru_cache(maxsize=1)
def python_plan(contract: Contract) -> Plan:
    """Several targets ask for the same contract's in turn."""
    return Plan(contract, PYTHON)
