"""Which variant or outcome a value is, and how two shapes relate."""
