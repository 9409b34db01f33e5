"""The code that every generated package carries, copied as it stands.

It uses only the standard library of Python 3.10. The generator imports it too, so that
`verify` and the models cannot disagree on framing, equality or the wording of an error.
"""
