"""Types and their checks, as ES modules that need nothing installed."""

from __future__ import annotations

from envelopegen.contract.model.contract import Contract
from envelopegen.targets import Job, Rendered
from envelopegen.targets.plan.package import Plan
from envelopegen.targets.python.names import package_name
from envelopegen.targets.python.runtime_files import GITATTRIBUTES
from envelopegen.targets.typescript.entry_points import index_view, runner_view
from envelopegen.targets.typescript.names import TYPESCRIPT, exports_of
from envelopegen.targets.typescript.scope import runtime_files
from envelopegen.targets.typescript.views import module_view


def render(contract: Contract, job: Job) -> Rendered:
    plan = Plan(contract, TYPESCRIPT)
    files = {".gitattributes": GITATTRIBUTES}
    needed = {"errors", "prose", "runs"}

    def add(name: str, template: str, **view: object) -> None:
        files[name] = job.templates.render(f"typescript/{template}.ts.jinja", **view)

    add("index.ts", "index", index=index_view(contract))
    for module in plan.modules:
        view = module_view(plan, module)
        needed |= view.runtime
        add(f"{module.name}.ts", "module", module=view)
        if module.command and contract.has_runners:
            runner = runner_view(contract, module.command)
            add(exports_of(contract, module.command).runner, "node", runner=runner)
            needed.add("tools")
    files |= {f"_runtime/{name}": text for name, text in runtime_files(needed).items()}
    return Rendered({f"{package_name(contract)}/{n}": t for n, t in files.items()})
