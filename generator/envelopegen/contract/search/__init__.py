"""Finds a JSON value that fits some shapes and not others, or proves that there is none."""
