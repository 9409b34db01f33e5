"""Findings as GitHub Actions workflow commands, which a pull request shows at their lines."""

from __future__ import annotations

import os
from pathlib import Path

from envelopegen.findings import Finding, display_path, printable
from envelopegen.project.settings import repository_top

_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def annotation(finding: Finding) -> str:
    properties: dict[str, object] = {}
    if finding.place:
        line, column = finding.place.position
        file = _from_repository(finding.place.file.path)
        properties = {"file": file, "line": line, "col": column}
    properties["title"] = finding.rule
    listed = ",".join(
        f"{name}={_escaped(str(value), _IN_PROPERTY)}"
        for name, value in properties.items()
    )
    message = _escaped(
        "\n    ".join([finding.message, *finding.explanation]), _IN_MESSAGE
    )
    return f"::{_LEVELS[finding.severity]} {listed}::{message}"


def _from_repository(path: Path) -> str:
    """GitHub finds a file only by its path from the top of the repository."""
    top = repository_top() or Path(os.environ.get("GITHUB_WORKSPACE", "")).resolve()
    absolute = Path(os.path.abspath(path))
    return (
        absolute.relative_to(top).as_posix()
        if absolute.is_relative_to(top)
        else display_path(path)
    )


def _escaped(text: str, escapes: dict[int, str]) -> str:
    """The runner decodes "%0A" and prints the lines, so each of them is made safe."""
    return "\n".join(map(printable, text.split("\n"))).translate(escapes)
