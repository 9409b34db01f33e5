"""Adds to a draft the ways to end that a few runs do not rule out.

Each is an outcome of its own, so that a failure is never read as a success.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from envelopegen.contract.model.contract import Prints
from envelopegen.learn.infer.channels import Layout
from envelopegen.learn.infer.outcomes import OutcomeSketch, complains


def with_unseen_endings(
    sketches: Sequence[OutcomeSketch], layout: Layout, shared: Sequence[OutcomeSketch]
) -> list[OutcomeSketch]:
    """The sketches of a command's own channel, in order, with the new ones among them."""
    endings = [
        sketch
        for sketch in (*sketches, *shared)
        if sketch.prints == "json" and (sketch.final or not layout.is_stream)
    ]
    found = []
    for sketch in sketches:
        found.append(sketch)
        if sketch in endings and _may_end_the_other_way(sketch, endings):
            found.append(_add_twin(sketch))
    # Where no outcome has JSON at a failure, readers would take half of it for a text.
    may_be_text = layout.channel != "file" and any(
        sketch.prints == "json" and isinstance(sketch.exit, str)
        for sketch in (*found, *shared)
        if sketch.final or not any(other.final for other in sketches)
    )
    unseen: list[Prints] = ["empty", "text"] if may_be_text else ["empty"]
    for prints in unseen:
        if not any(sketch.prints == prints and sketch.fails for sketch in sketches):
            found.append(OutcomeSketch([], {1}, prints=prints))
    return found


def _may_end_the_other_way(
    sketch: OutcomeSketch, endings: Sequence[OutcomeSketch]
) -> bool:
    """Whether a result may also be how the command fails, or a failure how it succeeds."""
    if sketch.only_seen_exits or any(other.fails != sketch.fails for other in endings):
        return False
    if sketch.success_flag:
        return not (sketch.fails and complains(sketch))
    return all(other.exit == (0,) for other in endings)


def _add_twin(seen: OutcomeSketch) -> OutcomeSketch:
    """A failure allows any status, so that a run without one is not ambiguous."""
    seen.twin = replace(
        seen,
        exits={0 if seen.fails else None},
        success_flag={key: not flag for key, flag in seen.success_flag.items()},
        twin=seen,
        is_unseen=True,
    )
    return seen.twin
