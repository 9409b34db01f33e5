"""`site`: one Zensical build for each language, in a temporary folder.

The result then goes into the site's folder, where only the files that `site` wrote change.
"""

from __future__ import annotations

import json
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from envelopegen.contract.model.contract import Contract
from envelopegen.contract.read.documents import Document
from envelopegen.findings import (
    Finding,
    InputError,
    Result,
    bad_input,
    counted,
    display_path,
    place_at,
)
from envelopegen.project.output.apply import (
    apply_differences,
    refuse_losses,
    removal_lines,
    to_remove,
    to_write,
)
from envelopegen.project.output.compare import Difference, compare_listed
from envelopegen.project.output.write import replace_files, write_files
from envelopegen.project.settings import Settings
from envelopegen.project.sources import (
    load_contracts,
    project_settings,
    without_collection,
)
from envelopegen.targets.docs.pages import pages_of
from envelopegen.targets.templates import SHIPPED, Templates
from envelopegen.targets.translations.translation import language_names, translations_of
from envelopegen.targets.wording.words import Translator
from envelopegen.text import progress
from envelopegen.workflows.generation import render

if TYPE_CHECKING:
    from envelopegen.workflows.site.html import KeyRow
    from envelopegen.workflows.site.zensical_project import Book

_PUBLISHED = (".html", ".css", ".js", ".json", ".svg", "")

_LEDGER = ".envelopegen-site.json"
"""The digest of each file that the last build wrote, and two while a build is writing."""


def build_site(
    sources: Sequence[Path] = (), folder: Path | None = None, force: bool = False
) -> Result:
    """Build from the contracts themselves, so that the site cannot be out of date."""
    if not (find_spec("zensical") and find_spec("pygments")):
        message = (
            "The site needs Zensical and Pygments. Install envelopegen again with its "
            '"site" extra, as envelopegen[site].'
        )
        raise bad_input("missing-extra", message)
    settings = project_settings(sources)
    folder = folder or settings.root / "site"
    with without_collection():
        contracts = load_contracts(sources, settings)
        files, findings, languages = _site(contracts, settings)
    written, removed = publish(files, folder, force)
    summary = (
        f"Built {counted(len(languages), 'language')} in {display_path(folder)}. To see it, run: "
        f"python -m http.server --bind 127.0.0.1 --directory {shlex.quote(display_path(folder))}"
    )
    data = {
        "site": display_path(folder),
        "languages": languages,
        "written": [*map(display_path, written)],
        "removed": [*map(display_path, removed)],
    }
    return Result(findings, "\n".join([*removal_lines(removed), summary]), data)


def _site(
    contracts: Sequence[Contract], settings: Settings
) -> tuple[dict[str, str], list[Finding], list[str]]:
    from envelopegen.workflows.site.zensical_project import Book, project_of

    only_schemas = replace(settings, out=Path(), folders={}, targets=("jsonschema",))
    schemas, findings = render(contracts, only_schemas)
    files = {path.as_posix(): text for path, text in schemas.items()}
    books: dict[str, list[Book]] = {}
    languages: dict[str, str] = {}
    for contract in contracts:
        translations, pages = translations_of(contract), pages_of(contract, settings)
        names = language_names(translations)
        languages |= names
        for translation in translations:
            findings += translation.shortfall()
            books.setdefault(translation.language, []).append(
                Book(translation, pages, names)
            )

    usual = _usual_books(books)
    templates = Templates(settings.templates)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        builds = {}
        for tag, some in progress.through("Writing pages", books.items()):
            own = {book.translation.contract for book in some}
            elsewhere = [
                book for contract, book in usual.items() if contract not in own
            ]
            project, plain, rows = project_of(some, elsewhere, languages, templates)
            builds[tag] = pool.submit(_built, project, rows, tag)
            files |= {f"{tag}/{name}": text for name, text in plain.items()}
        for tag, build in progress.through("Building languages", builds.items()):
            files |= {f"{tag}/{name}": text for name, text in build.result().items()}

    files |= _root_pages(contracts, books, languages, templates)
    first = contracts[0].languages[0]
    files["llms.txt"] = files[f"{first}/llms.txt"].replace("](./", f"](./{first}/")
    return files, findings, list(books)


def _usual_books(books: Mapping[str, Sequence[Book]]) -> dict[Contract, Book]:
    """Each contract in English, or else in its own language."""
    usual: dict[Contract, Book] = {}
    for language, some in books.items():
        for book in some:
            contract = book.translation.contract
            if language == "en":
                usual[contract] = book
            elif language == contract.languages[0]:
                usual.setdefault(contract, book)
    return usual


