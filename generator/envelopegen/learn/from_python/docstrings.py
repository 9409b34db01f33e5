"""What a class's docstrings say of its attributes."""

from __future__ import annotations

import ast
import inspect
import re
import textwrap
from itertools import pairwise

_GOOGLE_HEADING = re.compile(r"^Attributes:[ ]*\n", re.MULTILINE)
_GOOGLE_ENTRY = re.compile(r"(?P<names>\w+) *(\(.*?\))? *:(?P<text>.*)")
_NUMPY_HEADING = re.compile(r"^Attributes[ ]*\n-{3,}[ ]*\n", re.MULTILINE)
_NUMPY_ENTRY = re.compile(r"(?P<names>\w+(, *\w+)*) *(:.*)?(?P<text>)")
_NEXT_NUMPY_HEADING = re.compile(r"^\S.*\n-{3,}[ ]*$", re.MULTILINE)
_UNINDENTED = re.compile(r"^(?=\S)", re.MULTILINE)


def split_docstring(docstring: str) -> tuple[str, dict[str, str]]:
    """The text around a Google or NumPy `Attributes` section, and the section's entries."""
    text = inspect.cleandoc(docstring)
    if heading := _NUMPY_HEADING.search(text):
        ending, entry = _NEXT_NUMPY_HEADING, _NUMPY_ENTRY
    elif heading := _GOOGLE_HEADING.search(text):
        ending, entry = _UNINDENTED, _GOOGLE_ENTRY
    else:
        return docstring, {}
    following = ending.search(text, heading.end())
    end = following.start() if following else len(text)
    if entry is _GOOGLE_ENTRY and heading.start() == 0 and end == heading.end():
        end = len(text)  # under a heading on the first line, `cleandoc` left no indent
    described: dict[str, str] = {}
    other_text = ""
    for block in _UNINDENTED.split(textwrap.dedent(text[heading.end() : end])):
        first, _, more = block.partition("\n")
        if match := entry.fullmatch(first):
            said = f"{match['text']}\n{textwrap.dedent(more)}".strip()
            described |= dict.fromkeys(re.findall(r"\w+", match["names"]), said)
        else:
            other_text += block
    around = text[: heading.start()] + other_text + text[end:]
    return around.strip(), {name: said for name, said in described.items() if said}


def attribute_descriptions(model: type) -> dict[str, str]:
    """Those of the class and its bases. The class's own win."""
    found: dict[str, str] = {}
    # A TypedDict keeps its bases only in `__orig_bases__`.
    bases = (*model.__bases__, *vars(model).get("__orig_bases__", ()))
    for base in reversed(bases):
        if isinstance(base, type) and not base.__module__.startswith("pydantic."):
            found |= attribute_descriptions(base)
    found |= split_docstring(model.__doc__ or "")[1]
    if is_named_tuple(model):
        found |= _field_docstrings(model)
    return found


def is_named_tuple(model: object) -> bool:
    is_tuple = isinstance(model, type) and issubclass(model, tuple)
    return is_tuple and hasattr(model, "_fields")


def _field_docstrings(named_tuple: type) -> dict[str, str]:
    """Pydantic reads these for every other kind of model."""
    found = {}
    for name in vars(named_tuple).get("_fields", ()):
        assigned = inspect.cleandoc(getattr(named_tuple, name).__doc__ or "")
        if assigned and not assigned.startswith("Alias for field number"):
            found[name] = assigned
    try:
        [definition] = ast.parse(textwrap.dedent(inspect.getsource(named_tuple))).body
    except (OSError, SyntaxError):  # `collections.namedtuple` leaves no source
        return found
    for pair in pairwise(ast.iter_child_nodes(definition)):
        match pair:
            case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                found[name] = inspect.cleandoc(text)
    return found
