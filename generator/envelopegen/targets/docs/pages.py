"""Works out the overview and each command's page."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from envelopegen.markdown import code, fenced, plain
from envelopegen.model.contract import Command, Contract, Outcome
from envelopegen.targets.docs import remarks
from envelopegen.targets.docs.changes import changes_page
from envelopegen.targets.docs.examples import whole_runs
from envelopegen.targets.docs.outcomes import (
    exit_lines,
    exit_meanings,
    framing,
    outcome_lines,
    shared_lines,
    with_known_exits,
)
from envelopegen.targets.docs.placement import SHAPES_PAGE, Flat
from envelopegen.targets.docs.presence import outcome_list
from envelopegen.targets.docs.sections import (
    OVERVIEW,
    Sections,
    outcome_places,
    said_of_shape,
)
from envelopegen.targets.docs.snippets import recipe_listings, snippets
from envelopegen.targets.docs.text import (
    Destination,
    Phrase,
    Words,
    both,
    joined,
    phrase,
    prose,
)
from envelopegen.targets.docs.views import (
    CommandPage,
    Entry,
    GroupIndex,
    Overview,
    Pages,
    Section,
)
from envelopegen.words import slugs

_MOST_REPEATED = 60
"""A longer table that another command has too is linked to, and not repeated."""


def pages_of(contract: Contract) -> Pages:
    sections = Sections(contract)
    named = {n: c for c in contract.commands for n in c.names}
    named |= {f"{c.slug}.md": c for c in contract.commands}
    return Pages(
        tool=plain(contract.about.title),
        overview=_overview(contract, sections),
        commands=[_page(contract, c, sections, named) for c in contract.commands],
        shapes=sections.of_shapes(SHAPES_PAGE),
        changes=changes_page(contract),
    )


def _link(command: Command, anchor: str = "") -> Destination:
    return Destination(code(command.name), command.slug, anchor)


def _overview(contract: Contract, sections: Sections) -> Overview:
    about, release = contract.about, contract.checked_against
    basis: list[Words] = []
    if contract.version:
        basis.append(phrase("version", version=plain(contract.version)))
    if isinstance(release, str):
        basis.append(phrase("checked_against", release=plain(release)))
    elif release is False:
        basis.append(Phrase("never_run"))
    shared = [sections.of_shared(outcome) for outcome in contract.shared]
    return Overview(
        title=phrase("contract_title", tool=plain(about.title)),
        description=prose(about.description),
        paragraphs=[*filter(None, [joined(basis)]), *remarks.warnings(about)],
        groups=list(_groups(contract)),
        exits=exit_lines(contract.exit_codes),
        outcomes=shared_lines(contract.shared, sections.shared_places),
        shared=shared,
        notes=list(map(prose, about.notes)),
        compatibility=prose(contract.compatibility),
        recipes=recipe_listings(contract.recipes),
    )


def _groups(contract: Contract) -> Iterator[GroupIndex]:
    entries: dict[str | None, list[Entry]] = {}
    for command in contract.commands:
        about = command.about
        gone = "" if about.deprecated is None else Phrase("deprecated")
        also = joined([gone, _aliases(command)])
        entry = Entry(command.name, _link(command), also, prose(about.description))
        entries.setdefault(command.group, []).append(entry)
    anchors = slugs(name for name, _ in contract.groups)
    for name, about in contract.groups:
        if name in entries:
            title = prose(about.title) or plain(name)
            anchor = f"group-{anchors[name]}"
            yield GroupIndex(title, anchor, remarks.said_of(about), entries[name])
    if None in entries:
        title = Phrase("other_commands_heading") if len(entries) > 1 else ""
        yield GroupIndex(title, "other-commands", (), entries[None])


def _aliases(command: Command) -> Words:
    names = both(map(code, command.aliases))
    return names and phrase("aliases", names=names)


def _likeness(command: Command, model: Command) -> Words:
    same = set(model.all_outcomes)
    own = [o.name for o in command.all_outcomes if not o.shared and o not in same]
    if own:
        return phrase("partly_like", command=_link(model), outcomes=outcome_list(own))
    return phrase("like", command=_link(model))


def _promises(command: Command, own: list[Outcome], flat: Flat) -> list[Words]:
    found: list[Words] = [
        phrase("whole_stream", text=remarks.promise(i))
        for part in command.parts
        for i in part.invariants
    ]
    said = [(remarks.promise(i), [o.name]) for o in own for i in o.invariants]
    found += remarks.among(said, len(own))
    return list(dict.fromkeys(found + flat.promises))


def _page(
    contract: Contract,
    command: Command,
    sections: Sections,
    named: Mapping[str, Command],
) -> CommandPage:
    about, is_stream = command.about, command.is_stream
    own = [outcome for outcome in command.all_outcomes if not outcome.shared]
    places = outcome_places(command.all_outcomes, command.slug)
    examples = [
        Section(
            place,
            (),
            sections.examples(outcome, command.part_of(outcome).framing == "ndjson"),
        )
        for outcome, place in places.items()
    ]
    for section in examples:
        if not section.examples:
            section.place.page = ""
    of_outcomes = [
        (words, [o.name])
        for o in command.all_outcomes
        for words in remarks.asides(o.about)
    ]
    of_shapes = [(words, [o.name]) for o in own for words in said_of_shape(o)]

    table = sections.roots[command.slug]
    flat, elsewhere = sections.flat(table), []
    is_repeat = table and table.page not in (command.slug, OVERVIEW)
    if table and is_repeat and len(flat.lines) > _MOST_REPEATED:
        first = _link(named[f"{table.page}.md"], "keys")
        flat, elsewhere = Flat(), [phrase("same_keys", command=first)]
    shared = [
        sections.shared_places[o] for o in command.all_outcomes if o.shared and o.shape
    ]
    elsewhere += [phrase("shared_keys", outcomes=both(shared))] if shared else []

    facts = [
        _aliases(command),
        _likeness(command, named[command.like]) if command.like else "",
        *remarks.standing(about),
        Phrase("unstable") if command.unstable else "",
    ]
    lines = outcome_lines([command, *command.fallbacks], places)
    notes = remarks.among(of_outcomes, len(command.all_outcomes))
    exits = exit_lines(exit_meanings(command, contract.exit_codes))
    if command.known_exits:
        exits = with_known_exits(exits, command)
    elif len(exits) == 1:  # too little for a table
        status, meaning = exits.pop()
        notes.append(phrase("exit_means", status=status, text=meaning))
    return CommandPage(
        name=command.slug,
        title=code(command.name),
        description=prose((contract.about if contract.bare else about).description),
        usage=fenced("\n".join(command.usage), "sh") if command.usage else "",
        paragraphs=[*filter(None, [joined(facts)]), *remarks.warnings(about)],
        outcomes_heading=Phrase("records_heading" if is_stream else "outcomes_heading"),
        framing=framing(command),
        outcomes=[] if contract.bare else lines,
        asides=[(framing(p), outcome_lines([p], places)) for p in command.asides],
        outcome_notes=remarks.run_together(notes),
        exits=exits,
        examples=[section for section in examples if section.place.page],
        runs=list(whole_runs(command)),
        keys_opening=remarks.run_together(remarks.among(of_shapes, len(own))),
        keys=flat.lines,
        keys_elsewhere=joined(elsewhere),
        promises=_promises(command, own, flat),
        notes=list(map(prose, about.notes)),
        snippets=snippets(contract, command),
        shapes=sections.of_shapes(command.slug),
    )
