"""Gives the glossary's description to each key that has none of its own."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from envelopegen.contract.model.facts import printed_fields
from envelopegen.contract.model.shapes import Shape
from envelopegen.contract.read.schema import Schema
from envelopegen.findings import Finding, Place, suggestion
from envelopegen.runtime import spell


def apply_glossary(
    glossary: Mapping[str, str],
    place: Place,
    shapes: Iterable[Shape],
    schemas: Mapping[Place, Schema],
) -> list[Finding]:
    """Describe the keys and their schemas, and warn of each entry that no key uses.

    It follows lowering, since only then is it known whether a base describes the key.
    """
    fields = printed_fields(shapes)
    used = set()
    for field in fields:
        if field.key in glossary and not field.about.description:
            used.add(field.key)
            text = glossary[field.key].strip()
            field.about = field.about._replace(description=text)
            if field.place in schemas:  # a key that is only required has no schema
                schemas[field.place].notes["description"] = text
    keys = {field.key for field in fields}
    unused = []
    for key in glossary.keys() - used:
        if key in keys:
            message = f"Every key named {spell(key)} has a description of its own."
        else:
            message = f"No key is named {spell(key)}.{suggestion(key, sorted(keys))}"
        unused.append(
            Finding("unused-glossary-entry", message, place.at(key), "warning")
        )
    return unused
