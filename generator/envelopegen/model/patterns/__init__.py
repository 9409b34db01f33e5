"""Matches patterns in bounded time, and finds those that make other engines hang."""
