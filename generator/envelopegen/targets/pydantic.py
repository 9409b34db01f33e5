"""Pydantic models, with the names and the verdicts of the dataclasses."""

from __future__ import annotations

from envelopegen.model.contract import Contract
from envelopegen.targets import Job, Rendered
from envelopegen.targets.mirror import render_package


def render(contract: Contract, job: Job) -> Rendered:
    return render_package(contract, job, "pydantic")
