"""The texts of a capture, and which of a run's channels it gets."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from envelopegen.model.contract import Command
from envelopegen.read.captures import Capture, holds_data
from envelopegen.runtime import allows, holds_json


class Texts(NamedTuple):
    stdout: str
    stderr: str = ""
    files: Mapping[str, str] = {}

    @classmethod
    def of(cls, capture: Capture) -> Texts:
        """A free key that only looks like `files` is left alone."""
        is_whole = capture.keys.get("files") == capture.files
        return cls(capture.stdout, capture.stderr, capture.files if is_whole else {})

    def every(self) -> list[str]:
        return [self.stdout, self.stderr, *self.files.values()]

    def as_keys(self) -> dict[str, Any]:
        given = {"stderr": self.stderr, "files": self.files}
        return {"stdout": self.stdout} | {
            k: value for k, value in given.items() if value
        }


def worth_saving(
    command: Command | None,
    exit: int | None,
    stdout: bytes,
    stderr: bytes,
    files: Mapping[str, bytes],
) -> Texts:
    """Stderr and files are saved where the contract describes them or, with none, where
    they hold JSON. Any other stderr is a log, and the likeliest place for a leak."""
    texts = {name: _text(content) for name, content in files.items()}
    if command is None:
        # An empty file shows how a failed run leaves it.
        texts = {n: text for n, text in texts.items() if not text or holds_data(text)}
        is_saved = holds_data(_text(stderr))
    else:
        part = command.part("stderr")
        is_saved = part is not None
        if part and part in command.fallbacks:
            may_apply = exit != 0 or any(allows(o.exit, 0) for o in part.outcomes)
            is_saved = may_apply and holds_json(stderr)
    return Texts(_text(stdout), _text(stderr) if is_saved else "", texts)


def earlier_keys_that_go(old: Capture, command: Command | None) -> set[str]:
    """Of `stderr` and `files`, those that an earlier run left, and no one added by hand."""
    if command:
        is_ours = command.part("stderr"), command.part("file")
        return {
            key for key, part in zip(("stderr", "files"), is_ours, strict=True) if part
        }
    texts = {"stderr": [old.stderr], "files": list(old.files.values())}
    return {key for key, some in texts.items() if any(map(holds_data, some))}


def _text(content: bytes) -> str:
    return content.decode(errors="surrogateescape")
