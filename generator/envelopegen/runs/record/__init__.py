"""`record`: saves runs as captures, with nothing private in them.

`recording` is the command, `scrubbing` takes out what is private, and `saving` decides
whether a capture is written or kept.
"""
