"""The code that every generated package carries, copied as it stands.

It uses only the standard library of Python 3.10. The generator imports it too, so that
`verify` and the models cannot disagree on framing, equality or the wording of an error.
"""

from ._errors import FAULTS, ContractError, Truncated, located, mismatch, not_among
from ._json import (
    ABSENT,
    Absent,
    NonArray,
    NonObject,
    Records,
    dumps,
    plain,
    with_extra,
)
from ._numbers import as_written
from ._outcomes import Document, Outcome
from ._streams import ExitCode, Stream
from ._values import (
    Reader,
    among,
    anything,
    by_pattern,
    by_position,
    demand_some,
    each,
    each_key,
    each_outside,
    each_value,
    forbidden,
    given,
    integer,
    is_multiple,
    lacking,
    new,
    string,
    strings,
    unique,
    unknown,
)
from ._variants import any_of, fits, one_of, remembered, wrong_tag

__all__ = [
    "ABSENT",
    "FAULTS",
    "Absent",
    "ContractError",
    "Document",
    "ExitCode",
    "NonArray",
    "NonObject",
    "Outcome",
    "Reader",
    "Records",
    "Stream",
    "Truncated",
    "among",
    "any_of",
    "anything",
    "as_written",
    "by_pattern",
    "by_position",
    "demand_some",
    "dumps",
    "each",
    "each_key",
    "each_outside",
    "each_value",
    "fits",
    "forbidden",
    "given",
    "integer",
    "is_multiple",
    "lacking",
    "located",
    "mismatch",
    "new",
    "not_among",
    "one_of",
    "plain",
    "remembered",
    "string",
    "strings",
    "unique",
    "unknown",
    "with_extra",
    "wrong_tag",
]
