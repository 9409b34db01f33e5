"""The pydantic and typeddict targets.

Each declares the dataclasses' types again, under the same names. Neither judges a value:
the package carries the dataclasses as `_readers`, and converts what those have read.
"""

from __future__ import annotations

from envelopegen.contract.model.contract import Contract
from envelopegen.targets import Job, Rendered
from envelopegen.targets.code.line_breaks import with_lines_broken
from envelopegen.targets.optional.declared import declare
from envelopegen.targets.optional.views import RUNTIME, ModuleViewBuilder, module_name
from envelopegen.targets.python import as_package, entry_files, reader_files
from envelopegen.targets.python.planning import python_plan


def render(contract: Contract, job: Job) -> Rendered:
    style, plan = job.target, python_plan(contract)
    declared = declare(plan, style)
    files = {f"_readers/{n}": text for n, text in reader_files(plan, job).items()}
    files["_readers/__init__.py"] = (
        '"""The dataclasses, which alone hold the rules."""\n'
    )
    files |= entry_files(contract, job, RUNTIME)
    files["_runtime.py"] = job.templates.render(f"{style}/runtime.py.jinja")
    for module in plan.modules:
        view = ModuleViewBuilder(plan, module, declared, style).module()
        source = job.templates.render(f"{style}/module.py.jinja", module=view)
        files[f"{module_name(module.name)}.py"] = with_lines_broken(source)
    return as_package(contract, files)
