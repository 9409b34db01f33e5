"""Keeps the numbers of a schema as the file spells them, or reports them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from envelopegen.contract.read.documents import Document
from envelopegen.findings import Finding, Place
from envelopegen.runtime import RoundedFraction


def rounded(value: Any, place: Place) -> Iterator[Finding]:
    """Each fraction in a keyword's value that binary64 would turn into an integer."""
    if isinstance(value, dict | list):
        members = value.items() if isinstance(value, dict) else enumerate(value)
        for step, item in members:
            if isinstance(item, dict | list | float):
                yield from rounded(item, place.at(step))
    elif isinstance(value, RoundedFraction):
        message = (
            f"This number is no integer, but binary64 would make it {value!r}. "
            "Write a number with fewer digits."
        )
        yield Finding("rounded-number", message, place)


def key_names(keys: list[str | int], place: Place) -> list[str]:
    """A list of keys, in which YAML reads an unquoted `007` as a number."""
    assert isinstance(place.file, Document)
    names = list(map(str, keys))
    for index, key in enumerate(keys):
        if not isinstance(key, str):
            names[index] = place.file.spelling((*place.steps, index)) or str(key)
    return list(dict.fromkeys(names))
