"""The Zensical project of one language: its pages, navigation and settings."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from babel import Locale, UnknownLocaleError
from zensical.config import get_builtin_theme_dir

from envelopegen.markdown import code
from envelopegen.site.html import Converter
from envelopegen.targets.docs import files_of
from envelopegen.targets.docs.translator import Translator
from envelopegen.targets.docs.views import Pages
from envelopegen.targets.templates import Templates
from envelopegen.translations.translation import Translation, base_language

Navigation = list[dict[str, Any] | str]


_WORD_BREAK = r"""[\s\-,:;!=\[\]()"`/、。]+|\.(?!\d)"""
"""The search's own would also break a key at each underscore."""
_OWN_LINK = re.compile(r"(`+).+?\1|\]\((?![a-z]+:|/)(#)?")
"""A code span, or the start of a relative address."""


class Book(NamedTuple):
    """One contract in one language."""

    translation: Translation
    pages: Pages
    languages: Mapping[str, str]
    """The name of each of the contract's languages."""


class ZensicalProject(NamedTuple):
    project: dict[str, str]
    """What Zensical reads."""
    plain: dict[str, str]
    """The Markdown and llms.txt, which are published as they are."""


def project_of(
    books: Sequence[Book], languages: Mapping[str, str], templates: Templates
) -> ZensicalProject:
    """`languages` are those of the whole site."""
    converter, say = Converter(), Translator(books[0].translation)
    project, plain = {}, {}
    for translation, pages, names in books:
        for name, text in files_of(pages, translation, templates, None):
            path = f"{translation.contract.slug}/{name}"
            plain[path] = text
            if name.endswith(".md"):
                project[f"docs/{path}"] = _page(text, path, names, converter)
    view = {
        "say": say,
        "books": [(Translator(b.translation), b, _summary(b)) for b in books],
    }
    plain["llms.txt"] = templates.render("site/llms.txt.jinja", **view)
    home = templates.render("site/home.md.jinja", **view)
    project["docs/index.md"] = _page(home, "index.md", languages, converter)
    for name in "pages.css", "icon.svg":
        project[f"docs/assets/{name}"] = templates.render(f"site/{name}.jinja")
    project["mkdocs.yml"] = _yaml(_settings(books, say, converter))
    return ZensicalProject(project, plain)


def _summary(book: Book) -> str:
    """The opening of a contract's overview, for a page in the folder above it."""
    brief = Translator(book.translation).brief(book.pages.overview.description)
    folder = f"./{book.translation.contract.slug}/"
    return _OWN_LINK.sub(
        lambda m: m[0] if m[1] else f"]({folder}{'index.md#' if m[2] else ''}", brief
    )


def _yaml(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _page(
    text: str, path: str, languages: Mapping[str, str], converter: Converter
) -> str:
    """A page with front matter: its title, as HTML, and its other languages."""
    title = escape(converter.text(text.partition("\n")[0].removeprefix("# ")))
    up, page = "../" * (path.count("/") + 1), path.removesuffix(".md")
    links = [
        {"tag": tag, "name": escape(name), "link": f"{up}{tag}/{page}.html"}
        for tag, name in languages.items()
    ]
    front = f"title: {_yaml(title)}\nlanguages: {_yaml(links)}"
    return f"---\n{front}\n---\n\n{converter.page(text)}"


def _navigation(book: Book, converter: Converter) -> Navigation:
    say, slug = Translator(book.translation), book.translation.contract.slug

    def title(markdown: str) -> str:
        return escape(converter.text(markdown))

    entries: Navigation = [{title(say.phrase("overview_heading")): f"{slug}/index.md"}]
    if changes := book.pages.changes:
        entries.append(
            {title(say.phrase("changes_heading")): f"{slug}/{changes.name}.md"}
        )
    for group in book.pages.overview.groups:
        commands = [
            {title(code(c.name)): f"{slug}/{c.place.page}.md"} for c in group.commands
        ]
        entries.append(
            {title(say(group.title) or say.phrase("commands_heading")): commands}
        )
    if book.pages.shapes:
        entries.append(
            {title(say.phrase("shared_shapes_heading")): f"{slug}/shapes.md"}
        )
    return entries


def _settings(
    books: Sequence[Book], say: Translator, converter: Converter
) -> dict[str, Any]:
    language = books[0].translation.language.replace("_", "-")
    features = ["navigation.sections", "navigation.prune", "search.highlight"]
    tools = [escape(converter.text(book.pages.tool)) for book in books]
    navigation = _navigation(books[0], converter)
    if len(books) > 1:
        features.append("navigation.tabs")
        navigation = [
            {tool: _navigation(book, converter)}
            for tool, book in zip(tools, books, strict=True)
        ]
    palette = [
        {
            "media": f"(prefers-color-scheme: {media})",
            "scheme": scheme,
            "toggle": {"icon": icon, "name": escape(converter.text(say.phrase(label)))},
        }
        for media, scheme, icon, label in (
            ("light", "default", "lucide/sun", "dark_mode"),
            ("dark", "slate", "lucide/moon", "light_mode"),
        )
    ]
    name = say.phrase("site_title") if books[1:] else say(books[0].pages.overview.title)
    return {
        "site_name": escape(converter.text(name)),
        "use_directory_urls": False,
        "nav": navigation,
        "extra_css": ["assets/pages.css"],
        "extra": {"alternate": True, "language": language, "generator": False},
        "markdown_extensions": ["attr_list", {"toc": {"permalink": "#"}}],
        "plugins": [{"search": {"separator": _WORD_BREAK}}],
        "theme": {
            "custom_dir": "theme",
            "language": _theme_language(language),
            "direction": _direction(language),
            "font": False,
            "favicon": "assets/icon.svg",
            "icon": {"logo": "lucide/braces"},
            "features": [*features, "content.code.copy"],
            "palette": palette,
        },
    }


def _theme_language(language: str) -> str:
    """The nearest language that the theme has its own words in."""
    folder = Path(get_builtin_theme_dir(), "partials", "languages")
    tags = language, base_language(language)
    known = (tag for tag in tags if (folder / f"{tag}.html").exists())
    return next(known, "en")


def _direction(language: str) -> str:
    for tag in language, base_language(language):
        try:
            return Locale.parse(tag, sep="-").text_direction
        except (UnknownLocaleError, ValueError):
            continue
    return "ltr"
