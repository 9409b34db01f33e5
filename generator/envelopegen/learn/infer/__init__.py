"""Drafts a contract from a tool's output.

runs ──► outcomes ──► forms ──► definitions ──► draft, or additions to a contract

`kinds`, `maps`, `recursion` and `sharing` each answer one question about some objects.
"""
