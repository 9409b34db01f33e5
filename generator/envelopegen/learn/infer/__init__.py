"""`infer`: drafts a contract from a tool's output, or edits one to allow it.

input_files ─► channels ─► outcomes ─► shapes ─► definitions ─► new_contract or edit_contract

`inference` is the command. `tags` and `maps_or_records` each answer one question about
some objects, for both outcomes and shapes.
"""
