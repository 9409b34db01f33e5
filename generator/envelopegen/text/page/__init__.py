"""Reads a hand-kept Markdown page about JSON output, for `import` and `verify --page`."""
