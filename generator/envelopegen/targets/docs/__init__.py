"""The docs target: an overview and a page for each command, in each language."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from envelopegen.contract.model.contract import Contract
from envelopegen.findings import Finding
from envelopegen.targets import Job, Rendered
from envelopegen.targets.docs.pages import Pages, pages_of
from envelopegen.targets.docs.placement import SHAPES_PAGE
from envelopegen.targets.templates import Templates
from envelopegen.targets.translations.translation import (
    Translation,
    language_names,
    translations_of,
)
from envelopegen.targets.wording.words import OVERVIEW, Translator
from envelopegen.text.markdown import plain


def render(contract: Contract, job: Job) -> Rendered:
    translations, pages = translations_of(contract), pages_of(contract, job.settings)
    names = {tag: plain(name) for tag, name in language_names(translations).items()}
    files = {}
    for translation in translations:
        folders = [
            (name, f"../../{language}/{contract.slug}")
            for language, name in names.items()
            if language != translation.language
        ]
        for name, text in files_of(pages, translation, job.templates, folders):
            files[f"{translation.language}/{contract.slug}/{name}"] = text
    findings: list[Finding] = []
    for translation in translations:
        findings += () if translation.in_progress else translation.faults()
        findings += translation.shortfall()
    return Rendered(files, findings)


def files_of(
    pages: Pages,
    translation: Translation,
    templates: Templates,
    languages: Sequence[tuple[str, str]] | None,
) -> Iterator[tuple[str, str]]:
    """The files of one language, by name.

    `languages` has the name and folder of the others. With None, the pages are for a
    site, which has its own navigation and offers the schemas.
    """
    say = Translator(translation)

    def page(name: str, template: str, **view: Any) -> tuple[str, str]:
        view |= {
            "say": say,
            "name": name,
            "tool": pages.tool,
            "contract": translation.contract.slug,
            "languages": languages or (),
            "on_site": languages is None,
            "by_machine": translation.is_machine_made,
        }
        say.turn_to(name)
        text = templates.render(template, **view, has_gaps=False)
        if say.fell_back:
            text = templates.render(template, **view, has_gaps=True)
        return f"{name}.md", text

    index = {
        "page": pages.overview,
        "has_shapes": pages.has_shapes,
        "changes": pages.changes,
    }
    yield page(OVERVIEW, "docs/overview.md.jinja", **index)
    for command in pages.commands:
        yield page(command.name, "docs/command.md.jinja", page=command)
    if pages.has_shapes:
        shapes = {"shapes": pages.shapes, "borrowed": pages.borrowed}
        yield page(SHAPES_PAGE, "docs/shapes.md.jinja", **shapes)
    if pages.changes:
        yield page(pages.changes.name, "docs/changes.md.jinja", page=pages.changes)
    say.turn_to("")
    yield "llms.txt", templates.render("docs/llms.txt.jinja", say=say, **index)
