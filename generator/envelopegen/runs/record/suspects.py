"""Says which parts of a long output scrubbing could change, so that it can skip the rest."""

from __future__ import annotations

from collections.abc import Callable

from envelopegen.runs.record.machine import Folders, Names
from envelopegen.text.masking import places
from envelopegen.text.masking.parts import Suspects
from envelopegen.text.masking.secrets import Secrets


def suspects_in(
    text: str,
    secrets: Secrets,
    folders: Folders,
    names: Names,
    is_changed: Callable[[str], bool],
) -> list[tuple[int, int]]:
    """The parts that may be private, or may label a secret. `is_changed` scrubs one word."""

    def may_change(some: str) -> bool:
        return (
            folders.may_be_in(some)
            or any(name in some for name in names.all)
            or "%40" in some
            or secrets.may_be_in(some)
            or places.may_hold_label(some)
        )

    def changes_alone(word: str) -> bool:
        is_private = word in names.all or secrets.has_part_in(word)
        return is_private or places.is_label(word) or is_changed(word)

    return list(Suspects(may_change, changes_alone).in_text(text))