def _root_pages(
    contracts: Sequence[Contract],
    books: Mapping[str, Sequence[Book]],
    languages: Mapping[str, str],
    templates: Templates,
) -> dict[str, str]:
    """The pages that belong to no language."""
    first = contracts[0].languages[0]
    start = f"{contracts[0].slug}/index.html" if len(contracts) == 1 else "index.html"
    not_found = {
        tag: Translator(some[0].translation).phrase("not_found")
        for tag, some in books.items()
    }
    view = {"languages": languages, "language": first.replace("_", "-")}
    return {
        "index.html": templates.render(
            "site/index.html.jinja", start=f"{first}/{start}", **view
        ),
        "404.html": templates.render(
            "site/404.html.jinja", said=not_found, first=first, **view
        ),
    }


def _built(
    project: Mapping[str, str], rows: Mapping[str, Sequence[KeyRow]], language: str
) -> dict[str, str]:
    """Build in a scratch folder, since Zensical empties the folder that it builds in."""
    from envelopegen.workflows.site.search_index import completed_index

    with TemporaryDirectory(prefix="envelopegen-") as temporary:
        root = Path(temporary)
        write_files({root / name: text for name, text in project.items()})
        shutil.copytree(SHIPPED / "site" / "theme", root / "theme")
        run = subprocess.run(
            [sys.executable, "-m", "zensical", "build"],
            cwd=root,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        if run.returncode:
            said = (run.stderr.strip() or run.stdout.strip())[-500:]
            raise bad_input("site-failed", f"Zensical failed: {said}")
        site = root / "site"
        # Its links start at the server's root, so they would break under a sub-path.
        (site / "404.html").unlink(missing_ok=True)
        index = site / "search.json"
        index.write_text(
            completed_index(index.read_text("utf-8"), rows, language), "utf-8"
        )
        return {
            path.relative_to(site).as_posix(): path.read_text("utf-8")
            for path in site.rglob("*")
            if path.is_file() and path.suffix in _PUBLISHED
        }


def _digest(content: bytes) -> str:
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _has_digest(path: Path, digests: str) -> bool:
    return _digest(path.read_bytes()) in digests.split()


def _read_ledger(path: Path) -> dict[str, str]:
    ledger = Document(path).value if path.exists() else {}
    if not isinstance(ledger, dict):
        message = "This is not the list of a site's files. Remove it, and add --force."
        raise bad_input("in-the-way", message, place_at(path))
    return {name: str(digests) for name, digests in ledger.items()}


def _write_ledger(folder: Path, *ledgers: Mapping[str, str]) -> None:
    digests: dict[str, set[str]] = {}
    for ledger in ledgers:
        for name, some in ledger.items():
            digests.setdefault(name, set()).update(some.split())
    joined = {name: " ".join(sorted(some)) for name, some in digests.items()}
    replace_files({folder / _LEDGER: json.dumps(joined, indent=0) + "\n"})


def publish(
    files: Mapping[str, str], folder: Path, force: bool
) -> tuple[list[Path], list[Path]]:
    """Return the files that were written, and those that were removed."""
    before = _read_ledger(folder / _LEDGER)
    after = {
        name: _digest(text.encode("utf-8", "backslashreplace"))
        for name, text in sorted(files.items())
    }
    root = folder.resolve()
    outside = {
        n for n in after | before if not (folder / n).resolve().is_relative_to(root)
    }
    if links := [folder / name for name in after if name in outside]:
        message = "A file of the site goes here, and this leads outside its folder."
        raise InputError(*(Finding("in-the-way", message, place_at(p)) for p in links))
    differences = compare_listed(
        {folder / name: files[name] for name in after},
        {folder / name: some for name, some in before.items() if name not in outside},
        {folder / name: digest for name, digest in after.items()},
        _has_digest,
    )
    # An edited file that the site no longer has becomes the user's own.
    differences = [d for d in differences if d.wanted is not None or not d.precious]
    if not force:
        refuse_losses(differences, _in_the_way)
    written = list(to_write(differences))
    if written:
        # Should the run be cut short, the next knows both the old and the new as its own.
        _write_ledger(folder, after, before)
    apply_differences(differences, keep=[folder])
    if written or after != before:
        _write_ledger(folder, after)
    return written, to_remove(differences)


def _in_the_way(difference: Difference) -> Finding:
    message = (
        "A file of the site goes here, and this one is not as envelopegen left it."
    )
    return Finding("in-the-way", message, place_at(difference.path))
