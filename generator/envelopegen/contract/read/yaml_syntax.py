"""YAML 1.2 text as parser events, or a finding that says what to mend.

`yaml_scanner` decides what a text means. libyaml is many times faster but reads YAML
1.1, so its result is taken only where the two versions agree.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import yaml

from envelopegen.contract.read import yaml_scanner
from envelopegen.findings import Finding, InputError, spot

T = TypeVar("T")

# Where libyaml may see an indicator that `yaml_scanner` does not, or read it otherwise.
# Each branch starts with a fixed character, which lets `re` skip to it.
_DOUBTFUL = re.compile(
    r"""
      \?(?<![^\s\[{,]\?)                          # a word that starts with ?
    | :(?<![^\s\[{,]:)(?=\S)                      # or with :
    | &[\w-]+(?=[?:%@`]) | \*[\w-]+(?=[?:%@`])    # an anchor's name that goes on
    | ,\#(?=\S) | \[\#(?=\S) | \{\#(?=\S)         # a comment with no space around its #
    | \|[-+0-9]*\# | >[-+0-9]*\#
    | !(?<![^\s\[{,:]!) | %(?<![^\r\n]%)          # a tag or a directive
    """,
    re.VERBOSE,
)
_NO_BREAK_SPACE = re.compile("(?:^ *-?|:)\xa0")
_INDENTING_TAB = re.compile(r"[ ?:-]*\t")

# By a phrase of PyYAML's error. `{line}` is where the construct at fault starts.
_CAUSES = {
    "mapping values are not allowed": (
        "no key can end here. Quote text that holds a colon, or mend the indentation"
    ),
    "are not allowed here": (
        'no "- " or "? " can stand here. Quote the text, or start a new line'
    ),
    "cannot start any token": "text cannot start with this character. Quote it",
    "double-quoted scalar": (
        "this backslash starts no escape. Double it, or use single quotes"
    ),
    "a quoted scalar": "the quote that opens on line {line} is never closed. Close it",
    "a simple key": (
        'line {line} has no key. Put ": " after its key, or indent it if it continues '
        "a text"
    ),
    "a block scalar": (
        '"|" and ">" start a block of text on the next line. To start a text with '
        "either, quote it"
    ),
    "a flow node": (
        "a value is missing in brackets. Remove the extra comma, close the bracket, or "
        "quote the text"
    ),
    "a flow": (
        "the bracket that opens on line {line} needs a comma or its end here. Add "
        "that, or quote text that holds punctuation"
    ),
    "a block": (
        "this does not continue the block that starts on line {line}. Mend the "
        "indentation, or put the whole text in quotes"
    ),
    "an anchor": 'text that starts with "&" is an anchor. Quote it',
    "an alias": 'text that starts with "*" is an alias. Quote it',
    "<document start>": (
        "the document has ended before this. Mend the indentation, or put the whole "
        "text in quotes"
    ),
    "incompatible YAML": "%YAML names another version than 1.2. Remove the line",
    "directive": 'a line that starts with "%" is a directive. Remove it, or quote it',
    " tag": 'text that starts with "!" is a tag. Quote it',
}


def parse(text: str, path: Path, build: Callable[[Iterator[Any]], T]) -> T:
    """What `build` makes of the events. It may be called twice."""
    needs_1_2 = not text.isascii() and yaml_scanner.ORDINARY_IN_1_2.search(text)
    if yaml.__with_libyaml__ and not needs_1_2:
        with suppress(yaml.YAMLError, UnicodeError, InputError):
            return build(_libyaml_events(text))
    try:
        return build(yaml_scanner.events(text))
    except yaml.MarkedYAMLError as error:
        raise InputError(_explain(error, text, path)) from None


def _libyaml_events(text: str) -> Iterator[Any]:
    events = iter(yaml.CBaseLoader(text).get_event, None)
    doubtful = [match.start() for match in _DOUBTFUL.finditer(text)]
    return _checked(events, doubtful) if doubtful else events


def _checked(events: Iterator[Any], doubtful: list[int]) -> Iterator[Any]:
    """Pass the events on. Fail unless each doubtful index is inside a scalar's text."""
    doubtful.reverse()
    for event in events:
        while doubtful and doubtful[-1] < event.end_mark.index:
            is_text = type(event) is yaml.ScalarEvent and not (
                event.tag or event.anchor
            )
            if not is_text or doubtful.pop() <= event.start_mark.index:
                raise yaml.YAMLError("YAML 1.1 and 1.2 may differ here")
        yield event


def _explain(error: Any, text: str, path: Path) -> Finding:
    mark = error.problem_mark
    start = error.context_mark or mark
    said = f"{error.context}: {error.problem}"
    if "a simple key" in said or "end of stream" in said or "<stream end>" in said:
        mark = start
    lines = re.split(r"\r\n?|\n", text)[max(mark.line - 1, 0) : mark.line + 1]
    if isinstance(error, yaml_scanner.Refusal):
        cause = error.problem
    elif "not allowed here" in said and _INDENTING_TAB.match(lines[-1]):
        cause = "it cannot be indented with tabs. Use spaces"
    elif any(map(_NO_BREAK_SPACE.search, lines)):
        cause = "a no-break space stands here or on the line above. Use a plain space"
    else:
        known = (cause for phrase, cause in _CAUSES.items() if phrase in said)
        cause = next(known, error.problem).replace("{line}", str(start.line + 1))
    place = spot(path, mark.line + 1, mark.column + 1)
    return Finding("syntax", f"This is not valid YAML: {cause}.", place)
