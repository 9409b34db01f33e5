"""Finds and starts a contract's program, and stops it again."""
