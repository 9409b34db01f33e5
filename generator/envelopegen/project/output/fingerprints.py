"""Tells a vendored file that was edited from one that was only laid out again."""

from __future__ import annotations

import ast
import io
import json
import re
import tokenize
import warnings
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

from envelopegen.project.output.stamps import read_output

_FOR_LINTERS = re.compile(r"#\s*(?:ruff:\s*)?noqa\b.*")


def fingerprint(name: str, text: str) -> str:
    """A digest of the text, and one of its meaning. Records hold these, so they are fixed."""
    return f"{_digest(text)} {_of_meaning(name, text)}"


def has_fingerprint(path: Path, recorded: str) -> bool:
    text = read_output(path)
    exact, _, meaning = recorded.partition(" ")
    try:
        return _digest(text) == exact or _of_meaning(path.name, text) == meaning
    except (SyntaxError, ValueError, RecursionError, MemoryError, tokenize.TokenError):
        return False


def _digest(text: str) -> str:
    return sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:32]


def _of_meaning(name: str, text: str) -> str:
    if name.endswith(".json"):
        return _digest(json.dumps(json.loads(text), sort_keys=True))
    if name.endswith(".ts"):  # nothing here parses it, so any change is an edit
        return _digest(text)
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(text)
    comments = [
        _FOR_LINTERS.sub("", token.string)
        for token in tokenize.generate_tokens(io.StringIO(text).readline)
        if token.type == tokenize.COMMENT
    ]
    return _digest("\n".join([*_outline(tree), *" ".join(comments).split()]))


def _outline(tree: ast.AST) -> Iterator[str]:
    """Like `ast.dump`, which differs from one Python to the next."""
    waiting: list[object] = [tree]
    while waiting:
        match node := waiting.pop():
            case ast.Expr(value=ast.Constant(value=str(doc))):
                yield ascii(doc.split())  # formatters change a docstring's white space
            case ast.Constant(value=value):
                yield ascii(value)
            case ast.AST():
                fields = [f for f in ast.iter_fields(node) if f[1] not in (None, [])]
                yield f"{type(node).__name__} {[name for name, _ in fields]}"
                waiting += [value for _, value in fields]
            case list():
                yield f"{len(node)} items"
                waiting += node
            case _:
                yield ascii(node)
