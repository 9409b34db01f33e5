"""How Python spells the names of packages, classes and attributes."""

from __future__ import annotations

import builtins
import keyword
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from envelopegen.contract.model.contract import Contract
from envelopegen.contract.model.shapes import Field, Record
from envelopegen.targets.plan.names import NamingRules
from envelopegen.text.words import digest, pascal, settle, snake, spelt_out

RESERVED_CLASSES = frozenset(
    [name for name in dir(builtins) if name[0].isupper()]
    + ["ABSENT", "Absent", "Any", "AnyOutcome", "FAULTS", "Iterable", "Iterator"]
    + ["Literal", "NonArray", "NonObject", "TypeAlias", "UnicodePattern"]
    + ["AllChannels", "AnyFile", "AnyRun", "AnyStderr", "AnyStdout", "ContractError"]
    + ["Annotated", "AsyncIterable", "AsyncIterator", "ClassVar"]
    + ["LinearPattern", "ProseLine", "WithProse"]
)
RESERVED_ATTRIBUTES = frozenset(
    list(keyword.kwlist)
    + ["bool", "dict", "float", "int", "list", "str", "tuple"]  # they would hide a type
    + ["classmethod", "field", "frozenset", "mro", "remembered"]  # used in a class body
    + ["extra", "from_dict", "to_dict", "to_text"]
)


def package_name(contract: Contract) -> str:
    return f"{contract.slug}_output"


def class_name(name: str) -> str:
    """A class starts with a capital and an attribute never does, so neither hides the other."""
    joined = pascal(name)
    return f"{joined}_" if joined in RESERVED_CLASSES else joined


def _is_class_name(name: str) -> bool:
    is_plain = name[:1].isupper() and name.isidentifier() and name.isascii()
    return is_plain and name not in RESERVED_CLASSES


PYTHON = NamingRules(class_name, lambda shape: shape.about.python_name, _is_class_name)


@lru_cache(maxsize=8192)
def _attribute(key: str) -> str:
    name = snake(key) or snake(spelt_out(key))
    name = name or (f"key_{digest(key)}" if key else "empty")
    if not name.isidentifier() or name[0].isupper():
        name = f"key_{name}"
    return f"{name}_" if name in RESERVED_ATTRIBUTES else name


def _is_usable(name: str) -> bool:
    plain = name.isidentifier() and name == unicodedata.normalize("NFKC", name)
    return plain and not name.startswith("__") and not name.lstrip("_")[:1].isupper()


def _candidates(field: Field) -> Iterator[str]:
    key, chosen = field.key, field.about.python_name
    if chosen:
        yield chosen if _is_usable(chosen) else _attribute(chosen)
    yield _attribute(key)
    if _is_usable(key):
        yield key
    yield _attribute(spelt_out(key))
    yield f"{_attribute(key).rstrip('_')}_{digest(key)}"


def attribute_names(record: Record) -> dict[str, str]:
    """The attribute of each key. A key that is already a good name keeps it."""
    fields = record.fields
    names = {key: _attribute(key) for key in fields}
    chosen = any(field.about.python_name for field in fields.values())
    if not chosen and len(set(names.values())) == len(names):
        return names

    def rank(key: str) -> tuple[bool, bool, bool, str]:
        name = names[key]
        return not fields[key].about.python_name, name != key, name != f"{key}_", key

    order = sorted(fields, key=rank)
    names = settle(
        {key: _candidates(fields[key]) for key in order}, RESERVED_ATTRIBUTES
    )
    return {key: names[key] for key in fields}
