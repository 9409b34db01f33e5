"""Which variant of a reader's union each variant of a writer's continues, if any.

The surest evidence is used first, and a record or array is continued by only one variant
for each of its tags.
So a new variant is never taken for an edit of a variant that is still there.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence

from envelopegen.contract.fitting.relations import TagIndex
from envelopegen.contract.model.facts import types_of
from envelopegen.contract.model.shapes import Array, Constants, Record, Shape
from envelopegen.runtime import identity, spell
from envelopegen.runtime.dispatch import fixed_values

Counterparts = dict[Shape, list[Shape]]
_COMPARED = 200
"""How many variants one is compared with, when neither its tag nor its name is known."""


class Pairing:
    def __init__(
        self,
        variants: Sequence[Shape],
        reader: TagIndex,
        model: Mapping[object, Hashable],
    ) -> None:
        """`model` gives one object for all the shapes that accept the same values."""
        self.continued: Counterparts = {}
        """For a writer's variant, one of the reader's, or one for each of its tags."""
        self.with_pieces = self.continued
        """Like `continued`, with each piece of a split variant paired too."""
        if len(variants) == len(reader.shapes) == 1:
            if types_of(variants[0]) & types_of(reader.shapes[0]):
                self.continued[variants[0]] = [reader.shapes[0]]
            return
        self._variants, self._reader = variants, reader
        self._tag = reader.key or TagIndex(variants).key
        self._claimed: set[tuple[Shape, Hashable]] = set()

        def content(shape: Shape) -> Hashable:
            return model.get(shape, shape)

        self._pair_by(lambda s: (content(s), _definition(s) or s.place.steps, s.names))
        self._pair_by(lambda s: (content(s), _definition(s) or s.names[:1]))
        self._pair_by(content)
        self._pair_by_tags()
        self._pair_by(_definition)
        self._pair_by(lambda s: s.names[:1] if s.defined else None)
        recognised = {
            counterpart for some in self.continued.values() for counterpart in some
        }
        self._pair_by(_keys)
        self._pair_by_likeness()
        # Readers cannot tell a second copy of a variant from the first.
        copies = {content(shape): shape for shape in reversed(reader.shapes)}
        for variant in self._unpaired():
            if content(variant) in copies:
                self.continued[variant] = [copies[content(variant)]]
        paired = self._pieces(recognised) | self.continued
        self.with_pieces = {v: paired[v] for v in variants if v in paired}

    def _unpaired(self) -> list[Shape]:
        return [variant for variant in self._variants if variant not in self.continued]

    def _tags(self, shape: Shape) -> set[Hashable]:
        values = None if self._tag is None else fixed_values(shape, self._tag)
        return set(map(identity, values or ()))

    def _claims(
        self, variant: Shape, counterpart: Shape
    ) -> set[tuple[Shape, Hashable]]:
        """The tags of a counterpart that this variant shares, and no other has taken."""
        if not types_of(variant) & types_of(counterpart):
            return set()
        own, theirs = self._tags(variant), self._tags(counterpart)
        common = own & theirs if own and theirs else theirs or {None}
        return {(counterpart, tag) for tag in common} - self._claimed

    def _pair(self, variant: Shape, counterpart: Shape) -> None:
        self.continued.setdefault(variant, []).append(counterpart)
        if isinstance(counterpart, Record | Array):
            self._claimed |= self._claims(variant, counterpart)

    def _pair_by(self, mark: Callable[[Shape], Hashable]) -> None:
        """Pair the variants that have the same mark. An empty mark says nothing."""
        if not (unpaired := self._unpaired()):
            return
        marked: dict[Hashable, list[Shape]] = {}
        for counterpart in self._reader.shapes:
            if key := mark(counterpart):
                marked.setdefault(key, []).append(counterpart)
        for variant in unpaired:
            counterparts = marked.get(mark(variant), [])
            if len(counterparts) > _COMPARED:
                counterparts = [
                    p for p in self._reader.meeting(variant) if p in counterparts
                ]
            for counterpart in counterparts:
                if self._claims(variant, counterpart):
                    self._pair(variant, counterpart)
                    break

    def _pair_by_tags(self) -> None:
        """A variant with several tags may have been merged from several variants."""
        for variant in self._unpaired():
            if len(self._tags(variant)) > 1:
                rivals = self._reader.meeting(variant)
                merged = [
                    r for r in rivals if self._tags(r) and self._claims(variant, r)
                ]
                if len(set().union(*map(self._tags, merged))) >= len(merged) > 1:
                    for counterpart in merged:
                        self._pair(variant, counterpart)

    def _pair_by_likeness(self) -> None:
        if not (unpaired := self._unpaired()):
            return
        open_counterparts = [p for p in self._reader.shapes if self._claims(p, p)]
        traits = {shape: _traits(shape) for shape in (*unpaired, *open_counterparts)}
        candidates = []
        for variant in unpaired:
            is_tagged = self._tags(variant)
            rivals = self._reader.meeting(variant) if is_tagged else open_counterparts
            for rival in rivals[:_COMPARED]:
                if rival in traits and self._may_continue(variant, rival):
                    likeness = (
                        bool(self._tags(variant) & self._tags(rival)),
                        _overlap(traits[variant], traits[rival]),
                        variant.place.steps == rival.place.steps,
                    )
                    candidates.append((likeness, variant, rival))
        candidates.sort(key=lambda candidate: candidate[0], reverse=True)
        for _, variant, rival in candidates:
            if variant not in self.continued and self._claims(variant, rival):
                self._pair(variant, rival)

    def _may_continue(self, variant: Shape, counterpart: Shape) -> bool:
        """A renamed record among several is recognised only if most of its keys stay."""
        if self._tags(variant) & self._tags(counterpart):
            return True
        if not all(shape.defined and _keys(shape) for shape in (variant, counterpart)):
            return True
        if _is_only_record(self._variants) and _is_only_record(self._reader.shapes):
            return True
        return _overlap(_keys(variant), _keys(counterpart)) > 0.5

    def _pieces(self, recognised: set[Shape]) -> Counterparts:
        """For each variant still unpaired, an old variant that it may have been split from."""
        pieces: Counterparts = {}
        wholes = [s for s in self._reader.shapes if s not in recognised][:_COMPARED]
        for variant in self._unpaired():
            possible = [whole for whole in wholes if self._may_be_piece(variant, whole)]
            if possible:
                own = _traits(variant)
                pieces[variant] = [
                    max(possible, key=lambda w: _overlap(own, _traits(w)))
                ]
        return pieces

    def _may_be_piece(self, variant: Shape, whole: Shape) -> bool:
        own, theirs = self._tags(variant), self._tags(whole)
        has_another_tag = own and theirs and own.isdisjoint(theirs)
        if has_another_tag or types_of(variant).isdisjoint(types_of(whole)):
            return False
        if not (isinstance(whole, Record) and isinstance(variant, Record)):
            return True
        required = {key for key, field in whole.fields.items() if field.required}
        shares_a_key = not whole.fields or bool(_keys(variant) & _keys(whole))
        return shares_a_key and required <= _keys(variant)


def _definition(shape: Shape) -> Hashable:
    """Its key in `$defs`, which stays when a title is added."""
    return shape.place.steps[-1:] if shape.defined else ()


def _keys(shape: Shape) -> frozenset[str]:
    return frozenset(shape.fields if isinstance(shape, Record) else ())


def _is_only_record(shapes: Iterable[Shape]) -> bool:
    return sum(isinstance(shape, Record) for shape in shapes) == 1


def _traits(shape: Shape, depth: int = 2) -> frozenset[object]:
    traits: set[object] = {type(shape), *types_of(shape)}
    traits |= {type(constraint) for constraint in shape.constraints}
    if isinstance(shape, Record):
        for key, field in shape.fields.items():
            kinds = types_of(field.shape)
            traits |= {("key", key), (key, field.required), (key, kinds)}
    elif isinstance(shape, Array) and depth:
        traits |= {("item", trait) for trait in _traits(shape.items, depth - 1)}
    elif isinstance(shape, Constants):
        traits |= {("value", spell(value)) for value in shape.values}
    return frozenset(traits)


def _overlap(one: frozenset[object], other: frozenset[object]) -> float:
    return len(one & other) / len(one | other)
