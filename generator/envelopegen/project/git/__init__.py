"""Reads from Git. The work tree is left alone."""
