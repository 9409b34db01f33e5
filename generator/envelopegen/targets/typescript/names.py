"""How TypeScript spells the names of types, and what a command's modules export."""

from __future__ import annotations

from typing import NamedTuple

from envelopegen.contract.model.contract import Command, Contract
from envelopegen.targets.plan.names import NamingRules
from envelopegen.targets.python.names import package_name
from envelopegen.text.words import pascal

RESERVED_TYPES = frozenset(
    ["Array", "AsyncGenerator", "Object", "Set", "Uint8Array"]
    + ["AnyFile", "AnyOutcome", "AnyRun", "AnyStderr", "AnyStdout", "Big"]
    + ["ChunkSource", "Concatenated", "ContractError", "DocumentReader", "Fault"]
    + ["JsonObject", "Lines", "ParseOptions", "ProseLine", "RawRun", "StreamOptions"]
    + ["StreamReader", "LinearPattern", "Truncated", "WithBigints", "WithProse"]
    + ["Misfit", "ToleranceOptions"]
)
"""The names that a generated module uses itself."""


def type_name(name: str) -> str:
    joined = pascal(name)
    return f"{joined}_" if joined in RESERVED_TYPES else joined


def _is_type_name(name: str) -> bool:
    is_plain = name[:1].isupper() and name.isidentifier() and name.isascii()
    return is_plain and name not in RESERVED_TYPES


TYPESCRIPT = NamingRules(type_name, lambda s: s.about.python_name, _is_type_name)
"""Python's rules with other reserved words. So a type loses its name in both languages or
in neither, `diff` reports that once, and `x-python-name` keeps both names."""


class Exports(NamedTuple):
    """Where a consumer finds a command."""

    package: str
    module: str
    """The file of its types and `parse`."""
    runner: str
    """The file of `run` and `follow`. Empty if the package has no runners."""
    namespace: str
    """What `index.js` exports the module as."""
    streams: dict[str, str]
    """The function that streams each channel. With any, the runner has `follow`."""


def exports_of(contract: Contract, command: Command) -> Exports:
    streams: dict[str, str] = {
        channel.name: f"stream{channel.name.title()}" if channel.is_aside else "stream"
        for channel in command.read_channels
        if channel.is_stream
    }
    slug = command.slug
    runner = f"{slug}.node.js" if contract.has_runners else ""
    return Exports(package_name(contract), f"{slug}.js", runner, slug, streams)
