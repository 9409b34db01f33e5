"""Checks contract.yaml against `read/contract.schema.json`, which lists every key."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from envelopegen.contract import read
from envelopegen.contract.fitting.judge import faults
from envelopegen.contract.lower.shapes import Shapes
from envelopegen.contract.model.facts import is_scalar
from envelopegen.contract.model.shapes import Record, Scalar, Shape
from envelopegen.contract.read.documents import Document
from envelopegen.contract.read.references import Library
from envelopegen.findings import Finding, suggestion
from envelopegen.runtime import spell, spell_path
from envelopegen.runtime.shapes import leaves


@cache
def _format(name: str) -> Shape:
    library = Library([], {}, [])
    schema = library.add_file(Document(Path(read.__file__).with_name(name)))
    library.link()
    shapes = Shapes(0)
    shape = shapes.shape([schema])
    shapes.finish()
    return shape


def check(
    document: Document, schema: str = "contract.schema.json"
) -> Iterator[Finding]:
    for fault in faults(_format(schema), document.value):
        place = document.place.at(*fault.path)
        if fault.kind == "forbidden" and isinstance(fault.shape, Record):
            key = str(fault.path[-1])
            message = (
                f"{spell(key)} is not a key here.{suggestion(key, fault.shape.fields)}"
            )
            yield Finding("unknown-key", message, place)
        elif fault.kind == "missing":
            yield Finding(
                "missing-key", f"{spell(fault.path[-1])} is required here.", place
            )
        else:
            takes_text = any(
                isinstance(leaf, Scalar) and leaf.type == "string"
                for leaf in leaves(fault.shape)
            )
            needs_quotes = (
                fault.kind == "type" and takes_text and is_scalar(fault.value)
            )
            hint = " Put it in quotes." if needs_quotes else ""
            what = spell_path(fault.path) or "The contract"
            message = f"{what} must be {fault.expected}, not {fault.found}.{hint}"
            yield Finding("bad-value", message, place)
