"""Starts a contract: blank, from real output, or from Python models."""
