"""Prints the reference page of the rules."""

from envelopegen.diff.rules import reference

print(reference(), end="")
