"""The only code that opens a contract's files. Every value keeps its file and line."""
