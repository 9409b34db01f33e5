"""Sorts a contract's variables into those of every run, and those of scenarios only."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from envelopegen.findings import Finding, Place
from envelopegen.text.masking.names import secrecy


class Environment(NamedTuple):
    of_every_run: Mapping[str, str]
    of_scenarios: Mapping[str, str]


def environment(
    top: Mapping[str, Any], place: Place, findings: list[Finding]
) -> Environment:
    """No contract can know its users' secrets, so an `env` that has one sets up tests.

    It must neither be published in a package nor replace the settings of a real run.
    """
    env, scenario_env = _as_text(top, "env"), _as_text(top, "scenario_env")
    secret = next((name for name in env if secrecy(name) == "secret"), None)
    if secret is None:
        return Environment(env, env | scenario_env)
    message = (
        f'{secret} names a secret, so only scenarios get this "env", and the models\' '
        'run does not. Move the variables that set up scenarios to "scenario_env".'
    )
    findings.append(Finding("secret-in-env", message, place.at("env"), "note"))
    return Environment({}, env | scenario_env)


def _as_text(top: Mapping[str, Any], key: str) -> dict[str, str]:
    return {name: str(value) for name, value in top.get(key, {}).items()}
