"""Builds an HTML site from the pages that the docs target writes."""
