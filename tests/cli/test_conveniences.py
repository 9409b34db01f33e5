"""Help, version, completion, colour and the pre-commit hooks."""

import os
import re
import shlex
import subprocess
import sys
from importlib.metadata import version

import pytest
import yaml

COMMANDS = "init infer import generate check verify record diff translate site vendor"
MODULE = [sys.executable, "-m", "envelopegen"]


def complete(**variables):
    environment = os.environ | variables
    run = subprocess.run(MODULE, env=environment, capture_output=True, check=True)
    return run.stdout.decode()


def test_version(project):
    run = project.run("--version")
    assert (run.status, run.output) == (0, f"envelopegen {version('envelopegen')}\n")


@pytest.mark.parametrize("command", COMMANDS.split())
def test_help_has_an_example_that_uses_real_options(project, command):
    assert f"\n  {command} " in project.run("--help").stdout
    run = project.run(command, "--help")
    assert run.status == 0
    text, _, options = run.stdout.partition("\nOptions:")
    shown = text.partition("Example")[2]
    examples = re.findall(rf"envelopegen {command}\b[^&\n]*", shown)
    assert examples
    own = " ".join(example.split(" -- ")[0] for example in examples)
    for option in re.findall(r" (--[a-z-]+)", own):
        assert option in options


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_there_is_a_completion_script(shell):
    script = complete(_ENVELOPEGEN_COMPLETE=f"{shell}_source")
    assert f"_ENVELOPEGEN_COMPLETE={shell}_complete" in script


@pytest.mark.parametrize(
    "typed, offered",
    [
        ("ve", ["verify", "vendor"]),
        ("generate --w", ["--watch"]),
        ("check --target j", ["jsonschema"]),
        ("vendor --target py", ["python", "pydantic"]),
    ],
)
def test_completion(typed, offered):
    found = complete(
        _ENVELOPEGEN_COMPLETE="bash_complete",
        COMP_WORDS=f"envelopegen {typed}",
        COMP_CWORD=str(len(typed.split())),
    )
    assert found.split() == [f"plain,{word}" for word in offered]


@pytest.mark.parametrize("no_color, coloured", [("", True), ("1", False)])
def test_no_color_on_a_terminal(project, no_color, coloured):
    pty = pytest.importorskip("pty")
    screen, terminal = pty.openpty()
    environment = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run([*MODULE, "check"], env=environment, stderr=terminal, check=False)
    os.write(terminal, b"\0")
    shown = b""
    while not shown.endswith(b"\0"):
        shown += os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert b"no-sources" in shown
    assert (b"\x1b[" in shown) == coloured


def test_each_hook_runs(project, repository):
    text = (repository / ".pre-commit-hooks.yaml").read_text(encoding="utf-8")
    entries = {
        hook["id"]: shlex.split(hook["entry"])[1:] for hook in yaml.safe_load(text)
    }
    project.write("envelopegen.toml", 'sources = ["tool.json"]\ntargets = ["python"]\n')
    project.run("vendor", project.write("tool.json", {"type": "string"}))
    order = ("check", "generate", "check", "vendor-check")
    statuses = [project.run(*entries[f"envelopegen-{name}"]).status for name in order]
    assert statuses == [1, 0, 0, 0]
