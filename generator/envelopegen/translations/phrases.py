"""envelopegen's own words on the pages."""

PHRASES: dict[str, str] = {}
