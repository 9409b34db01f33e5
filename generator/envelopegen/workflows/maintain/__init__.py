"""The maintainer's loop: `update` when the tool changes, and `release` when it ships."""
