"""Says whether a file on disk is envelopegen's and unedited, and writes files."""
