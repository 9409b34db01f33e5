"""Reads a contract into its model, and answers questions about that."""
