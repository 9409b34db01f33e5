"""Respells finished pages for the sites that will read them."""

from __future__ import annotations

import re
from collections.abc import Mapping

from envelopegen.targets.docs.markup import ANCHOR, CODE_SPAN, LINK, replaced
from envelopegen.text.words import digest

_MISREAD_CODE = re.compile(
    r"\{\{|<(!--|script|style|textarea|title|xmp|iframe|noembed|noframes|plaintext)",
    re.IGNORECASE,
)
"""Even in code, VitePress runs `{{`, and MkDocs finds no anchor after a tag of raw text."""
_MYST_SETTINGS = "---\nmyst:\n  enable_extensions: [attrs_inline]\n---\n"
"""They replace the site's own extensions, which could take a `$` or `{{` for markup."""
_MYST_MARK = r"\{|(?:^|(?<=[-*>] ))%"
"""In prose, a brace would open a role or attributes, and a leading `%` a comment."""


def for_github(page: str) -> str:
    """Spell as HTML the text that GitHub would show as typed, and another site would not."""
    return replaced(page, rf"{CODE_SPAN}|\\[$~{{]|\{{", _portable)


def _portable(match: re.Match[str]) -> str:
    code = match["code"]
    if code is None:
        # MkDocs would show the backslash. To VitePress, a brace opens code or attributes.
        return _entity(match[0][-1])
    is_in_table = match.string[match.string.rfind("\n", 0, match.start()) + 1] == "|"
    if is_in_table and "\\|" in code:  # MkDocs would show the backslash here too
        code = code.replace("\\|", "|")
    elif not _MISREAD_CODE.search(code):
        return match[0]
    if code[0] == code[-1] == " ":
        code = code[1:-1]
    code = re.sub(r"[\\`*_\[<&|{~]", lambda mark: _entity(mark[0]), code)
    return f"<code>{code}</code>"


def _entity(character: str) -> str:
    return f"&#{ord(character)};"


def for_myst(pages: Mapping[str, str], folder: str) -> dict[str, str]:
    """Sphinx links to labels and not to HTML anchors, so each anchor in use gets a label.

    `pages` has the text of each page of a folder, by its name.
    """
    labels = {
        (name, anchor): _label(f"{folder}/{name}/{anchor}")
        for name, text in pages.items()
        for anchor in re.findall(ANCHOR, text)
    }
    used: set[str] = set()

    def with_links(name: str, text: str) -> str:
        def link(match: re.Match[str]) -> str:
            label = labels.get((match["page"] or name, match["fragment"]))
            if label is None:
                return match[0]
            used.add(label)
            return f"{match['opening']}#{label}"

        return replaced(text, LINK, link)

    def with_labels(name: str, text: str) -> str:
        def anchor(match: re.Match[str]) -> str:
            label = labels[name, match["anchor"]]
            return f"{match[0]}[]{{#{label}}}" if label in used else match[0]

        text = replaced(text, _MYST_MARK, lambda mark: f"\\{mark[0]}")
        text = replaced(text, r"^#+ <a id=.*", _anchors_above)
        return _MYST_SETTINGS + replaced(text, ANCHOR, anchor)

    linked = {name: with_links(name, text) for name, text in pages.items()}
    return {name: with_labels(name, text) for name, text in linked.items()}


def _label(place: str) -> str:
    """A label belongs to the whole site, has few signs, and ignores case."""
    label = re.sub(r"[^a-z0-9_-]", "-", place.lower())
    return f"{label}-{digest(place)[:4]}"


def _anchors_above(heading: re.Match[str]) -> str:
    """Sphinx copies a heading into the side bar, where its anchors would catch the links."""
    anchors = "".join(match[0] for match in re.finditer(ANCHOR, heading[0]))
    return f"{anchors}\n\n{re.sub(ANCHOR, '', heading[0])}"
