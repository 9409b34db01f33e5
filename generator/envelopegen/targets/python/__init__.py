"""Dataclasses with their readers and writers, as a package that needs nothing installed."""

from __future__ import annotations

from pathlib import Path

from envelopegen import runtime
from envelopegen.model.contract import Contract
from envelopegen.model.python_names import package_name
from envelopegen.targets import Job, Rendered
from envelopegen.targets.code.layout import laid_out
from envelopegen.targets.code.text import docstring, literal
from envelopegen.targets.python import imports, views
from envelopegen.targets.python.forms import Unit
from envelopegen.targets.python.plan import Plan


def render(contract: Contract, job: Job) -> Rendered:
    plan = Plan(contract)
    commands = {command.slug: command for command in contract.commands}
    by_home: dict[str, list[Unit]] = {home: [] for home in commands}
    for unit, home in plan.homes.items():
        by_home.setdefault(home, []).append(unit)
    files = {"__init__.py": _package(contract, job), "py.typed": ""}
    for home, units in by_home.items():
        view = views.module(plan, home, units, commands.get(home))
        files[f"{home}.py"] = laid_out(
            job.templates.render("python/module.py.jinja", module=view)
        )
    for path in sorted(Path(runtime.__file__).parent.glob("*.py")):
        files[f"_runtime/{path.name}"] = path.read_text(encoding="utf-8")
    return Rendered(
        {f"{package_name(contract)}/{name}": text for name, text in files.items()}
    )


def _package(contract: Contract, job: Job) -> str:
    commands = contract.commands
    modules = {name: c.slug for c in commands for name in (c.name, *c.aliases)}
    public = [
        "ABSENT",
        "Absent",
        "ContractError",
        "Records",
        "Truncated",
        "dumps",
        "parse",
    ]
    has_streams = any(command.framing == "ndjson" for command in commands)
    version = f", version {contract.version}" if contract.version else ""
    source = job.templates.render(
        "python/package.py.jinja",
        doc=docstring(
            f"Models for the JSON that {contract.about.title} prints{version}.\n\n"
            "Each command has a module with its classes and a typed `parse`."
        ),
        exported=literal(imports.in_order(public + ["stream"] * has_streams)),
        modules=literal(modules),
        only=literal(commands[0].name if len(commands) == 1 else None),
        has_streams=has_streams,
    )
    return laid_out(source)
