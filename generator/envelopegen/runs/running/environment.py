"""The variables that a scenario gets, and a hint for a program that fails for lack of one."""

from __future__ import annotations

import os
import re
import site
from collections.abc import Iterator, Mapping
from glob import escape
from pathlib import Path

INHERITED = (
    *("LANG", "LC_ALL", "LC_CTYPE", "LD_LIBRARY_PATH"),
    *("COMSPEC", "PATHEXT", "SYSTEMDRIVE", "SYSTEMROOT", "WINDIR"),
    *("PROGRAMDATA", "PROGRAMFILES", "PROGRAMFILES(X86)", "USERNAME"),
)
_NOT_FOUND = re.compile(
    r"(?i)(?:no module named|cannot find (?:module|package)|can't locate"
    r"|cannot load such file --|could not find or load main class) ['\"]?([\w@-]+)"
)
"""How interpreters say that they lack some code, and the first part of its name."""
_NAME = re.compile(r"\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b|(?<=\$)[A-Z]\w+")


def of_scenario(sandbox: Path) -> dict[str, str]:
    env = {"PATH": os.pathsep.join(map(os.path.abspath, os.get_exec_path()))}
    env |= dict.fromkeys(("HOME", "USERPROFILE"), str(sandbox / "home"))
    env |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(sandbox / "temp"))
    if os.name == "nt":
        for name in "APPDATA", "LOCALAPPDATA":
            env[name] = str(sandbox / name.lower())
            os.makedirs(env[name], exist_ok=True)
    return env | inherited()


def inherited() -> dict[str, str]:
    """The variables of this process that a scenario gets."""
    return {n: os.environ[n] for n in (*INHERITED, *_asked_for()) if n in os.environ}


def _asked_for() -> list[str]:
    return os.environ.get("ENVELOPEGEN_INHERIT", "").replace(",", " ").split()


def hint(stderr: str, env: Mapping[str, str], sandbox: Path) -> str:
    """Sentences to add to a failure, if stderr points to something that `env` withholds."""
    for name, evidence, preparation in _causes(stderr, env, sandbox):
        asked = [*_asked_for(), name]
        setting = f"{preparation}ENVELOPEGEN_INHERIT={','.join(asked)}"
        return f" Scenarios run in isolation, and {evidence}. To let it through, set {setting}."
    return ""


def _causes(
    stderr: str, env: Mapping[str, str], sandbox: Path
) -> Iterator[tuple[str, str, str]]:
    """A variable, why it is to blame, and what else must be set."""
    withheld = {name: value for name, value in os.environ.items() if name not in env}
    for module in _NOT_FOUND.findall(stderr):
        for name, value in withheld.items():
            folders = value.split(os.pathsep) if name.endswith(("PATH", "LIB")) else ()
            if any(_holds(Path(folder), module) for folder in folders):
                yield name, f"{module} is found through {name}", ""
        base = Path(site.getuserbase())
        if any(_holds(folder, module) for folder in base.glob("*/*/site-packages")):
            value = "" if "PYTHONUSERBASE" in withheld else f"PYTHONUSERBASE={base} "
            yield "PYTHONUSERBASE", f"{module} was installed with --user", value
    for name in _NAME.findall(stderr):
        if name in withheld:
            yield name, f"stderr names {name}", ""
    home = str(sandbox / "home")
    for path in re.findall(rf"{re.escape(home)}[/\\]([^\s'\"`:,]+)", stderr):
        if os.path.exists(Path.home() / path.rstrip(".")):
            yield "HOME", "it looks for a file that your home folder has", ""


def _holds(folder: Path, module: str) -> bool:
    return os.path.exists(folder / module) or any(folder.glob(f"{escape(module)}.*"))
