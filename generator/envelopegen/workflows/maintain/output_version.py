"""Keeps the `version_key` of a contract at the version that the tool prints."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from envelopegen.contract.model.contract import top_level_fields
from envelopegen.contract.model.facts import is_constant
from envelopegen.contract.model.shapes import Shape
from envelopegen.diff.version_key import has_risen
from envelopegen.findings import Finding
from envelopegen.learn.infer.input_files import RunFile
from envelopegen.learn.infer.seen_values import SeenValues
from envelopegen.learn.unsaved_contract import Edits, UnsavedContract
from envelopegen.learn.written_shapes import keywords_at
from envelopegen.learn.yaml_editor import Editor
from envelopegen.runtime import spell, spell_choice
from envelopegen.runtime.readers import is_version


def follow_version(
    unsaved: UnsavedContract, runs: Sequence[RunFile], findings: list[Finding]
) -> None:
    """A version that has fallen is not followed: the program is likely an old one."""
    contract, key = unsaved.contract, unsaved.contract.version_key
    if key is None:
        return
    seen, edits = SeenValues(contract, runs), Edits(unsaved, findings)
    printed: dict[Shape, list[Any]] = defaultdict(list)
    for field in top_level_fields(contract.outcomes, key):
        printed[field.shape] += filter(is_version, seen.at_place[field.place])
    risen = {}
    for shape, values in printed.items():
        versions = list(dict.fromkeys(values))
        if not is_constant(shape) or "const" not in keywords_at(shape.place):
            continue
        new = [version for version in versions if version not in shape.values]
        if not (new and all(has_risen(shape.values, [version]) for version in new)):
            continue
        news = f"{spell(key)} is now {spell_choice(versions)}."
        at = shape.place.at("const")
        if len(versions) == 1:
            edits.edit(at, Editor.replace, new[0], "changed-version", news)
            risen[shape] = new[0]
        else:  # A capture that was not rerun has the old version.
            written = {
                k: v for k, v in keywords_at(shape.place).items() if k != "const"
            }
            both = {"enum": versions} | written
            edits.edit(shape.place, Editor.replace, both, "changed-version", news)
    for outcome in contract.outcomes:
        for field in top_level_fields([outcome], key):
            if outcome.shape and field.shape in risen:
                for example in outcome.shape.about.examples:
                    at = example.place.at(key)
                    edits.edit(at, Editor.replace, risen[field.shape])
    edits.apply()
