"""The escapes in the quoted strings of a .po file, which are those of C."""

from __future__ import annotations

import re
from collections.abc import Iterable

_ESCAPE = re.compile(rb"\\(?:([0-7]{1,3})|x([0-9A-Fa-f]+)|(.))")
_NAMED = dict(zip(b'\\"ntrabfv', b'\\"\n\t\r\a\b\f\v', strict=True))


def unquoted(strings: Iterable[str]) -> str:
    """Join quoted strings into their text, or raise a `ValueError` that says why not.

    An octal or hexadecimal escape is one byte, and a line may end inside a character.
    """
    parts = [string[1:-1] for string in strings]
    text = "".join(parts)
    if "\\" not in text:
        return text
    try:
        return b"".join(_ESCAPE.sub(_byte, part.encode()) for part in parts).decode()
    except UnicodeDecodeError:
        raise ValueError(
            'the escapes in this entry are not UTF-8. Run "msgconv --to-code=UTF-8".'
        ) from None


def _byte(escape: re.Match[bytes]) -> bytes:
    octal, hexadecimal, letter = escape.groups()
    if letter:
        # A backslash that starts no escape stays, as in Markdown's \*.
        return bytes([_NAMED[letter[0]]]) if letter[0] in _NAMED else escape[0]
    value = int(octal, 8) if octal else int(hexadecimal, 16)
    if not 0 < value < 256:
        raise ValueError(
            f"the escape {escape[0].decode()} in this entry is not a byte of text. "
            "Write the character itself, or \\\\ for a backslash."
        )
    return bytes([value])
