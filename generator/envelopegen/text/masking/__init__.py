"""Finds secrets and e-mail addresses in text, for `record` and for the findings of a run.

A secret is known by its format (`formats`), or by where it stands: `in_text` covers URLs,
headers and command lines, and `in_json` covers keys. Both ask `names` which names hold one.
`secrets` adds those that a run was given, and `messages` masks a finding's text.
"""

MASK = "***"
