"""Puts a contract's rules in words, for the pages and for the docstrings of models."""
