"""The Zensical project of one language: its pages, navigation and settings."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any, NamedTuple

from envelopegen.targets.docs import files_of
from envelopegen.targets.docs.translator import Translator
from envelopegen.targets.docs.views import Pages
from envelopegen.targets.templates import Templates
from envelopegen.targets.translations.translation import Translation
from envelopegen.workflows.site.html import Converter, KeyRow
from envelopegen.workflows.site.languages import direction, theme_language
from envelopegen.workflows.site.navigation import MOST_OPEN, navigation_of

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
    rows: dict[str, list[KeyRow]]
    """The keys of each page, by its address."""


def project_of(
    books: Sequence[Book],
    elsewhere: Sequence[Book],
    languages: Mapping[str, str],
    templates: Templates,
) -> ZensicalProject:
    """`languages` are those of the whole site. `elsewhere` has the tools that this one lacks."""
    converter, say = Converter(), Translator(books[0].translation)
    project, plain, rows = {}, {}, {}
    for translation, pages, names in books:
        for name, text in files_of(pages, translation, templates, None):
            path = f"{translation.contract.slug}/{name}"
            plain[path] = text
            if name.endswith(".md"):
                # The overview's title, and the name of a site of one tool, have the tool's.
                tool = pages.tool if books[1:] and name != "index.md" else ""
                project[f"docs/{path}"], rows[f"{path[:-3]}.html"] = _page(
                    text, path, tool, names, converter
                )
    view = {
        "say": say,
        "books": [(Translator(b.translation), b, _summary(b)) for b in books],
        "elsewhere": [(Translator(b.translation), b) for b in elsewhere],
    }
    plain["llms.txt"] = templates.render("site/llms.txt.jinja", **view)
    home = templates.render("site/home.md.jinja", **view)
    project["docs/index.md"], _ = _page(home, "index.md", "", languages, converter)
    for name in "pages.css", "icon.svg":
        project[f"docs/assets/{name}"] = templates.render(f"site/{name}.jinja")
    project["mkdocs.yml"] = _yaml(_settings(books, say, converter))
    return ZensicalProject(project, plain, rows)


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
    text: str, path: str, tool: str, languages: Mapping[str, str], converter: Converter
) -> tuple[str, list[KeyRow]]:
    """A page with front matter: its title, as HTML, and its other languages."""
    title = escape(converter.text(text.partition("\n")[0].removeprefix("# ")))
    up, page = "../" * (path.count("/") + 1), path.removesuffix(".md")
    links = [
        {"tag": tag, "name": escape(name), "link": f"{up}{tag}/{page}.html"}
        for tag, name in languages.items()
    ]
    keys = {"title": title, "tool": escape(converter.text(tool)), "languages": links}
    front = "\n".join(f"{key}: {_yaml(value)}" for key, value in keys.items())
    body, rows = converter.page(text)
    return f"---\n{front}\n---\n\n{body}", rows


def _settings(
    books: Sequence[Book], say: Translator, converter: Converter
) -> dict[str, Any]:
    language = books[0].translation.language.replace("_", "-")
    features = ["navigation.prune", "search.highlight"]
    if all(len(book.pages.commands) <= MOST_OPEN for book in books):
        features.append("navigation.sections")
    tools = [escape(converter.text(book.pages.tool)) for book in books]
    bars = [
        navigation_of(
            b.pages, b.translation.contract.slug, Translator(b.translation), converter
        )
        for b in books
    ]
    navigation = bars[0]
    if len(books) > 1:
        features.append("navigation.tabs")
        navigation = [{tool: bar} for tool, bar in zip(tools, bars, strict=True)]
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
        "extra": {
            "alternate": True,
            "language": language,
            "generator": False,
            "filters": escape(converter.text(say.phrase("search_filters"))),
        },
        "markdown_extensions": ["attr_list", {"toc": {"permalink": "#"}}],
        "plugins": [{"search": {"separator": _WORD_BREAK}}],
        "theme": {
            "custom_dir": "theme",
            "language": theme_language(language),
            "direction": direction(language),
            "font": False,
            "favicon": "assets/icon.svg",
            "icon": {"logo": "lucide/braces"},
            "features": [*features, "content.code.copy"],
            "palette": palette,
        },
    }
