"""The code that generated packages carry, copied as it stands.

It uses only the standard library of Python 3.10. The generator imports it too, so that
`verify` and the models cannot disagree on framing, equality or the wording of an error.
The names here are what every command needs. A module with no underscore is loaded, and is
copied, only where it is used.
"""

from ._documents import Document
from ._errors import (
    CannotStart,
    ChannelName,
    ContractError,
    TimedOut,
    TooDeep,
    Truncated,
    describe,
    either,
    fits,
    raising_at_caller,
    spell,
    spell_choice,
    spell_path,
)
from ._exits import Exit, allows, overlap, spell_exit, was_killed
from ._json import (
    ABSENT,
    Absent,
    NonArray,
    NonObject,
    Records,
    as_text,
    converted,
    dumps,
    identity,
    is_blank,
    loads,
    plain,
    scan,
)
from ._numbers import (
    EXACT_INTEGERS,
    RoundedFraction,
    as_written,
    is_multiple,
    read_decimal,
)
from ._outcomes import Outcome
from ._prose import ProseLine, holds_json, without_terminal_codes
from ._runs import (
    Content,
    ExitCode,
    Files,
    OutputFile,
    Process,
    Run,
    Stderr,
    arguments,
    file_state,
)
from ._tools import Tool
from .models import Check, Collection, Model, Value

__all__ = [
    "ABSENT",
    "EXACT_INTEGERS",
    "Absent",
    "CannotStart",
    "ChannelName",
    "Check",
    "Collection",
    "Content",
    "ContractError",
    "Document",
    "Exit",
    "ExitCode",
    "Files",
    "Model",
    "NonArray",
    "NonObject",
    "Outcome",
    "OutputFile",
    "Process",
    "ProseLine",
    "Records",
    "RoundedFraction",
    "Run",
    "Stderr",
    "TimedOut",
    "TooDeep",
    "Tool",
    "Truncated",
    "Value",
    "allows",
    "arguments",
    "as_text",
    "as_written",
    "converted",
    "describe",
    "dumps",
    "either",
    "file_state",
    "fits",
    "holds_json",
    "identity",
    "is_blank",
    "is_multiple",
    "loads",
    "overlap",
    "plain",
    "raising_at_caller",
    "read_decimal",
    "scan",
    "spell",
    "spell_choice",
    "spell_exit",
    "spell_path",
    "was_killed",
    "without_terminal_codes",
]
