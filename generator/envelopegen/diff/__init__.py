"""Says what a change to a contract breaks, and proves it. `comparison` is the way in."""
