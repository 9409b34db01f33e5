"""The Jinja templates and message catalogs of envelopegen's targets."""
