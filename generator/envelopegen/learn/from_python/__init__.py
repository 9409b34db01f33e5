"""`import`: makes shapes from a Python tool's models."""
