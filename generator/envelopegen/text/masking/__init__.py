"""Finds secrets and e-mail addresses in text, for `record` and for the findings of a run.

`names` says which names hold a secret. `formats` finds secrets by a well-known format,
`labels` by what precedes them in a text, `arguments` by their place in a command line,
and `places` by their place in JSON. `secrets` puts these together with the secrets that a
run was given, and `messages` masks a finding's text.
"""

MASK = "***"
