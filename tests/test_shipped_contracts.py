"""What the shipped contracts make of runs that their captures do not show."""

import json

import pytest

ERROR = {
    "schema_version": 1,
    "op": "up",
    "type": "error",
    "error": {"code": "internal", "message": "No."},
}


@pytest.mark.parametrize(
    ("command", "keys"),
    [
        ("up", {"name": "a", "outcome": "failed", "restart": "no", "relaunches": 0}),
        ("restart", {"name": "a", "outcome": "x", "restart": "no", "relaunches": 0}),
        ("stop", {"name": "a", "status": "failed"}),
        ("logs", {"ok": False, "entries": []}),
        ("events", {"cursor": 1, "name": "a"}),
    ],
)
def test_hums_error_records_are_failures_whatever_keys_they_have(
    project, repository, command, keys
):
    hum = project.load(repository / "generated/python/hum_output")
    stdout = json.dumps(ERROR | keys)
    [record] = hum.parse(stdout, command=command, exit_code=1)
    assert type(record).__name__ == "StreamFailure"
    with pytest.raises(hum.ContractError, match="exit status"):
        hum.parse(stdout, command=command, exit_code=0)


def test_a_restic_backup_is_cut_off_unless_restic_itself_gave_up(project, repository):
    restic = project.load(repository / "generated/python/restic_output")
    progress = '{"message_type":"status","percent_done":0.5}\n'
    fatal = 'cleaning up\n{"message_type":"exit_error","code":1,"message":"No."}\n'
    run = restic.backup.parse(progress, exit_code=1, stderr=fatal)
    assert isinstance(run.stdout[-1], restic.backup.Failed)
    assert run.stderr[-1].message == "No."
    for status in 0, 2, 3, -9:
        with pytest.raises(restic.Truncated):
            restic.backup.parse(progress, exit_code=status, stderr="")
