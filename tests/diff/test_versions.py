"""Which steps from one version to another let a break through."""

import pytest

CALENDAR = "A calendar version lets no break through, so add a waiver."


@pytest.fixture
def diff(project):
    def run(old, new):
        for folder, version, kind in ("old", old, "integer"), ("new", new, "number"):
            commands = {"count": {"outcomes": {"counted": {"schema": {"type": kind}}}}}
            contract = {"format": 1, "name": "t", "version": version}
            project.write(f"{folder}/contract.yaml", contract | {"commands": commands})
        return project.run("diff", "old", "new")

    return run


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1.4.0", "2.0.0"),
        (1, 2),
        (9, "10.0"),
        ("v1", "v2"),
        ("0.3.0", "0.4.0"),
        ("0.9", "0.10"),
        ("0.9.1", "1.0.0"),
        ("1.9.0", "2.0.0-rc.1"),
        ("1.9.0", "2.0.0-SNAPSHOT"),
        ("1.9.0+build.5", "2.0.0+build--6"),
        ("1!1.0", "1!2.0"),
        ("3.0", "1!1.0"),
        ("2026.1", "1!1.0"),
        ("2.0.0-rc.1", "2.0.0-rc.2"),
        ("2.0rc9", "2.0.0rc10"),
        ("2.0.0.dev1", "2.0.0a1"),
        ("v1beta1", "v1beta2"),
        ("2.0.0-alpha.1", "2.0.0-alpha.beta"),
        ("2.0.0-next.9", "2.0.0-next.10"),
        ("2.0.0-rc.2", "2.0.0"),
        ("2.0.0-SNAPSHOT", "2.0.0"),
        ("2.0.0-0", "2.0.0"),
        ("0.4.0-1", "0.4.0-2"),
        ("24.1", "25.0"),
        (2500, 2501),
    ],
)
def test_a_step_that_lets_a_break_through(diff, old, new):
    run = diff(old, new)
    assert run.status == 0
    assert "allowed: the version rose" in run.stdout


def raising(step):
    return f"Raise the {step}, or add a waiver."


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        ("1.4.0", "1.5.0", raising("major version to 2")),
        ("1.4.0", "1.5.0-rc.1", raising("major version to 2")),
        ("2.0.0", "2.0.0-rc.1", raising("major version to 3")),
        ("1.5.0-rc.1", "1.5.0", raising("major version to 2")),
        ("0.4.1a1", "0.4.1a2", raising("minor version to 0.5")),
        ("1.0.post1.dev1", "1.0.post1", raising("major version to 2")),
        ("1.0.post1", "1.0.post2", raising("major version to 2")),
        (0, 0, raising("major version to 1")),
        ("v1", "v1.1", raising("major version to 2")),
        ("1!1.0", "1!1.1", raising("major version to 1!2")),
        ("1!1.0", "2.0", raising("major version to 1!2")),
        ("0.3.0", "0.3.1", raising("minor version to 0.4")),
        ("2.0rc2", "2.0rc1", raising("version to a later pre-release of 2.0")),
        ("2.0rc2+a", "2.0rc2+b", raising("version to a later pre-release of 2.0")),
        ("2.0-x.10", "2.0-x.9", raising("version to a later pre-release of 2.0")),
        ("2026.11", "2026.12", CALENDAR),
        ("2026.12", "2027.1", CALENDAR),
        ("2026-12-01", "2027-01-02", CALENDAR),
        (20261201, 20270102, CALENDAR),
        ("v2026.1rc1", "v2026.1rc2", CALENDAR),
        ("24.10", "25.04", CALENDAR),
        ("1.4", "2027.1", CALENDAR),
        ("alpha", "beta", '"alpha" cannot be read as a version, so add a waiver.'),
        ("1.0", "2.x", '"2.x" cannot be read as a version, so add a waiver.'),
    ],
)
def test_a_step_that_does_not_comes_with_advice(diff, old, new, advice):
    run = diff(old, new)
    assert run.status == 1
    assert run.stdout.endswith(f"1 breaking. {advice}\n")


@pytest.mark.parametrize(
    ("old", "new", "warned"),
    [("2.0", "1.9", True), ("0.4", "0.3", True), ("3.0", "1!1.0", False)],
)
def test_a_version_that_fell(diff, old, new, warned):
    assert ("version-lowered" in diff(old, new).output) is warned
