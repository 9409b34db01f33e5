"""How to read a contract, as data, for a target in any language to print."""
