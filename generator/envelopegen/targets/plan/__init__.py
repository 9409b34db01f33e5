"""The types, names and modules of a contract, for a target in any language."""
