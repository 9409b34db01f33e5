"""A module's imports, worked out from the names that its code uses, in ruff's order."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping

from envelopegen import runtime
from envelopegen.targets.code.layout import STRING

_NAME = re.compile(rf"cast\((?P<type>{STRING})|{STRING}|\.\w+|\w+=|(\w+)")
_STANDARD = {
    "collections.abc": ("Iterable", "Iterator"),
    "dataclasses": ("dataclass", "field"),
    "typing": ("Any", "Literal", "TypeAlias", "cast", "get_args"),
}
_QUALIFIED = (
    "ContractError",
    "Document",
    "ExitCode",
    "Outcome",
    "Reader",
    "Records",
    "Stream",
    "Truncated",
)
"""Reached as `_runtime.Name`, so that a contract's classes may have these names."""


def _natural(name: str) -> list[tuple[str, int, str]]:
    """Numbers sort by value, and those with a leading zero as fractions."""
    runs = re.findall(r"([^0-9]+)([0-9]*)", name)
    return [
        (text, len(digits) if digits[:1] != "0" else 0, digits) for text, digits in runs
    ]


def _kind(name: str) -> int:
    if len(name.encode()) > 1 and name.isupper():  # ruff counts bytes
        return 0
    return 1 if name[0].isupper() else 2


def in_order(names: Iterable[str]) -> list[str]:
    """As in `__all__`: constants, classes, then the rest."""
    return sorted(set(names), key=lambda name: (_kind(name), _natural(name)))


def _line(source: str, names: Iterable[str]) -> list[str]:
    ordered = sorted(
        names, key=lambda name: (_kind(name), _natural(name.lower()), name)
    )
    return [f"from {source} import {', '.join(ordered)}"] if ordered else []


def _names_in(code: str) -> set[str]:
    names = set()
    for quoted, name in set(_NAME.findall(code)):
        names |= (
            {"cast", *_names_in(quoted[1:-1].replace("\\", ""))} if quoted else {name}
        )
    return names


def sections(
    code: Iterable[str], foreign: Mapping[str, str], exported: Collection[str]
) -> list[list[str]]:
    """`foreign` gives the module of each class and alias that is defined elsewhere."""
    used = _names_in("\n".join(code)) | set(exported)
    standard = ["import re"] * ("re" in used)
    for source, names in _STANDARD.items():
        standard += _line(source, used.intersection(names))
    local: dict[str, set[str]] = {"": used & {"_runtime"}}
    local["_runtime"] = used.intersection(runtime.__all__).difference(_QUALIFIED)
    local["_runtime._unicode"] = used & {"UnicodePattern"}
    for name in used.intersection(foreign):
        local.setdefault(foreign[name], set()).add(name)
    own = [
        line
        for home in sorted(local, key=_natural)
        for line in _line(f".{home}", local[home])
    ]
    return [section for section in (standard, own) if section]
