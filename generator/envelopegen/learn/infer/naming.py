"""Names a command's outcomes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from envelopegen.learn.infer.kinds import marks
from envelopegen.learn.infer.layouts import Layout
from envelopegen.learn.infer.objects import families
from envelopegen.learn.infer.outcomes import Sketch
from envelopegen.text.words import settle, snake


def name_outcomes(
    sketches: Sequence[Sketch], layout: Layout, taken: Iterable[str] = ()
) -> None:
    """An outcome is named after its tag, how it ends, or a key that it alone has."""
    peers: dict[str, list[Sketch]] = {}
    for sketch in sketches:
        peers.setdefault(_plain_name(sketch, layout), []).append(sketch)
    candidates = {}
    for plain, some in peers.items():
        records = {sketch: sketch.kind for sketch in some if sketch.kind}
        words = dict(zip(records, marks(list(records.values())), strict=True))
        for sketch in some:
            word = snake(words.get(sketch, "")) if sketch.kind else _json_type(sketch)
            alone = len(records if sketch.kind else some) == 1
            candidates[sketch] = _candidates(sketch, plain, word, alone=alone)
    reserved = {*taken, "unknown", f"unknown_{layout.channel}"}
    for sketch, name in settle(candidates, reserved).items():
        sketch.name = name


def _json_type(sketch: Sketch) -> str:
    return (
        min(families(sketch.values), default="null") if sketch.prints == "json" else ""
    )


def _candidates(sketch: Sketch, plain: str, word: str, *, alone: bool) -> Iterator[str]:
    tagged = sketch.kind and sketch.kind.tags
    if word and (tagged or not (alone or plain == "failure")):
        yield f"{word}_failure" if sketch.twin and sketch.fails else word
    if alone or plain != "failure" or word in ("", "error"):
        yield plain
    if alone and plain == "failure":
        yield "failed"
    if word:
        yield f"{word}_{plain}"
    yield f"other_{plain}"


def _plain_name(sketch: Sketch, layout: Layout) -> str:
    is_aside = layout.role == "aside"
    if sketch.prints == "empty":
        names_its_channel = is_aside or layout.channel == "file"
        return f"no_{layout.channel}" if names_its_channel else "no_output"
    if sketch.prints == "text":
        return f"{layout.channel}_text" if is_aside else "text"
    if layout.is_stream or is_aside:
        return f"{layout.channel}_entry" if is_aside else "entry"
    if sketch.fails:
        return "failure"
    if sketch.exit == "nonzero":
        return f"exit_{min(code or 0 for code in sketch.exits)}"
    return "success" if sketch.exits == {0} or sketch.verdict else "report"
