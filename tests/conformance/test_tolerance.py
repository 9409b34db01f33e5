"""`strict=False` on every case in this folder."""

import dataclasses

import pytest
from tests.conformance.test_conformance import (
    COMMANDS,
    built,
    cases_of,
    given,
    named,
    values_in,
)

__all__ = ["built"]


def lost_in(value, package, path=()):
    """The paths at which reading raises."""
    if isinstance(value, package.Misfit):
        with pytest.raises(package.ContractError):
            _ = value.anything
        yield list(path)
    elif dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            try:
                held = getattr(value, field.name)
            except package.ContractError:
                yield [*path, field.name]
            else:
                yield from lost_in(held, package, (*path, field.name))
    elif isinstance(value, (dict, list)):
        for step in value if isinstance(value, dict) else range(len(value)):
            yield from lost_in(value[step], package, (*path, step))


@pytest.mark.parametrize("name, command_name", COMMANDS)
def test_a_problem_is_reported_exactly_when_strict_reading_raises(
    built, name, command_name
):
    _, command, packages, runs = cases_of(built, name, command_name)
    package = packages["python"]
    module = getattr(package, command.slug)

    def name_of(value):
        classes = {o.name.title().replace("_", ""): o.name for o in command.outcomes}
        return classes.get(type(value).__name__)

    for run in runs:
        problems = []
        try:
            result = module.parse(
                **given(run), strict=False, on_problem=problems.append
            )
        except package.ContractError:
            assert "error" in run and "tolerant" not in run, run
            continue
        assert bool(problems) == ("error" in run), run
        if problems and len(command.channels) == 1 and not command.own.prose:
            printed = run.get(command.own.name) or next(iter(run["files"].values()))
            assert values_in(package.dumps(result)) == values_in(printed), run
        if name == "tolerance" and problems:
            found = {
                "outcome": named(result, name_of),
                "problems": [
                    [*([p.line - 1] if p.line else []), *p.path] for p in problems
                ],
                "lost": list(lost_in(result, package)),
            }
            assert found == run.get("tolerant"), run
