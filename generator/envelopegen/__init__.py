"""Models, documentation and contract tests for the JSON that command-line tools print."""
