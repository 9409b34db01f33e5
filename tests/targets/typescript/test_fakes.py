"""`fakes.example` and `fakes.playing`."""

import pytest
from tests.conftest import REPOSITORY
from tests.targets.typescript.test_runners import COMMANDS, TICK, having

FAILURE = {"exit": "nonzero", "exit_key": "code", "schema": having("code")}
BAG = having("n") | {"additionalProperties": True}
OPENING = """
    import { execFileSync } from "node:child_process";
    import { existsSync } from "node:fs";
    import * as count from "./generated/typescript/tool_output/count.node.js";
    import * as fakes from "./generated/typescript/tool_output/fakes.js";
    import * as log from "./generated/typescript/tool_output/log.node.js";
    import * as report from "./generated/typescript/tool_output/report.node.js";
    import * as save from "./generated/typescript/tool_output/save.node.js";

    export { count, execFileSync, existsSync, log, report, save };
    export const show = (value: unknown) => console.log(JSON.stringify(value));
    export const problem = (action: () => unknown) =>
      Promise.resolve().then(action).then(() => "none", (error) => error.problem ?? error.message);
"""


@pytest.fixture
def printed(generate, script):
    more = {
        "count": {"args": ["count"], "outcomes": TICK | {"failure": FAILURE}},
        "notes": {"outcomes": {"bag": {"schema": BAG}}},
    }
    generate(COMMANDS | more, program=["touch", "started"])
    return lambda source: script(OPENING + source)


def test_examples(printed):
    source = """
    show([
      fakes.example("count", "tick", { n: 2n ** 60n + 1n }).stdout,
      fakes.example("count", "failure", { code: 7 }).exitCode,
      fakes.example("save", "tick", { n: 1 }).stdout.trim().split("\\n").length,
      "saved" in JSON.parse(fakes.example("save").stdout),
      fakes.example("watch", "usage", "No such option."),
      fakes.example("report", "tick", { n: 3 }).files,
      JSON.parse(fakes.example("notes", "bag", { n: 1, weight: 7 }).stdout),
      // @ts-expect-error
      await problem(() => fakes.example("count", "tick", { n: "1" })),
      // @ts-expect-error
      await problem(() => fakes.example("count", "tick", { m: 1 })),
      // @ts-expect-error
      await problem(() => fakes.example("count", "tock")),
      await problem(() => fakes.example("save", "summary", {}, 1)),
    ]);"""
    assert printed(source) == [
        '{"n":1152921504606846977}\n',
        7,
        2,
        True,
        {"stdout": "No such option.", "stderr": "", "files": {}, "exitCode": 2},
        {"output.json": '{"n":3}\n'},
        {"n": 1, "weight": 7},
        'expected an integer, found the string "1"',
        'there is no key "m": try "n"',
        'there is no outcome "tock": try "tick" or "failure"',
        "expected exit status 0, found 1",
    ]


def test_playing_never_starts_the_program(printed):
    source = """
    const runs = [
      fakes.example("count", "tick", { n: 1 }),
      fakes.example("report", "tick", { n: 2 }),
      fakes.example("report", "tick", { n: 2 }),
      fakes.example("log", "tick", { n: 3 }),
      { stdout: '{"n": 4}\\n', exitCode: -9 },
    ];
    const seen: unknown[] = [];
    const late = await fakes.playing(runs, async (calls) => {
      seen.push((await count.run(["a"], { program: ["touch", "started"] })).value);
      for (const _ of [1, 2]) seen.push((await report.run(["-o", "kept.json"])).value);
      for await (const { value } of log.follow()) seen.push(value);
      seen.push(await problem(async () => { for await (const _ of save.follow()); }));
      seen.push(calls[0], await problem(() => count.run()));
      const elsewhere = `import("./generated/typescript/tool_output/count.node.js")
        .then(({ run }) => run()).catch(({ name }) => console.log(name))`;
      seen.push(execFileSync(process.execPath, ["-e", elsewhere], { encoding: "utf8" }));
      return save.follow();
    });
    seen.push(await problem(() => late.next()), existsSync("started"));
    await problem(() => count.run());
    show([...seen, existsSync("started")]);"""
    no_run_left = "the stand-in has played all 5 of its runs"
    assert printed(source) == [
        *({"n": n} for n in (1, 2, 2, 3)),
        "expected the program to end by itself, found exit status -9 (killed by signal 9)",
        ["count", "a"],
        no_run_left,
        "CannotStart\n",
        no_run_left,
        False,
        True,
    ]


def test_a_played_status_of_null_is_a_killed_program(printed):
    source = """
    const killed = { ...fakes.example("count"), exitCode: null as never };
    show(await problem(() => fakes.playing([killed], () => count.run([], { strict: false }))));"""
    assert printed(source).startswith("expected the program to end by itself")


def test_parse_only_leaves_the_fakes_out(project):
    source = REPOSITORY / "schemas/restic"
    project.run("vendor", source, "--target", "typescript", "--parse-only")
    names = {path.name for path in project.root.rglob("*.js")}
    assert "backup.js" in names
    assert names.isdisjoint({"fakes.js", "examples.js", "stand_ins.js"})
