"""The pages of the shipped contracts: their links, mirrors and snippets."""

import contextlib
import io
import json
import os
import re
import shlex
import shutil
import subprocess
from functools import reduce
from types import SimpleNamespace

import pytest

from envelopegen.cli import main

CONTRACTS = ["footman", "forgelm", "hum", "scribe"]


@pytest.fixture(scope="module")
def generated(repository, tmp_path_factory):
    out = tmp_path_factory.mktemp("generated")
    sources = [str(repository / "schemas" / name) for name in CONTRACTS]
    targets = ["--target", "docs", "--target", "python"]
    assert main(["generate", *sources, "--out", str(out), *targets]) == 0
    return out


@pytest.fixture(scope="module")
def pages(generated):
    return {path: path.read_text("utf-8") for path in generated.glob("docs/*/*/*")}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)\n```$", page, re.MULTILINE | re.DOTALL)


def command_pages(pages, contract):
    """Each English command page, with its name and its first example."""
    found = [
        (path.stem, page, blocks(page, "json")[0])
        for path, page in pages.items()
        if path.parts[-3:-1] == ("en", contract) and 'id="reading"' in page
    ]
    assert found
    return found


def test_no_link_or_anchor_is_broken(pages):
    links = [
        (path, file, anchor)
        for path, page in pages.items()
        for file, anchor in re.findall(r"\]\((?!https?:)([^#)]*)#?([^)]*)\)", page)
    ]
    assert len(links) > 1000
    for path, file, anchor in links:
        page = pages[(path.parent / file).resolve() if file else path]
        assert not anchor or page.count(f'<a id="{anchor}">') == 1, (path, anchor)


def test_mirrors_are_complete_and_have_the_same_structure(pages, generated):
    def structure(page):
        anchors = re.findall(r'^#+ <a id="(.*?)"', page, re.MULTILINE)
        keys = re.findall(r"^\| \[?(`.*?`)", page, re.MULTILINE)
        return anchors, keys, blocks(page, r"\w+")

    mirrors = [path for path in pages if path.parts[-3] != "en"]
    assert {path.parts[-3:-1] for path in mirrors} == {
        ("ja", "hum"),
        *(("tr", name) for name in CONTRACTS),
    }
    for path in mirrors:
        source = generated.joinpath("docs", "en", *path.parts[-2:])
        assert structure(pages[path]) == structure(pages[source]), path
        assert not re.search(r"\((çevrilmedi|未翻訳)\)", pages[path]), path


def test_purge_fits_in_200_lines(pages, generated):
    assert pages[generated / "docs/en/forgelm/purge.md"].count("\n") <= 200


@pytest.mark.parametrize("contract", CONTRACTS)
def test_each_python_snippet_reads_its_example(pages, generated, monkeypatch, contract):
    monkeypatch.syspath_prepend(generated / "python")
    for name, page, example in command_pages(pages, contract):
        first_exit = re.search(r"^\| \[`.*?\) \| (.*?) \|", page, re.MULTILINE)[1]
        if key := re.search("equal to `(.*)`", first_exit):
            status = reduce(dict.get, key[1].split("."), json.loads(example))
        elif first_exit in ("any", "not 0"):
            status = int(first_exit != "any")
        else:
            status = int(re.match(r"\d+", first_exit)[0])
        stdout = example
        if ".stream(" in page:
            runs = [run.partition("\n")[2] for run in blocks(page, "console")]
            stdout = io.StringIO(runs[0] if runs else example + "\n")
            status = (
                int(re.search(r"exit status is (\d+)", page)[1]) if runs else status
            )
        process = SimpleNamespace(
            stdout=stdout, returncode=status, wait=lambda s=status: s
        )
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(blocks(page, "python")[-1], {"process": process})  # noqa: S102
        assert printed.getvalue(), name


@pytest.mark.skipif(
    not shutil.which("jq") and not os.environ.get("ENVELOPEGEN_REQUIRE_TOOLS"),
    reason="needs jq",
)
@pytest.mark.parametrize("contract", CONTRACTS)
def test_each_jq_line_reads_its_example(pages, contract):
    for name, page, example in command_pages(pages, contract):
        lines = [line for line in blocks(page, "sh") if "| jq " in line]
        assert lines, name
        for line in lines:
            words = shlex.split(line.partition("| jq ")[2])
            args = words[: words.index("|")] if "|" in words else words
            run = subprocess.run(
                ["jq", *args],
                input=example,
                capture_output=True,
                text=True,
                check=False,
            )
            assert not run.stderr, (name, line)
            assert run.stdout or "With jq:" not in page or "[]?" in line, name
