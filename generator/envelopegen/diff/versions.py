"""Whether a step from one version to another lets a break through."""

from __future__ import annotations

import re
from typing import NamedTuple

from packaging.version import Version

from envelopegen.runtime import spell

_CALENDAR = re.compile(
    r"""
    v? (\d+!)?
    ( (19[7-9]\d | 20\d\d) ([01]\d (\d\d)*)? (?!\d)  # 2026.11, 2026-12-01, 20261201
    | \d\d \. 0[1-9] (?!\d)                          # 26.04: only a month is padded
    )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_DASHED_DATE = re.compile(r"v?\d{4}(?:-\d\d?){1,2}(?!\w)", re.IGNORECASE)
_LABELLED = re.compile(r"(v?\d+(?:\.\d+)*)-([\w.-]+)", re.ASCII | re.IGNORECASE)


class _Version(NamedTuple):
    number: Version
    """As PEP 440 reads it. Where that differs from SemVer, it lacks the label."""
    label: str
    """What marks a pre-release, such as "rc.1". Empty for any other version."""
    is_semver: bool = False

    @property
    def base(self) -> Version:
        return Version(self.number.base_version)

    @property
    def may_still_break(self) -> bool:
        """Whether it is a pre-release of the first version of a series, such as 2.0.0."""
        later_parts = self.number.release[2 if self.number.major == 0 else 1 :]
        return bool(self.label) and not any(later_parts)

    @property
    def series(self) -> tuple[int, int, int]:
        """Versions of one series promise not to break each other's readers."""
        number = self.number
        return number.epoch, number.major, number.minor if number.major == 0 else 0


def allows_breaks(old: str | None, new: str | None) -> bool:
    before, after = _read(old), _read(new)
    if before is None or after is None or _is_calendar(new):
        return False
    if _is_calendar(old):  # PEP 440's way to leave the calendar is a new epoch
        return after.number.epoch > before.number.epoch
    if before.may_still_break and after.base == before.base:
        return _precedes(before, after)
    return after.series > before.series


def fell(old: str | None, new: str | None) -> bool:
    before, after = _read(old), _read(new)
    return before is not None and after is not None and after.series < before.series


def called_for(old: str, *, breaks: bool) -> str | None:
    """The lowest version for some changes. None if the number promises nothing."""
    before = _read(old)
    if before is None or _is_calendar(old):
        return None
    if before.may_still_break or (before.label and not breaks):
        return before.number.base_version
    parts = list(before.number.release)
    # Under 1.0, each part has the job of the one before it.
    index = 0 if breaks else 1
    if parts[0] == 0 and len(parts) > 1:
        index += 1
    parts += [0] * (index + 1 - len(parts))
    raised = [*parts[:index], parts[index] + 1, *(0 for _ in parts[index + 1 :])]
    epoch = f"{before.number.epoch}!" if before.number.epoch else ""
    return epoch + ".".join(map(str, raised))


def is_later(old: str, new: str) -> bool:
    """A version that cannot be read need only differ."""
    before, after = _read(old), _read(new)
    if before is None or after is None:
        return old != new
    return _precedes(before, after)


def is_same(one: str, other: str) -> bool:
    """Such as 1.4 and v1.4.0."""
    return not (is_later(one, other) or is_later(other, one))


def is_version(text: str) -> bool:
    return _read(text) is not None


def is_enough(old: str, new: str, *, breaks: bool) -> bool:
    """Whether a later version says enough of some changes."""
    lowest, after = _read(called_for(old, breaks=breaks)), _read(new)
    if lowest is None or _is_calendar(new):
        return True
    if breaks:
        return allows_breaks(old, new)
    return after is not None and after.base >= lowest.number


def advice(old: str, new: str) -> str:
    """How to let a break through, as a sentence."""
    if _is_calendar(old) or _is_calendar(new):
        return "A calendar version lets no break through, so add a waiver."
    before = _read(old)
    if before is None or _read(new) is None:
        unreadable = spell(new if before else old)
        return f"{unreadable} cannot be read as a version, so add a waiver."
    number = before.number
    epoch = f"{number.epoch}!" if number.epoch else ""
    if before.may_still_break:
        step = f"the version to a later pre-release of {number.base_version}"
    elif number.major == 0 and len(number.release) > 1:
        step = f"the minor version to {epoch}0.{number.minor + 1}"
    else:
        step = f"the major version to {epoch}{number.major + 1}"
    return f"Raise {step}, or add a waiver."


def _is_calendar(text: str | None) -> bool:
    return text is not None and _CALENDAR.match(text.strip()) is not None


def _read(text: str | None) -> _Version | None:
    if text is None:
        return None
    text = text.strip().partition("+")[0]  # build metadata has no order
    if _is_calendar(text) and (date := _DASHED_DATE.match(text)):
        text = date[0].replace("-", ".") + text[date.end() :]
    number, labelled = _pep_440(text), _LABELLED.fullmatch(text)
    is_early = number is not None and number < Version(number.base_version)
    # 2.0.0-1 comes before 2.0.0 in SemVer, and after it in PEP 440. Python's tools
    # write that as 2.0.0.post1, so three numbers and a hyphen are taken for SemVer.
    is_semver = labelled is not None and labelled[1].count(".") == 2
    if labelled and (is_semver or number is None):
        number = number if is_early else _pep_440(labelled[1])
        return _Version(number, labelled[2], is_semver) if number else None
    if number is None:
        return None
    label = str(number).removeprefix(number.base_version).lstrip(".")
    return _Version(number, label if is_early else "")


def _pep_440(text: str) -> Version | None:
    try:
        return Version(text)
    except ValueError:
        return None


def _precedes(first: _Version, second: _Version) -> bool:
    if first.base != second.base:
        return first.base < second.base
    if not (first.label and second.label):
        return bool(first.label) or (not second.label and first.number < second.number)
    are_pep_440 = first.number.is_prerelease and second.number.is_prerelease
    if are_pep_440 and not (first.is_semver and second.is_semver):
        return first.number < second.number
    return _precedence(first.label) < _precedence(second.label)


def _precedence(label: str) -> list[tuple[bool, int, str]]:
    """SemVer's order: part by part, with numbers by value and before any word."""
    return [
        (False, len(part), part) if part.isdigit() else (True, 0, part)
        for part in label.split(".")
    ]
