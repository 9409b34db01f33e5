"""Holds what a program prints to its contract.

`running` makes a run, `checker` judges one output, and `verification` is the command.
"""
