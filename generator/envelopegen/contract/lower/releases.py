"""Reads and spells the file in which `release` stores the changes of each release."""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from envelopegen.contract.lower import validation
from envelopegen.contract.model.contract import Owner, Release, ReleasedChange
from envelopegen.contract.read.documents import Document, Unsaved
from envelopegen.findings import InputError

RELEASES = "releases"
"""A folder inside the contract's."""
CHANGES_FILE = f"{RELEASES}/changes.json"
LATEST_FILE = f"{RELEASES}/latest.json"
"""The contract as it was last released."""


def earlier_file(version: str) -> str:
    """The file that keeps the contract of a release, once there is a later one."""
    return f"{RELEASES}/contract-{quote(version, safe='+!')}.json"


def earlier_versions(folder: Path) -> list[str]:
    """The versions for which a contract's folder has an `earlier_file`."""
    paths = sorted((folder / RELEASES).glob("contract-*.json"))
    return [unquote(path.stem.removeprefix("contract-")) for path in paths]


def read_releases(folder: Path, unsaved: Unsaved) -> tuple[Release, ...]:
    """The newest comes first."""
    path = folder / CHANGES_FILE
    if not (path.exists() or (unsaved and path.resolve() in unsaved)):
        return ()
    document = Document.of(path, unsaved)
    if findings := list(validation.check(document, "changes.schema.json")):
        raise InputError(*findings)
    return tuple(
        Release(entry["version"], tuple(map(_change, entry["changes"])))
        for entry in document.value["releases"]
    )


def _change(entry: dict[str, Any]) -> ReleasedChange:
    owners = tuple(Owner(**owner) for owner in entry["owners"])
    return ReleasedChange(**entry)._replace(
        owners=owners, also_in=tuple(entry.get("also_in", ()))
    )


def text_of_releases(releases: Iterable[Release]) -> str:
    entries = [
        {
            "version": version,
            "changes": [
                _keys(c._replace(owners=tuple(map(_keys, c.owners)))) for c in changes
            ],
        }
        for version, changes in releases
    ]
    return (
        json.dumps({"format": 1, "releases": entries}, indent=2, ensure_ascii=False)
        + "\n"
    )


def _keys(value: Any) -> Any:
    """Those that do not have their default value."""
    defaults = value._field_defaults
    return {
        k: v
        for k, v in value._asdict().items()
        if k not in defaults or v != defaults[k]
    }
