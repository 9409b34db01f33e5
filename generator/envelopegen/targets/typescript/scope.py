"""The names in a module: those that it imports, and those of its shapes."""

from __future__ import annotations

from envelopegen.contract.model.shapes import Shape
from envelopegen.targets.plan.package import Module, Plan
from envelopegen.targets.typescript.syntax import enclosed
from envelopegen.text.words import pascal

_RUNTIME = {
    "Concatenated": "concatenated",
    "DocumentReader": "documents",
    "Lines": "framing",
    "LinearPattern": "linear_patterns",
    "runOf": "runs",
    "statusOf": "runs",
    "StreamReader": "streams",
}


class Scope:
    def __init__(self, plan: Plan, module: Module) -> None:
        self.plan, self.module = plan, module
        self.shapes: dict[Shape, str] = {}
        """The shapes that the module must declare, and their names."""
        self._imports: dict[str, set[str]] = {}
        self._taken = set(plan.names.values())
        self._counts: dict[str, int] = {}

    def _imported(self, module: str, name: str) -> str:
        self._imports.setdefault(module, set()).add(name)
        return name

    def runtime(self, name: str) -> str:
        """A name from the runtime. Code gets each one here, so that it is imported."""
        return self._imported(f"_runtime/{_RUNTIME[name]}", name)

    def imports(self) -> list[str]:
        return [
            enclosed("import {", sorted(names), f'}} from "./{module}.js";')
            for module, names in sorted(self._imports.items())
        ]

    def is_imported(self, shape: Shape) -> bool:
        return shape in self.plan.classes and self.plan.homes[shape] != self.module.name

    def shape(self, shape: Shape) -> str:
        """The constant that holds a shape."""
        plan = self.plan
        if self.is_imported(shape):
            return self._imported(plan.homes[shape], f"shapeOf{plan.names[shape]}")
        if shape not in self.shapes:
            name = plan.names.get(shape) or self._new_name(plan.words_for(shape))
            self.shapes[shape] = f"shapeOf{name}"
        return self.shapes[shape]

    def _new_name(self, words: str) -> str:
        name = stem = pascal(words or "value")
        while name in self._taken:
            self._counts[stem] = self._counts.get(stem, 1) + 1
            name = f"{stem}{self._counts[stem]}"
        self._taken.add(name)
        return name
