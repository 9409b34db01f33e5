"""Text for people: names, Markdown, progress, and keeping secrets out of it."""
