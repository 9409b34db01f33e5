"""Holds what a program prints to its contract, and records it.

`running` makes a run, `checker` judges one output, and `verification` and `recording`
are the two commands.
"""
