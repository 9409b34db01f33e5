"""Targets turn a contract into files. Each is pure, and knows nothing of the others."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import NamedTuple

from envelopegen.contract.model.contract import Contract
from envelopegen.findings import Finding, bad_input, suggestion
from envelopegen.project.settings import BUILT_IN, Settings
from envelopegen.targets.templates import Templates


class Job(NamedTuple):
    """What a target is given, besides the contract."""

    target: str
    settings: Settings
    templates: Templates


class Rendered(NamedTuple):
    files: Mapping[str, str]
    """Text by path, relative to the target's folder and with "/". Stamps come later."""
    findings: Sequence[Finding] = ()
    """Warnings, which `check` fails on, and notes."""


def renderer(target: str, settings: Settings) -> Callable[[Contract, Job], Rendered]:
    """Each target is a module with a `render` function, imported only when it is used."""
    if target not in BUILT_IN and target not in settings.custom:
        known = [*BUILT_IN, *settings.custom]
        hint = suggestion(target, known) or f" The targets are {', '.join(known)}."
        raise bad_input("unknown-target", f'"{target}" is not a target.{hint}')
    name = "optional" if target in ("pydantic", "typeddict") else target
    module = import_module(f"{__name__}.{name if target in BUILT_IN else 'custom'}")
    render: Callable[[Contract, Job], Rendered] = module.render
    return render
