"""The source keeps to docs/architecture.md."""

import ast
import re
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parent.parent
SOURCE = REPOSITORY / "generator/envelopegen"
PAGE = (REPOSITORY / "docs/architecture.md").read_text("utf-8")
FILES = sorted(path for path in SOURCE.rglob("*.py") if path != SOURCE / "__init__.py")


def levels():
    """The level of each part in the page's table."""
    rows = re.findall(r"^\| (\d+) \| (`.*?) \|", PAGE, re.MULTILINE)
    return {
        part: int(level)
        for level, cell in rows
        for part in re.findall(r"`(\w+)(?:/|\.py)`", cell)
    }


def part_of(path):
    return path.relative_to(SOURCE).parts[0].removesuffix(".py")


def imports(path):
    """Each name imported from envelopegen, in steps after that word."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and not node.level:
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            names = [a.name for a in node.names] if isinstance(node, ast.Import) else []
        yield from (n.split(".")[1:] for n in names if n.startswith("envelopegen."))


def test_the_table_lists_every_part():
    assert set(levels()) == set(map(part_of, FILES))


def test_imports_point_down_the_table():
    level = levels()
    upward = [
        (str(path.relative_to(SOURCE)), part)
        for path in FILES
        for part, *_ in imports(path)
        if part != part_of(path) and level[part] >= level[part_of(path)]
    ]
    assert upward == []


@pytest.mark.parametrize("path", re.findall(r"`(\w+/[\w/]*\w\.py)`", PAGE))
def test_each_file_that_the_page_names_is_there(path):
    assert (SOURCE / path).exists() or (REPOSITORY / path).exists()
