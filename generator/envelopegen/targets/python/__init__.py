"""Dataclasses with their readers and writers, as a package that needs nothing installed."""

from __future__ import annotations

from pathlib import Path

from envelopegen import runtime
from envelopegen.model.contract import Contract
from envelopegen.plan.package import Plan
from envelopegen.targets import Job, Rendered
from envelopegen.targets.code.imports import Imports, in_order
from envelopegen.targets.code.line_breaks import with_lines_broken
from envelopegen.targets.code.text import docstring, literal
from envelopegen.targets.python.entry_points import entry_points
from envelopegen.targets.python.names import PYTHON, package_name
from envelopegen.targets.python.views import module_view


def render(contract: Contract, job: Job) -> Rendered:
    files = package_files(Plan(contract, PYTHON), job)
    return Rendered(
        {f"{package_name(contract)}/{n}": text for n, text in files.items()}
    )


def package_files(plan: Plan, job: Job) -> dict[str, str]:
    files = {"__init__.py": _package(plan.contract, job), "py.typed": ""}
    for module in plan.modules:
        view = module_view(plan, module)
        files[f"{module.name}.py"] = with_lines_broken(
            job.templates.render("python/module.py.jinja", module=view)
        )
    for path in sorted(Path(runtime.__file__).parent.glob("*.py")):
        files[f"_runtime/{path.name}"] = path.read_text(encoding="utf-8")
    return files


def _package(contract: Contract, job: Job) -> str:
    commands = contract.commands
    modules = {name: c.slug for c in commands for name in c.names}
    has_streams = any(command.is_stream for command in commands)
    public = ["ABSENT", "Absent", "Records", "Truncated", "dumps"]
    public += [name for c in commands for name in entry_points(c).classes]
    hints = ["Files", "Process", *(["ExitCode", "Stderr"] if has_streams else [])]
    imports = Imports()
    for name in *public, *hints:
        imports.name("._runtime", name)
    public += ["parse", "stream"] if has_streams else ["parse"]
    version = f", version {contract.version}" if contract.version else ""
    source = job.templates.render(
        "python/package.py.jinja",
        doc=docstring(
            f"Models for the JSON that {contract.about.title} prints{version}.\n\n"
            "Each command has a module with its classes and a typed `parse`."
        ),
        exported=literal(in_order(public)),
        runtime_import=imports.sections()[0][0],
        modules=literal(modules),
        only=literal(commands[0].name if len(commands) == 1 else None),
        has_streams=has_streams,
    )
    return with_lines_broken(source)
