"""Reads a value as a shape, and says why it does not fit. This is the one home of that."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from copy import copy
from typing import Any, Literal

from .dispatch import ByTag, best, dispatch_of, narrowed
from .errors import (
    ContractError,
    TooDeep,
    closest,
    describe,
    spell,
    spell_choice,
    spell_path,
    unexpected,
)
from .shapes import (
    MISFIT,
    Array,
    Choice,
    Conditional,
    Constants,
    Constraint,
    KeyNames,
    Never,
    Record,
    Scalar,
    Shape,
    Unevaluated,
    Union,
    allows_any_other_key,
    is_bare,
    is_constant,
    is_free,
    json_type,
    keys_only_required,
)
from .values import identity, whole

FaultKind = Literal["type", "value", "missing", "forbidden", "constraint"]
USES_TO_COMPILE = 25
"""A shape that is used this often is likely to be used enough to repay compiling."""


class Fault:
    """One way in which a value misses its shape. It is put in words only on demand."""

    path: tuple[str | int, ...] = ()
    reason = ""
    """The conditions that led to it: " when ok is false"."""
    is_key = False
    """Whether `value` is a key, and not what a key holds."""
    is_demanded = False
    """Whether it is a missing key that a condition asks for, and asks no more."""
    # The evidence for `closest`, as in a `ContractError`.
    known: Collection[str] = ()
    in_constant = False

    def __init__(
        self,
        kind: FaultKind,
        shape: Shape,
        value: Any,
        source: Any = None,
        expected: str = "",
        found: str = "",
    ) -> None:
        self.kind, self.value = kind, value
        self.shape = shape
        """The shape that refused. For a missing or forbidden key, the record."""
        self.source: Any = source or shape
        """The shape, field or constraint that is not met."""
        self._expected, self._found = expected, found

    def _demand(self) -> str:
        host = [self.shape] if isinstance(self.source, Constraint) else []
        return self._expected or self.source.expected(*host)

    @property
    def expected(self) -> str:
        return f"{'as a key ' if self.is_key else ''}{self._demand()}{self.reason}"

    @property
    def found(self) -> str:
        return self._found or describe(self.value)

    @property
    def place(self) -> Any:
        """For the generator's shapes, the line of the contract that is broken."""
        return self.source.place

    def __str__(self) -> str:
        where = f"{spell_path(self.path)}: " if self.path else ""
        return f"{where}expected {self.expected}, found {self.found}"

    def as_error(self) -> ContractError:
        error = unexpected(self._demand() + self.reason, self.found)
        if self.kind == "missing":
            reason = self.reason if self.is_demanded else ""
            error = ContractError(f"expected this key{reason}, but it is missing")
        elif self.is_key:
            error = ContractError(f"bad key: {error.problem}")
        error.path, error.known = self.path, self.known
        error.in_constant = self.in_constant
        return error


def read(shape: Shape, value: Any) -> Any:
    """Read a value, or raise a `ContractError` for its first fault."""
    try:
        if shape.compiled and (result := shape.compiled(value, None)) is not MISFIT:
            return result
        interpreter = Interpreter()
        result = interpreter.read(shape, value, is_outermost=True)
    except RecursionError:
        # The fast path takes fewer frames. How deep a value may be must not depend on
        # how often its shape has been used.
        return _read_deep(shape, value)
    if interpreter.faults:
        raise interpreter.faults[0].as_error()
    return result


def _read_deep(shape: Shape, value: Any) -> Any:
    from .compiling import compiled

    try:
        if (result := compiled(shape)(value, None)) is not MISFIT:
            return result
    except RecursionError:
        pass
    raise TooDeep from None


