"""The imports, private functions and constants of one generated module."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from envelopegen.contract.model.facts import is_free
from envelopegen.contract.model.shapes import Constants, Never, Scalar, Shape
from envelopegen.contract.patterns.pattern import Pattern
from envelopegen.targets.code.imports import Imports
from envelopegen.targets.code.text import literal
from envelopegen.targets.plan.package import Module, Plan
from envelopegen.targets.python.hints import ANY, NONE, Hint, Hints, Term
from envelopegen.targets.python.statements import If
from envelopegen.text.words import snake

RUNTIME = "._runtime"
_LONGEST_NAME = 44
OBJECT: Hint = (Term("object"),)


class Function(NamedTuple):
    name: str
    returns: str
    body: list[str]
    remembered: bool


def is_plain_scalar(shape: Shape, json_type: str) -> bool:
    if not isinstance(shape, Scalar) or shape.constraints or shape.known:
        return False
    return shape.type == json_type


class Scope:
    def __init__(self, plan: Plan, module: Module) -> None:
        self.plan = plan
        self.imports = Imports()
        self.hints = Hints(plan, module, self.imports)
        self.constants: list[str] = []
        """Statements, which stand after the classes and functions that they name."""
        self._names: dict[object, str] = {}
        self._uses: dict[str, int] = {}
        self._unwritten: deque[Shape] = deque()

    def runtime(self, name: str) -> str:
        """A name from the runtime. Code gets each one here, so that it is imported."""
        return self.imports.name(RUNTIME, name)

    def qualified(self, name: str) -> str:
        """A class of the runtime, which a class of the contract may be named like."""
        return f"{self.imports.name('.', '_runtime')}.{name}"

    def call(self, function: str, *arguments: str) -> str:
        return f"{self.runtime(function)}({', '.join(arguments)})"

    def refuse_if(self, test: str, expected: str, var: str) -> If:
        return If(test, [f"raise {self.call('mismatch', literal(expected), var)}"])

    def new_name(self, prefix: str, words: str, *, constant: bool = False) -> str:
        stem = snake(words)
        while len(stem) > _LONGEST_NAME:
            stem = stem.partition("_")[2]
        name = f"_{prefix}_{stem}".rstrip("_")
        name = name.upper() if constant and name.isascii() else name
        unique = name
        while unique in self._uses:
            self._uses[name] += 1
            unique = f"{name}_{self._uses[name]}"
        self._uses[unique] = 1
        return unique

    def reader(self, shape: Shape) -> str:
        """A function that reads a value as the shape, or that at least checks it."""
        if shape in self.plan.classes:
            return f"{self.hints.name(shape)}.from_dict"
        if isinstance(shape, Never) or is_free(shape):
            return self.runtime("forbidden" if isinstance(shape, Never) else "anything")
        for json_type in "string", "integer":
            if is_plain_scalar(shape, json_type):
                return self.runtime(json_type)
        if shape not in self._names:
            verb = "read" if shape in self.plan.typed else "check"
            name = self._names[shape] = self.new_name(verb, self.plan.words_for(shape))
            if isinstance(shape, Constants):
                self.constants.append(f"{name} = {self._among(shape)}")
            else:
                self._unwritten.append(shape)
        return self._names[shape]

    def returns(self, shape: Shape) -> Hint:
        """The return annotation of a shape's function."""
        hint = self.hints.of(shape) if shape in self.plan.typed else OBJECT
        return ANY if hint == NONE else hint  # or mypy refuses to use its result

    def _among(self, shape: Constants) -> str:
        is_literal = all(type(value) in (str, int) for value in shape.values)
        if shape in self.plan.aliases and is_literal:
            self.imports.standard("get_args")
            return self.call("among", f"*get_args({self.hints.name(shape)})")
        return self.call("among", *map(literal, shape.values))

    def pattern(self, pattern: Pattern, owner: Shape) -> str:
        if pattern not in self._names:
            name = self.new_name("pattern", self.plan.words_for(owner), constant=True)
            self._names[pattern] = name
            source = f'r"{pattern.python}"'  # which holds only ASCII, and no quote
            if pattern.slow_from is not None:
                make = self.imports.name(f"{RUNTIME}.linear_patterns", "LinearPattern")
                self.constants.append(f"{name} = {make}({source})")
            elif pattern.unicode:
                make = self.imports.name(f"{RUNTIME}._unicode", "UnicodePattern")
                self.constants.append(f"{name} = {make}({source})")
            else:
                self.imports.module("re")
                self.constants.append(f"{name} = re.compile({source}, re.ASCII)")
        return self._names[pattern]

    def functions(self, body_of: Callable[[Shape], list[str]]) -> Iterator[Function]:
        """Write the functions that were asked for, and those that they ask for."""
        while self._unwritten:
            shape = self._unwritten.popleft()
            self.imports.standard("Any")
            returns = self.hints.written(self.returns(shape))
            name, body = self._names[shape], body_of(shape)
            yield Function(name, returns, body, self.is_remembered(shape))

    def is_remembered(self, shape: Shape) -> bool:
        """Whether the shape's reader gets the decorator `remembered`."""
        return shape in self.plan.remembered and bool(self.runtime("remembered"))
