"""What the theme needs to know of a language."""

from __future__ import annotations

from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.core import get_global, parse_locale
from zensical.config import get_builtin_theme_dir

from envelopegen.targets.translations.translation import base_language


def theme_language(language: str) -> str:
    """The nearest language that the theme has its own words in, in the same script."""
    folder = Path(get_builtin_theme_dir(), "partials", "languages")
    parts = language.split("-")
    tags = ["-".join(parts[:length]) for length in range(len(parts), 0, -1)]
    tags += [f"{parts[0]}-{_script(language)}", *(["sh"] if parts[0] == "sr" else [])]
    known = (tag for tag in tags if (folder / f"{tag}.html").exists())
    return next((tag for tag in known if _script(tag) == _script(language)), "en")


def _script(tag: str) -> str | None:
    """The one that a tag names, or else its usual one. `sh` is Serbian in Latin letters."""
    try:
        language, territory, script, *_ = parse_locale(tag, sep="-")
    except ValueError:
        return None
    usual = get_global("likely_subtags")
    full = usual.get(f"{language}_{territory}") or usual.get(language)
    return script or ("Latn" if language == "sh" else full and parse_locale(full)[2])


def direction(language: str) -> str:
    for tag in language, base_language(language):
        try:
            return Locale.parse(tag, sep="-").text_direction
        except (UnknownLocaleError, ValueError):
            continue
    return "ltr"
