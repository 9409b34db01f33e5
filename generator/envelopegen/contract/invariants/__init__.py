"""Invariants, which are JMESPath: parsing, checking, evaluating and comparing them."""
