import json
import random

import pytest


def kind(value):
    return type(value).__name__


def test_outcomes_split_by_tag_by_keys_and_by_exit_status(tool):
    row = {"success": True, "mode": "row", "line": 4, "hash": "c1"}
    run = {"success": True, "mode": "run", "kind": "staging", "id": "r1"}
    policy = {"success": True, "violations": [], "note": "None."}
    failure = {"success": False, "error": "No such run."}
    for value in row, row | {"freed": 9}, run, run | {"kind": "files"}, policy:
        tool.printed(value)
    tool.printed({"success": True, "violations": [{"age": 1.5}], "count": 1})
    tool.printed(failure, exit=1)
    tool.models()
    assert [kind(tool.read(v)) for v in (row, run, policy)] == [
        "Row",
        "Run",
        "Violations",
    ]
    assert kind(tool.read(failure, exit=7)) == "Failure"
    assert tool.read(run | {"kind": "unseen"}).kind == "unseen"
    assert tool.refuses(failure) and tool.refuses(row, exit=1)


def test_one_shape_with_two_verdicts_needs_no_exit_status(tool):
    tool.printed({"ok": True, "checked": 2})
    tool.printed({"ok": False, "checked": 1}, exit=3)
    models = tool.models()
    assert kind(models.parse('{"ok": true, "checked": 0}')) == "Success"
    assert kind(models.parse('{"ok": false, "checked": 0}')) == "Failure"


def test_a_common_failure_is_shared_and_takes_no_damaged_report(tool):
    for command in "a", "b":
        tool.printed({"ok": False, "error": "x"}, exit=1, command=command)
    partial = {"ok": False, "error": "x", "done": 3}
    tool.printed(partial, exit=2, command="a")
    tool.printed({"ok": True, "n": 1}, command="c")
    tool.models()
    assert kind(tool.read({"ok": False, "error": "y"}, 5, "c")) == "Failure"
    assert tool.read(partial, 2, "a").done == 3
    assert tool.refuses(partial | {"done": "3"}, 2, "a")


def test_a_stream_has_a_kind_for_each_tag_and_a_final_record(tool):
    hit = {"type": "hit", "data": {"path": "a", "line": 1}}
    summary = {"type": "summary", "data": {"hits": 1}}
    tool.printed({"type": "begin", "data": {"path": "a"}}, hit, summary)
    tool.printed(summary, exit=1)
    tool.printed(exit=2)
    models = tool.models()
    newer = "\n".join(map(json.dumps, [{"type": "skip"}, hit, summary]))
    assert [*map(kind, models.parse(newer))] == ["Unknown", "Hit", "Summary"]
    with pytest.raises(models.Truncated):
        models.parse(json.dumps(hit), exit_code=0)


def test_a_tag_may_be_in_any_language(tool):
    tool.printed({"type": "début", "path": "a"}, {"type": "ligne", "text": "b"})
    assert tool.json_outcomes() == {"run": ["début", "ligne"]}


def test_a_final_record_is_listed_last(tool):
    finish = {"type": "SessionFinish", "status": 0}
    tool.printed({"type": "Start", "version": "1"}, finish)
    tool.printed({"type": "Test", "id": "a"}, finish)
    assert tool.json_outcomes() == {
        "run": ["start", "test", "session_finish", "session_finish_failure"]
    }
    outcomes = tool.file("contract.yaml")["commands"]["run"]["outcomes"]
    assert outcomes["session_finish"]["final"] is True


def test_a_linter_seen_only_with_findings_may_also_run_clean(tool):
    tool.printed({"results": [{"line": 1}], "errors": []}, exit=1)
    tool.printed({"errors": [{"line": 1}]}, exit=1, command="a")
    tool.printed({"items": [{"line": 1}], "error": "x"}, exit=1, command="b")
    assert tool.json_outcomes() == {
        "a": ["failure"],
        "b": ["failure"],
        "run": ["report"],
    }
    tool.models()
    assert tool.read({"results": [], "errors": []}, exit=0).results == []


def test_an_outcome_that_is_no_record_is_named_after_its_type(tool):
    tool.printed("1.0")
    tool.printed({"name": "a"})
    assert tool.json_outcomes() == {
        "run": ["string", "string_failure", "success", "failure"]
    }


