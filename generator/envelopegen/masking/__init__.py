"""Finds secrets and e-mail addresses in text, for `record` and for the findings of a run.

`names` says which names hold a secret, `formats` finds the secrets that show what they
are, `secrets` adds those that a run was given, and `messages` masks a finding's text.
"""

MASK = "***"
