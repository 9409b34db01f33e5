"""A project's settings: envelopegen.toml, or [tool.envelopegen] in pyproject.toml."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from envelopegen.findings import Finding, InputError, Place, spot, suggestion
from envelopegen.read.documents import read_text

DEFAULT_TARGETS = ("python", "docs", "tests", "jsonschema")
BUILT_IN = (*DEFAULT_TARGETS, "pydantic", "typeddict")


class CustomTarget(NamedTuple):
    """A target that a project makes from a template of its own."""

    template: str
    path: str
    """A template too: the file to write, under the target's folder."""
    each: str
    """One file for each "contract" or "command"."""
    place: Place


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Paths are joined to `root`, the project's folder."""

    root: Path = Path()
    sources: tuple[str, ...] = ("schemas/*/",)
    out: Path = Path("generated")
    targets: tuple[str, ...] = DEFAULT_TARGETS
    folders: Mapping[str, Path] = field(default_factory=dict)
    """Targets that go elsewhere than `out/<target>`."""
    templates: Path | None = None
    custom: Mapping[str, CustomTarget] = field(default_factory=dict)
    roots: tuple[Path, ...] = ()
    """Folders that `$ref` may reach, besides a contract's own."""
    references: Mapping[str, Path] = field(default_factory=dict)
    """The local copy of a URI, or the folder for all that start with one ending in "/"."""

    def folder(self, target: str) -> Path:
        return self.folders.get(target, self.out / target)


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _is_table(value: Any) -> bool:
    return isinstance(value, dict) and _is_texts(list(value.values()))


def _is_custom(value: Any) -> bool:
    return isinstance(value, dict) and all(
        _is_table(target)
        and target.keys() - {"each"} == {"template", "path"}
        and target.get("each", "contract") in ("contract", "command")
        and name not in BUILT_IN
        and re.fullmatch(r"[\w-]+", name, re.ASCII)
        for name, target in value.items()
    )


_KEYS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "sources": ("a list of paths or globs", _is_texts),
    "out": ("a path", lambda value: isinstance(value, str)),
    "targets": ("a list of names", _is_texts),
    "folders": ("a table of paths", _is_table),
    "templates": ("a path", lambda value: isinstance(value, str)),
    "custom": (
        'a table of new, plain names, each with template, path and maybe each = "command"',
        _is_custom,
    ),
    "roots": ("a list of paths", _is_texts),
    "references": ("a table of paths", _is_table),
}


def load_settings(root: Path = Path()) -> Settings:
    path = root / "envelopegen.toml"
    path = path if path.exists() else root / "pyproject.toml"
    text = read_text(path) if path.exists() else ""
    table = (
        _table(path, text)
        if path.stem == "envelopegen" or "envelopegen" in text
        else {}
    )

    def place(key: str) -> Place:
        start = max(text.find("[tool.envelopegen"), 0)
        match = re.compile(rf"^(\[[\w.]*|\s*){re.escape(key)}\b", re.MULTILINE).search(
            text, start
        )
        return spot(path, text.count("\n", 0, match.end() if match else start) + 1)

    wrong = []
    for key, value in table.items():
        if key not in _KEYS:
            message = f'"{key}" is not a setting.{suggestion(key, _KEYS)}'
            wrong.append(Finding("bad-setting", message, place(key)))
        elif not _KEYS[key][1](value):
            wrong.append(
                Finding("bad-setting", f'"{key}" must be {_KEYS[key][0]}.', place(key))
            )
    if wrong:
        raise InputError(*wrong)
    custom = {
        name: CustomTarget(
            t["template"], t["path"], t.get("each", "contract"), place(name)
        )
        for name, t in table.get("custom", {}).items()
    }
    return Settings(
        root=root,
        sources=tuple(table.get("sources", Settings.sources)),
        out=root / table.get("out", Settings.out),
        targets=tuple(table.get("targets", (*DEFAULT_TARGETS, *custom))),
        folders={name: root / to for name, to in table.get("folders", {}).items()},
        templates=root / table["templates"] if "templates" in table else None,
        custom=custom,
        roots=tuple(root / folder for folder in table.get("roots", ())),
        references={uri: root / to for uri, to in table.get("references", {}).items()},
    )


def _table(path: Path, text: str) -> dict[str, Any]:
    import tomllib

    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, where = str(error).partition(" (at ")
        place = spot(path, *map(int, re.findall(r"\d+", where)))
        raise InputError(
            Finding("syntax", f"This is not valid TOML: {cause}.", place)
        ) from None
    own = table.get("tool", {}).get(
        "envelopegen", table if path.stem == "envelopegen" else {}
    )
    return dict(own)
