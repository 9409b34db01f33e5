"""What the pydantic and typeddict targets share.

Each declares the dataclasses' types again, under the same names. Neither judges a value:
the package carries the dataclasses as `_readers`, and converts what those have read.
"""

from __future__ import annotations

from envelopegen.model.contract import Contract
from envelopegen.model.python_names import package_name
from envelopegen.targets import Job, Rendered, python
from envelopegen.targets.code.layout import laid_out
from envelopegen.targets.mirror.declared import Style, declare
from envelopegen.targets.mirror.views import module, module_name
from envelopegen.targets.python.forms import Unit
from envelopegen.targets.python.plan import Plan


def render_package(contract: Contract, job: Job, style: Style) -> Rendered:
    package = package_name(contract)
    plan = Plan(contract)
    declared = declare(plan, style)
    readers = python.render(contract, job)
    files = {
        f"_readers/{name.removeprefix(f'{package}/')}": text
        for name, text in readers.files.items()
    }
    files["__init__.py"] = files["_readers/__init__.py"]
    files["py.typed"] = files.pop("_readers/py.typed")
    files["_runtime.py"] = job.templates.render(f"{style}/runtime.py.jinja")
    commands = {command.slug: command for command in contract.commands}
    by_home: dict[str, list[Unit]] = {home: [] for home in commands}
    for unit, home in plan.homes.items():
        by_home.setdefault(home, []).append(unit)
    for home, units in by_home.items():
        view = module(plan, declared, style, home, units, commands.get(home))
        source = job.templates.render(f"{style}/module.py.jinja", module=view)
        files[f"{module_name(home)}.py"] = laid_out(source)
    named = {f"{package}/{name}": text for name, text in files.items()}
    return Rendered(named, readers.findings)
