"""A contract's prose in other languages, kept in gettext .po files."""
