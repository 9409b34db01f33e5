"""Drafts a contract from a hand-kept page."""
