"""A project on the disk: its settings, its contracts, its history and its outputs."""