class Interpreter:
    """Reads one document. It remembers each trial, so recursive unions take linear time.

    With `finds_all`, it goes on after a fault.
    """

    def __init__(self, finds_all: bool = False) -> None:
        self.faults: list[Fault] = []
        self._finds_all = finds_all
        self._trials: dict[tuple[Shape, int], tuple[Any, list[Fault], Any]] = {}
        self._memory: dict[Any, Any] = {}
        """That of the fast path."""

    def fits(self, shape: Shape, value: Any) -> bool:
        if shape.compiled:
            return shape.compiled(value, self._memory) is not MISFIT
        return not self._trial(shape, value)[1]

    def read(self, shape: Shape, value: Any, is_outermost: bool = False) -> Any:
        """The result means nothing if a fault was added."""
        if isinstance(value, (dict, list)):
            # A listed key adds as much to the cost of compiling as to that of reading.
            listed = len(shape.fields) if isinstance(shape, Record) else 0
            shape.uses += 1 + max(len(value) - listed, 0) // 16
        elif is_outermost:
            shape.uses += 1
        if shape.uses > USES_TO_COMPILE:
            from .compiling import compiled

            if (result := compiled(shape)(value, self._memory)) is not MISFIT:
                return result
        if isinstance(shape, Union):
            return self._union(shape, value)
        if not shape.has_type(value):
            return self._refuse(shape, value)
        if isinstance(shape, Record):
            return self._record(shape, value)
        if isinstance(value, float) and isinstance(shape, Constants):
            value = shape.by_identity[identity(value)]
        elif isinstance(value, float) and getattr(shape, "type", "") == "integer":
            value = whole(value)
        self._constraints(shape, value)
        return self._array(shape, value) if isinstance(shape, Array) else value

    @property
    def _is_done(self) -> bool:
        return bool(self.faults) and not self._finds_all

    def _trial(self, shape: Shape, value: Any) -> tuple[Any, list[Fault], Any]:
        """Read up to the first fault, and keep that apart. The value is kept for its id."""
        key = shape, id(value)
        if key not in self._trials:
            outer = self.faults, self._finds_all
            self.faults, self._finds_all = [], False
            try:
                result = self.read(shape, value, is_outermost=True)
                self._trials[key] = result, self.faults, value
            finally:
                self.faults, self._finds_all = outer
        return self._trials[key]

    def _refuse(self, shape: Shape, value: Any) -> Any:
        kind: FaultKind = "value" if isinstance(shape, Constants) else "type"
        fault = Fault("forbidden" if isinstance(shape, Never) else kind, shape, value)
        fault.in_constant = is_constant(shape)
        self.faults.append(fault)
        return MISFIT

    def _locate(self, start: int, step: str | int, holder: Shape) -> None:
        """Put a key or index in front of the paths of the faults from `start` on."""
        for fault in self.faults[start:]:
            if (
                isinstance(holder, Record)
                and fault.kind == "forbidden"
                and not fault.path
            ):
                fault.shape = holder
            fault.path = (step, *fault.path)
            fault.known = holder.fields if isinstance(holder, Record) else ()

    def _member(self, holder: Shape, step: Any, shape: Shape, value: Any) -> Any:
        start = len(self.faults)
        result = self.read(shape, value[step])
        if len(self.faults) > start:
            if step in getattr(holder, "fields", ()) or getattr(
                holder, "is_tuple", False
            ):
                self._word_nullable(shape, self.faults[start])
            self._locate(start, step, holder)
        return result

    def _word_nullable(self, shape: Shape, fault: Fault) -> None:
        """A reader says "an integer or null" of a key, but only "an object": more is noise."""
        other = (
            isinstance(shape, Union) and not shape.constraints and shape.beside_null()
        )
        if other and fault.kind == "type" and not (fault.path or self._finds_all):
            is_plain = isinstance(other, Scalar) or is_bare(other)
            fault.source = shape if is_plain else other
            fault.in_constant = is_constant(other)

    def _lacks(self, key: str, holder: Shape, source: Any) -> None:
        self.faults.append(
            Fault("missing", holder, None, source, "this key", "nothing")
        )
        self._locate(len(self.faults) - 1, key, holder)

    def _array(self, array: Array, value: Any) -> Any:
        items = []
        if not array.prefix and is_free(array.items):
            return value
        for index in range(len(value)):
            if self._is_done:
                return MISFIT
            items.append(self._member(array, index, array.item_at(index), value))
        return tuple(items) if array.is_tuple else value if array.is_kept() else items

    def _record(self, record: Record, value: Any) -> Any:
        model = record.model and object.__new__(record.model)
        for field in record.in_order:
            if self._is_done:
                return MISFIT
            item = field.absent
            if field.key in value:
                item = self._member(record, field.key, field.shape, value)
            elif field.required:
                self._lacks(field.key, record, field)
            if field.attribute:
                setattr(model, field.attribute, item)
        if not record.model:
            self._constraints(record, value)
        others = {key: item for key, item in value.items() if key not in record.fields}
        is_open = allows_any_other_key(record)
        for key in () if is_open else others:
            for shape in reversed(record.shapes_of_key(key)):
                if not self._is_done:
                    others[key] = self._member(record, key, shape, value)
        if record.model:
            start = len(self.faults)
            self._constraints(record, value)
            for fault in self.faults[start:]:
                fault.known = record.fields
            model.extra = others
            return model
        return value if record.fields or is_open else others

    def _union(self, union: Union, value: Any) -> Any:
        self._constraints(union, value)
        dispatch = dispatch_of(union).get(json_type(value))
        if self._is_done:
            return MISFIT
        if dispatch is None:
            return self._refuse(union, value)
        if self._finds_all and isinstance(value, float) and not union.has_type(value):
            return self._refuse(union, value)  # Its only numbers are integers.
        left = narrowed(dispatch, value)
        if isinstance(left, ByTag):
            return self._wrong_tag(union, left, value)
        if len(left.variants) == 1:
            return self.read(left.variants[0], value)
        return self._try(union, left.variants, value)

    def _wrong_tag(self, union: Union, dispatch: ByTag, value: Any) -> Any:
        if dispatch.key not in value:
            self._lacks(dispatch.key, union, union)
            return MISFIT
        tags = [tag for tag, _ in dispatch.cases.values()]
        fault = Fault("value", union, value[dispatch.key], expected=spell_choice(tags))
        fault.path, fault.in_constant = (dispatch.key,), len(tags) == 1
        self.faults.append(fault)
        return MISFIT

    def _try(self, union: Union, variants: Sequence[Shape], value: Any) -> Any:
        results, misfits = [], {}
        for variant in variants:
            result, faults, _ = self._trial(variant, value)
            if faults:
                misfits[faults[0]] = variant
            else:
                results.append(result)
        if len(results) > 1 and union.exclusive:
            wanted = f"a value that fits one variant, not {len(results)}"
            self.faults.append(Fault("constraint", union, value, expected=wanted))
        elif results:
            return best(results, value)
        elif self._finds_all and not union.has_type(value):
            self._refuse(union, value)
        else:
            self._explain(misfits[closest(misfits, value)], value)
        return MISFIT

    def _constraints(self, host: Shape, value: Any) -> None:
        for constraint in host.constraints:
            if self._is_done:
                return
            if isinstance(constraint, Conditional):
                self._conditional(constraint, host, value)
            elif constraint.holds(value, self.fits):
                continue
            elif isinstance(constraint, Choice):
                self._choice(constraint, host, value)
            elif isinstance(constraint, KeyNames):
                self._key_names(constraint.shape, host, value)
            elif isinstance(constraint, Unevaluated):
                for step in constraint.uncovered(value, self.fits):
                    self._member(host, step, constraint.shape, value)
            else:
                self.faults.append(Fault("constraint", host, value, constraint))

    def _conditional(self, conditional: Conditional, host: Shape, value: Any) -> None:
        passes, start = self.fits(conditional.test, value), len(self.faults)
        branch = conditional.then if passes else conditional.otherwise
        if branch is None or self.fits(branch, value):
            return
        self._explain(branch, value)
        for fault in self.faults[start:]:
            fault.reason += conditional.because(passes)
            fault.is_demanded |= bool(keys_only_required(branch))

    def _explain(self, shape: Shape, value: Any) -> None:
        """Add the faults of a value that does not fit a shape."""
        if self._finds_all:
            self.read(shape, value)
        else:
            self.faults.append(copy(self._trial(shape, value)[1][0]))

    def _choice(self, choice: Choice, host: Shape, value: Any) -> None:
        each = [keys_only_required(shape) for shape in choice.shapes]
        if not isinstance(host, Record) or any(len(keys) != 1 for keys in each):
            only = choice.shapes[0] if len(choice.shapes) == 1 else None
            return self._explain(only or choice.union, value)
        keys = [key for (key,) in each]
        how_many = "exactly" if choice.exclusive else "at least"
        wanted = f"{how_many} one of the keys {spell_choice(keys)}"
        found = " and ".join(spell(key) for key in keys if key in value) or "none"
        self.faults.append(Fault("constraint", host, value, choice, wanted, found))

    def _key_names(self, shape: Shape, host: Shape, value: dict[str, Any]) -> None:
        for key in value:
            if self._is_done or self.fits(shape, key):
                continue
            start = len(self.faults)
            self._explain(shape, key)
            for fault in self.faults[start:]:
                fault.path, fault.is_key, fault.in_constant = (key,), True, False
