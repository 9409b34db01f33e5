"""Explains every way in which a value misses a shape, independently of the plan."""
