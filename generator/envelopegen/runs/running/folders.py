"""Fills the folder that a scenario runs in."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from envelopegen.contract.model.contract import Scenario
from envelopegen.findings import display_path
from envelopegen.runs.running.processes import RunFailed


def furnish(sandbox: Path, scenario: Scenario, contract: Path, project: Path) -> Path:
    folder = sandbox / "project"
    try:
        for name in ("project", "home", "temp"):
            (sandbox / name).mkdir()
        for source in scenario.copy:
            _copy(source, folder, contract.resolve(), ())
        for name in scenario.inputs:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            _copy(project / name, folder / name, project.resolve(), ())
        for name, content in scenario.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    except OSError as error:
        name = os.path.basename(error.filename or "")
        message = f"The file {name} cannot be put in place: {error.strerror}."
        raise RunFailed("setup-failed", message) from None
    return folder


def _copy(source: Path, to: Path, root: Path, above: tuple[Path, ...]) -> None:
    """Copy what links point at, so that no run can change the contract's own files."""
    real = Path(os.path.realpath(source))
    if not real.is_relative_to(root) or real in above:
        where = "in a circle" if real in above else f"out of {display_path(root)}"
        raise RunFailed(
            "setup-failed", f"The link {display_path(source)} leads {where}."
        )
    if real.is_dir():
        to.mkdir(exist_ok=True)
        for entry in real.iterdir():
            _copy(entry, to / entry.name, root, (*above, real))
    else:
        shutil.copyfile(real, to)
        to.chmod(real.stat().st_mode | 0o600)
