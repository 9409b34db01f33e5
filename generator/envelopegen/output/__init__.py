"""Holds rendered files against those on disk, and writes them."""
