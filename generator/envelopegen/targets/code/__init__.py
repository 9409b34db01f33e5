"""Writing Python source, for every target that does."""
