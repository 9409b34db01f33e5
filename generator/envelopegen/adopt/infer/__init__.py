"""Drafts a contract from a tool's output.

runs ──► outcomes ──► forms ──► definitions ──► draft, or additions to a contract

`kinds`, `maps` and `recursion` each answer one question about a list of objects.
"""
