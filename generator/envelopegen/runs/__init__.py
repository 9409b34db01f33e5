"""Runs of a program: making them, checking them and saving them."""
