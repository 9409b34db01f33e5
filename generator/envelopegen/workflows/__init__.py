"""The commands that only join other parts."""
