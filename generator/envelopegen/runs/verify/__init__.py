"""Holds what a program prints to its contract.

`checker` judges one output, `cases` adds what a scenario or capture demands of it, and
`verification` is the command.
"""
