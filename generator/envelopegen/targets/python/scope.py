"""The private functions and constants of one generated module."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from typing import NamedTuple

from envelopegen.model.relations import is_free
from envelopegen.model.shapes import Constants, Never, Pattern, Scalar, Shape
from envelopegen.model.words import snake
from envelopegen.targets.code.text import literal
from envelopegen.targets.python.hints import Hints
from envelopegen.targets.python.plan import Plan

Lines = list[str]
"""An item may hold several lines."""
_LONGEST = 44


class Function(NamedTuple):
    name: str
    returns: str
    body: Lines
    remembered: bool


def indented(lines: Iterable[str]) -> Lines:
    return list(map(indent, lines))


def indent(code: str) -> str:
    return "    " + code.replace("\n", "\n    ")


def refuse_if(condition: str, expected: str, var: str) -> Lines:
    return [f"if {condition}:", f"    raise mismatch({literal(expected)}, {var})"]


class Scope:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.hints = Hints(plan)
        self.constants: Lines = []
        """Statements, which stand after the classes and functions that they name."""
        self.mentions: set[str] = set()
        """The pieces of methods that may name something to import. Most of a module is
        its methods, and searching all of them would be slow."""
        self._names: dict[object, str] = {}
        self._uses: dict[str, int] = {}
        self._unwritten: deque[Shape] = deque()

    def new_name(self, prefix: str, words: str, *, constant: bool = False) -> str:
        stem = snake(words)
        while len(stem) > _LONGEST:
            stem = stem.partition("_")[2]
        name = f"_{prefix}_{stem}".rstrip("_")
        name = name.upper() if constant and name.isascii() else name
        while (
            count := self._uses.get(name, 0)
        ) and f"{name}_{count + 1}" in self._uses:
            self._uses[name] += 1
        self._uses[name] = count + 1
        if count:
            name = f"{name}_{count + 1}"
            self._uses[name] = 1
        return name

    def words_for(self, shape: Shape) -> str:
        steps = shape.place.steps
        return self.plan.names.get(shape) or (
            shape.names[0] if shape.names else str(steps[-1]) if steps else ""
        )

    def reader(self, shape: Shape) -> str:
        """A function that reads a value as the shape, or that at least checks it."""
        if shape in self.plan.classes:
            return f"{self.plan.names[shape]}.from_dict"
        if isinstance(shape, Never) or is_free(shape):
            return "forbidden" if isinstance(shape, Never) else "anything"
        if (
            isinstance(shape, Scalar)
            and shape.type in ("string", "integer")
            and not shape.constraints
            and not shape.known
        ):
            return shape.type
        if shape not in self._names:
            verb = "read" if shape in self.plan.typed else "check"
            name = self._names[shape] = self.new_name(verb, self.words_for(shape))
            if isinstance(shape, Constants):
                self.constants.append(self._among(name, shape))
            else:
                self._unwritten.append(shape)
        return self._names[shape]

    def returns(self, shape: Shape) -> str:
        """The return annotation of a shape's function."""
        hint = self.hints.of(shape) if shape in self.plan.typed else "object"
        return "Any" if hint == "None" else hint  # or mypy refuses to use its result

    def _among(self, name: str, shape: Constants) -> str:
        values = ", ".join(map(literal, shape.values))
        if shape in self.plan.aliases and all(
            type(v) in (str, int) for v in shape.values
        ):
            values = f"*get_args({self.plan.names[shape]})"
        return f"{name} = among({values})"

    def pattern(self, pattern: Pattern, owner: Shape) -> str:
        if pattern not in self._names:
            name = self.new_name("pattern", self.words_for(owner), constant=True)
            self._names[pattern] = name
            source = f'r"{pattern.python}"'  # which holds only ASCII, and no quote
            made = (
                f"UnicodePattern({source})"
                if pattern.unicode
                else f"re.compile({source}, re.ASCII)"
            )
            self.constants.append(f"{name} = {made}")
        return self._names[pattern]

    def functions(self, body_of: Callable[[Shape], Lines]) -> list[Function]:
        """Write the functions that were asked for, and those that they ask for."""
        written = []
        while self._unwritten:
            shape = self._unwritten.popleft()
            remembered = shape in self.plan.remembered
            written.append(
                Function(
                    self._names[shape], self.returns(shape), body_of(shape), remembered
                )
            )
        return written
