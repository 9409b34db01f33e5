"""`init`: writes a small working contract, the settings and a CI workflow."""

from __future__ import annotations

import json
import os
import re
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from envelopegen.contract.lower.contract import is_source
from envelopegen.findings import (
    Finding,
    Result,
    bad_input,
    display_path,
    place_at,
    printable,
)
from envelopegen.learn.location import contract_place, next_step
from envelopegen.learn.yaml_writer import one_line
from envelopegen.project.git.urls import without_credentials
from envelopegen.project.output.write import write_files
from envelopegen.project.settings import has_settings, load_settings, repository_top
from envelopegen.project.sources import find_sources
from envelopegen.targets.templates import Templates
from envelopegen.text.masking.formats import tokens
from envelopegen.text.words import words

_SETTINGS = Path("envelopegen.toml")
_VARIABLE = "ENVELOPEGEN_SOURCE"


def init(name: str | None = None, install_from: str | None = None) -> Result:
    settings = load_settings()
    # A project that has a contract wants a second one only if it names one.
    started = name is None and bool(find_sources(settings))
    name, folder = contract_place(name, None, settings)
    public = install_from and _public(install_from)
    source = _requirement(public) if public else _own_source()
    top = repository_top() or Path.cwd()
    inside = Path.cwd().relative_to(top)
    workflow_name = "-".join(["envelopegen", *words(inside.as_posix())])
    workflow = top / ".github" / "workflows" / f"{workflow_name}.yml"
    plan = {_SETTINGS: "envelopegen.toml", workflow: "workflow.yml"}
    if not started:
        plan[folder / "contract.yaml"] = "contract.yaml"
        plan[folder / "captures" / "status.json"] = "capture.json"
    kept = {path for path in plan if path.exists() or path.is_symlink()}
    findings = [
        Finding(
            "kept", "This file is there already, and is kept.", place_at(path), "note"
        )
        for path in sorted(kept)
    ]
    if is_source(folder):
        kept |= {path for path in plan if path.is_relative_to(folder)}
    if has_settings(Path()):
        kept.add(_SETTINGS)  # it would hide those settings
    view = {
        "name": one_line(name),
        "workflow": one_line(
            f"JSON contract of {inside.as_posix()}" if inside.parts else "JSON contract"
        ),
        "folder": one_line(inside.as_posix()) if inside.parts else "",
        "json_name": json.dumps(name),
        "usage": one_line(f"{name} status --json"),
        "source": one_line(source) if source else f"${{{{ vars.{_VARIABLE} }}}}",
    }
    templates = Templates()
    files = {
        path: templates.render(f"init/{template}.jinja", **view)
        for path, template in plan.items()
        if path not in kept
    }
    write_files(files)
    if workflow in files and not source:
        message = (
            f"CI needs to know where envelopegen is: set the repository variable "
            f"{_VARIABLE} to its git URL or path, or write that here."
        )
        line = files[workflow].count("\n", 0, files[workflow].index("vars.")) + 1
        findings.append(Finding("no-source", message, place_at(workflow, line), "note"))
    if workflow in files and public != install_from:
        message = (
            "The URL's credentials and query are left out. If CI needs them, put the "
            f"whole URL in a repository secret, and set {_VARIABLE} from that here."
        )
        line = files[workflow].count("\n", 0, files[workflow].index(_VARIABLE)) + 1
        place = place_at(workflow, line)
        findings.append(Finding("credentials-left-out", message, place, "warning"))
    written = list(map(display_path, files))
    said = f"Wrote {', '.join(written)}." if written else "Nothing was written."
    after = "Next: envelopegen generate" if started else next_step(folder, settings)
    return Result(
        findings, f"{printable(said)}\n{printable(after)}", {"written": written}
    )


def _public(where: str) -> str:
    """A URL that is fit to commit. pip reads `#subdirectory=`, so that stays."""
    public = without_credentials(where)
    fragment = re.search(r"#(?:egg|subdirectory|sha256)=[^@#]*$", where)
    if fragment and not public.endswith(fragment[0]):
        public += fragment[0]
    if any(tokens(public)):
        message = "--install-from holds a token, which must not go into the workflow."
        raise bad_input("usage", message)
    return public


def _requirement(where: str) -> str:
    """What pip needs to install from a URL or a path, and never from an index by name."""
    if "${{" in where or where.startswith("-"):
        raise bad_input("usage", "--install-from needs a git URL or a path.")
    if "://" in where:
        packed = where.endswith((".whl", ".tar.gz", ".zip"))
        return where if packed or where.startswith("git+") else f"git+{where}"
    if where.startswith("git@"):
        return f"git+ssh://{where.replace(':', '/', 1)}"
    return where if where.startswith((".", "/")) else f"./{where}"


def _own_source() -> str | None:
    """Where pip installed this copy from, if CI could reach that too."""
    noted = distribution("envelopegen").read_text("direct_url.json")
    origin = json.loads(noted or "{}")
    url = urlsplit(origin.get("url", ""))
    if url.scheme == "file":
        path = Path(url2pathname(url.path))
        inside = path.is_relative_to(repository_top() or Path.cwd())
        return f"./{Path(os.path.relpath(path)).as_posix()}" if inside else None
    if "vcs_info" not in origin:
        return None
    public = without_credentials(origin["url"])
    return f"{origin['vcs_info']['vcs']}+{public}@{origin['vcs_info']['commit_id']}"
