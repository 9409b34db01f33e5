"""The Zensical project of one language: its pages, navigation and settings."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from babel import Locale, UnknownLocaleError
from babel.core import get_global, parse_locale
from zensical.config import get_builtin_theme_dir

from envelopegen.project.settings import DocsSettings
from envelopegen.targets.docs import llms_index, texts_of
from envelopegen.targets.docs.pages import Pages
from envelopegen.targets.templates import Templates
from envelopegen.targets.translations.translation import Translation, base_language
from envelopegen.targets.wording.words import OVERVIEW, Translator
from envelopegen.text.markdown import code
from envelopegen.workflows.site.html import Converter, KeyRow

_WORD_BREAK = r"""[\s\-,:;!=\[\]()"`/、。]+|\.(?!\d)"""
"""The search's own would also break a key at each underscore."""
_OWN_LINK = re.compile(r"(`+).+?\1|\]\((?![a-z]+:|/)(#)?")
"""A code span, or the start of a relative address."""

Navigation = list[dict[str, Any]]
MOST_OPEN = 100
"""With more commands than this, only the group of the current page is open."""
_MOST_IN_ONE = 40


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
        slug = translation.contract.slug
        plain[f"{slug}/llms.txt"] = llms_index(pages, translation, templates)
        # The `docs` settings are for a project's own site, and do not apply to this one.
        for name, text in texts_of(pages, translation, templates, None, DocsSettings()):
            path = f"{slug}/{name}.md"
            plain[path] = text
            # The overview's title, and the name of a site of one tool, have the tool's.
            tool = pages.tool if books[1:] and name != OVERVIEW else ""
            project[f"docs/{path}"], rows[f"{slug}/{name}.html"] = _page(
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


def navigation_of(
    pages: Pages, slug: str, say: Translator, converter: Converter
) -> Navigation:
    def title(markdown: str) -> str:
        return escape(converter.text(markdown))

    entries: Navigation = [{title(say.phrase("overview_heading")): f"{slug}/index.md"}]
    if pages.changes:
        entries.append(
            {title(say.phrase("changes_heading")): f"{slug}/{pages.changes.name}.md"}
        )
    groups: Navigation = []
    for group in pages.overview.groups:
        commands = [
            {title(code(c.name)): f"{slug}/{c.place.page}.md"} for c in group.commands
        ]
        heading = say(group.title) or say.phrase("commands_heading")
        groups.append({title(heading): _folded(commands)})
    entries += _folded(groups)
    if pages.has_shapes:
        entries.append(
            {title(say.phrase("shared_shapes_heading")): f"{slug}/shapes.md"}
        )
    return entries


def _folded(entries: Navigation) -> Navigation:
    """A long list becomes ranges, such as "add … list", of which a page opens only its own."""
    ranges = [_Range(name, name, entry) for entry in entries for name in entry]
    size = _MOST_IN_ONE // 2
    while len(ranges) > _MOST_IN_ONE:
        starts = range(0, len(ranges), size)
        ranges = [_joined(ranges[start : start + size]) for start in starts]
    return [one.entry for one in ranges]


class _Range(NamedTuple):
    first: str
    last: str
    entry: dict[str, Any]


def _joined(ranges: list[_Range]) -> _Range:
    first, last = ranges[0].first, ranges[-1].last
    return _Range(first, last, {f"{first} … {last}": [one.entry for one in ranges]})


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