def test_no_output_from_a_stream_is_no_records(tool):
    tool.printed({"line": 1}, {"line": 2}, exit=1)
    tool.printed(text="\n")
    assert tool.models().parse("", exit_code=0) == []


def test_text_is_named_and_is_an_outcome(tool):
    tool.printed([1])
    tool.printed([2], exit=1)
    tool.printed(text="[error] no such flag\n", exit=2)
    (finding,) = tool.infer("--dry-run").json["findings"]
    assert (finding["rule"], finding["file"]) == ("not-json", "runs/002.json")
    assert kind(tool.models().parse("[error] other", exit_code=2)) == "Text"


@pytest.mark.parametrize("seed", range(12))
def test_any_runs_are_read_by_their_own_draft(tool, seed):
    chance = random.Random(seed)
    keys = chance.sample(["type", "ok", "error", "no", "a: b", "", "items", "é"], 4)

    def value(depth):
        if depth and chance.random() < 0.3:
            return [value(depth - 1) for _ in range(chance.randrange(3))]
        if depth and chance.random() < 0.4:
            return record(depth - 1)
        return chance.choice([None, True, False, 1, 2.5, "x", "y"])

    def record(depth):
        return {key: value(depth) for key in chance.sample(keys, chance.randrange(5))}

    for _ in range(6):
        tool.printed(record(2), exit=chance.randrange(3), command=chance.choice("ab"))
    tool.printed(record(1), record(1), record(1), command="stream")
    tool.models()
    assert tool.infer().json["written"] == []


def test_a_stream_that_was_empty_at_a_failure_gets_an_outcome_for_that(tool):
    tool.printed({"n": 1}, {"n": 2})
    tool.printed(exit=0)
    tool.printed(exit=2)
    models = tool.models()
    assert models.parse("", exit_code=0) == []
    assert models.parse("", exit_code=2) == [models.run.NoOutput()]


def test_nothing_is_learnt_from_a_program_that_was_killed(tool):
    tool.printed({"n": 1})
    tool.printed({"oops": 1}, exit=-11)
    tool.printed(exit=137)
    assert tool.infer().rules == ["killed", "killed"]
    assert tool.json_outcomes() == {"run": ["success", "failure"]}


def test_prose_that_turns_into_json_gains_an_outcome(tool):
    tool.printed({"n": 1}, command="other")
    tool.printed(text="Created.\n")
    tool.infer()
    tool.printed({"id": "a"})
    assert tool.models().parse('{"id": "b"}', command="run", exit_code=0).id == "b"


def test_a_fraction_that_rounds_to_a_whole_number_is_no_integer(tool):
    tool.printed(text='{"p": 1e-400}')
    assert tool.models("--values").parse('{"p": 0.5}').p == 0.5


def test_errors_that_happen_to_come_last_are_not_final(tool):
    start, error = {"type": "version", "tool": "1"}, {"type": "diagnostic", "text": "x"}
    for count in range(5):
        tool.printed(start, *[start] * count, error, exit=1)
    tool.printed(start, {"type": "change_summary", "count": 1})
    stdout = "".join(json.dumps(record) + "\n" for record in (start, error, error))
    assert len(tool.models().parse(stdout, exit_code=1)) == 3


@pytest.mark.parametrize("later", [["item", "summary", "item"], ["item", "item"]])
def test_a_final_record_is_taken_back(tool, later):
    records = {
        "item": {"type": "item", "n": 1},
        "summary": {"type": "summary", "all": 1},
    }
    tool.printed(*records.values())
    tool.infer()
    assert "final: true" in tool.text()
    tool.printed(*map(records.get, later))
    assert set(tool.infer().rules) == {"changed-framing"}
    assert "final: true" not in tool.text() and tool.models()


def test_the_tag_is_the_key_that_every_record_has(tool):
    tool.printed(
        {"time": "t", "message_type": "snapshot"},
        {"type": "dir", "mode": 1, "message_type": "node"},
        {"type": "file", "size": 1, "message_type": "node"},
    )
    assert tool.json_outcomes() == {"run": ["snapshot", "node"]}


