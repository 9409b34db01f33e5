"""ES modules that need nothing installed, each with a file that declares its types."""

from __future__ import annotations

from envelopegen.contract.model.contract import Contract
from envelopegen.targets import Job, Rendered
from envelopegen.targets.plan.package import Plan
from envelopegen.targets.python.names import package_name
from envelopegen.targets.typescript.entry_points import index_view, runner_view
from envelopegen.targets.typescript.fakes import fakes_view
from envelopegen.targets.typescript.names import TYPESCRIPT
from envelopegen.targets.typescript.packaging import packaged
from envelopegen.targets.typescript.views import module_view


def render(contract: Contract, job: Job) -> Rendered:
    plan = Plan(contract, TYPESCRIPT)
    files = {}

    def add(stem: str, template: str, **view: object) -> None:
        for suffix in ".js", ".d.ts":
            name = f"typescript/{template}{suffix}.jinja"
            files[stem + suffix] = job.templates.render(name, **view)

    add("index", "index", index=index_view(contract))
    for module in plan.modules:
        add(module.name, "module", module=module_view(plan, module))
        if module.command and contract.has_runners:
            runner = runner_view(contract, module.command)
            add(f"{module.name}.node", "node", runner=runner)
    folder = package_name(contract)
    if contract.has_runners:
        add("fakes", "fakes", commands=fakes_view(contract), package=folder)
    return Rendered({f"{folder}/{n}": text for n, text in packaged(files).items()})
