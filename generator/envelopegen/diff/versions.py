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
_SEMVER = re.compile(r"(v?\d+(?:\.\d+)*)-([\w.-]+)(?:\+[\w.-]+)?", re.ASCII)


class _Version(NamedTuple):
    number: Version
    """Without the label, if that is a pre-release which PEP 440 cannot spell."""
    label: str
    """What follows the hyphen of a pre-release: "rc.1"."""
    is_pre_release: bool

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
    return after.series > before.series or _follows_pre_release(before, after)


def fell(old: str | None, new: str | None) -> bool:
    before, after = _read(old), _read(new)
    return before is not None and after is not None and after.series < before.series


def called_for(old: str, *, breaks: bool) -> str | None:
    """The lowest version for some changes. None if the number promises nothing."""
    before = _read(old)
    if before is None or _is_calendar(old):
        return None
    if before.is_pre_release:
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
    return after.number > before.number or _follows_pre_release(before, after)


def is_enough(old: str, new: str, *, breaks: bool) -> bool:
    """Whether a later version says enough of some changes."""
    lowest, after = _read(called_for(old, breaks=breaks)), _read(new)
    if lowest is None or _is_calendar(new):
        return True
    if breaks:
        return allows_breaks(old, new)
    return after is not None and Version(after.number.base_version) >= lowest.number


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
    if before.is_pre_release:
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
    semver = _SEMVER.fullmatch(text.strip())
    label = semver[2] if semver else ""
    if number := _pep_440(text.partition("+")[0]):  # build metadata has no order
        return _Version(number, label, number.is_prerelease)
    if semver and (number := _pep_440(semver[1])):
        return _Version(number, label, True)
    return None


def _pep_440(text: str) -> Version | None:
    try:
        return Version(text)
    except ValueError:
        return None


def _follows_pre_release(before: _Version, after: _Version) -> bool:
    """Whether a pre-release gave way to a later pre-release, or to its own release."""
    releases = {Version(version.number.base_version) for version in (before, after)}
    if not before.is_pre_release or len(releases) > 1:
        return False
    if not after.is_pre_release:
        return True
    if before.number.is_prerelease and after.number.is_prerelease:
        return after.number > before.number
    if not (before.label and after.label):
        return False
    return _precedence(after.label) > _precedence(before.label)


def _precedence(label: str) -> list[tuple[bool, int, str]]:
    """SemVer's order: part by part, with numbers by value and before any word."""
    return [
        (False, len(part), part) if part.isdigit() else (True, 0, part)
        for part in label.split(".")
    ]