def test_a_shape_is_written_once_however_it_arrives(tool):
    totals = {"files": 1, "folders": 2, "size": 3}
    for command in "abc":
        tool.printed({command: 1}, command=command)
    tool.infer()
    for commands in "ab", "c":
        for command in commands:
            tool.printed({command: 1, "totals": totals}, command=command)
        tool.infer()
    assert tool.text().count("folders: ") == 1 and tool.models()


@pytest.mark.parametrize("result", [{"n": 1}, [{"n": 1}]])
def test_failures_that_were_not_seen_are_read_as_failures(tool, result):
    tool.printed(result)
    models, text = tool.models(), json.dumps(result)
    runs = [(text, 0), (text, None), (text, 3), ("", 3), ("No such file.", 3)]
    assert [kind(models.parse(out, exit_code=exit)) for out, exit in runs] == [
        "Success",
        "Success",
        "Failure",
        "NoOutput",
        "Text",
    ]
    for out, exit in ("", 0), ("Done.", 0), (text[:-1], 3), ("", 137), (text, -9):
        with pytest.raises(models.ContractError):
            models.parse(out, exit_code=exit)
    tool.printed(exit=3)
    assert (
        "undocumented-exit" in tool.project.run("verify", "--captures", "runs").output
    )


@pytest.mark.parametrize("passed", [True, False])
def test_a_flag_that_happened_to_be_constant_may_change(tool, passed):
    tool.printed({"success": passed, "tests": 2}, exit=int(not passed))
    tool.models()
    assert kind(tool.read({"success": True, "tests": 1}, 0)) == "Success"
    assert kind(tool.read({"success": False, "tests": 1}, 1)) == "Failure"
    assert tool.refuses({"success": True, "tests": 1}, 1)


def test_a_stream_may_end_in_a_failure_but_not_halfway(tool):
    hit, summary = {"type": "hit", "line": 1}, {"type": "summary", "hits": 1}
    tool.printed(hit, summary)
    models = tool.models()
    assert kind(tool.read(summary, exit=1)[-1]) == "SummaryFailure"
    assert models.parse("", exit_code=1) == [models.run.NoOutput()]
    assert tool.refuses(hit, exit=1)


@pytest.mark.parametrize("at_once", [True, False])
def test_silence_at_a_success_is_not_silence_at_a_failure(tool, at_once):
    tool.printed({"n": 1})
    tool.printed(exit=1)
    if not at_once:
        tool.infer()
    tool.printed()
    models = tool.models()
    assert kind(models.parse("", exit_code=0)) == "EmptySuccess"
    assert kind(models.parse("", exit_code=2)) == "NoOutput"


@pytest.mark.parametrize("at_once", [True, False])
def test_a_failure_without_keys_does_not_hide_a_missing_key(tool, at_once):
    tool.printed({"n": 1, "name": "a"})
    if not at_once:
        tool.infer()
    tool.printed({}, exit=1)
    models = tool.models()
    with pytest.raises(models.ContractError, match="name"):
        tool.read({"n": 1})


@pytest.mark.parametrize(("exit", "name"), [(0, "Success"), (1, "Failure")])
@pytest.mark.parametrize("wrap", [lambda one: one, lambda one: [one]])
def test_the_status_tells_a_damaged_result_from_its_failure(tool, wrap, exit, name):
    tool.printed(wrap({"n": 1, "name": "a"}))
    text = json.dumps(wrap({"n": "1", "name": "a"}))
    result = tool.models().parse(text, exit_code=exit, strict=False, on_problem=id)
    assert kind(result) == name


def test_a_stream_is_open_though_its_tag_had_one_value(tool):
    tool.printed({"type": "typo", "word": "a"}, {"type": "typo", "word": "b"})
    tool.models()
    assert kind(tool.read({"type": "binary_file", "path": "a"})[0]) == "Unknown"


def test_an_error_does_not_take_the_drafts_version_for_the_tools(tool):
    tool.printed({"n": 1})
    models = tool.models()
    with pytest.raises(models.ContractError) as refusal:
        tool.read({"n": "1"})
    assert "0.1.0" not in str(refusal.value)


def test_the_page_gives_a_status_only_to_the_outcome_that_has_it(tool):
    tool.printed({"n": 1})
    tool.infer()
    tool.project.run("generate", "--target", "docs")
    page = tool.project.root / "generated/docs/en/tool/run.md"
    assert "| 0 | `success` |" in page.read_text("utf-8")
