"""Every rule of `diff`. The reference page is made from this table."""

from __future__ import annotations

from typing import Literal, NamedTuple


class Rule(NamedTuple):
    id: str
    kind: Literal["breaking", "compatible", "python", "process"]
    meaning: str
    message: str
    """Takes the change's `subject`, `was` and `now`. `name` is the subject unquoted."""
    undone: str = ""
    """For a break, the rule of the same edit made the other way."""
    python: bool = False
    """Whether code that uses the generated models may have to change."""

    @property
    def sides(self) -> list[str]:
        """Which of `was` and `now` describe a value before or after the change."""
        if self.id == "outcome-rerouted":  # here they are clauses of the sentence
            return []
        return [side for side in ("was", "now") if f"{{{side}}}" in self.message]


def _pair(
    ids: str, meanings: tuple[str, str], *messages: str, python: bool = False
) -> list[Rule]:
    """A break, and the compatible change that undoes it."""
    broken, undone = ids.split()
    return [
        Rule(broken, "breaking", meanings[0], messages[0], undone, python),
        Rule(undone, "compatible", meanings[1], messages[-1]),
    ]


def _either_way(id: str, meaning: str, message: str, python: bool = False) -> Rule:
    return Rule(id, "breaking", meaning, message, id, python)


_BECAME = "{subject} was {was}, and is now {now}."
_WENT = "{subject} went from {was} to {now}."

_TABLE = [
    *_pair(
        "contract-removed contract-added",
        ("A contract of the base ref is gone.", "The base ref lacks this contract."),
        "The contract {subject} was removed.",
        "The contract {subject} is new.",
        python=True,
    ),
    *_pair(
        "command-removed command-added",
        (
            (
                "A command or alias was removed or renamed. To rename safely, keep the old "
                "name in `aliases`."
            ),
            "A command or alias was added.",
        ),
        "The command {subject} was removed.",
        "The command {subject} was added.",
        python=True,
    ),
    *_pair(
        "outcome-removed outcome-added",
        (
            "An outcome was removed or renamed.",
            (
                "An outcome was added that old readers take for no other, such as a new kind "
                "of record in an open stream."
            ),
        ),
        "The outcome {subject} was removed.",
        "The outcome {subject} was added, and old readers accept it.",
        python=True,
    ),
    Rule(
        "outcome-unreadable",
        "breaking",
        "An outcome was added, and old readers refuse its output or its exit status.",
        "The outcome {subject} was added, and old readers refuse it.",
        "outcome-removed",
    ),
    *_pair(
        "outcome-rerouted routing-changed",
        (
            (
                "Old readers take some output for another outcome, or refuse output that "
                "fits its own. An outcome was added, or moved, or no longer takes what it "
                "did: by `when`, `exit`, `exit_key` or its schema."
            ),
            "Outcomes are told apart in another way, and old readers still get all right.",
        ),
        "The outcome {subject} {was}, so old readers misread {now}.",
        "The outcome {subject} is chosen in another way.",
    ),
    *_pair(
        "exit-changed exit-narrowed",
        (
            "An outcome may come with another exit status, or lost its `exit_key`.",
            "An outcome has fewer exit statuses, or gained an `exit_key`.",
        ),
        "The exit status of " + _BECAME,
    ),
    *_pair(
        "exit-code-removed exit-code-added",
        (
            "An exit status is no longer in `exit_codes` or `known_exits`.",
            "An exit status was added to `exit_codes` or `known_exits`.",
        ),
        "Exit status {name} is no longer documented.",
        "Exit status {name} is now documented.",
    ),
    _either_way(
        "framing-changed",
        (
            "A document became a stream or the reverse, a channel that had outcomes "
            "joined or left `also`, or the `prints` or `final` of an outcome changed."
        ),
        _BECAME,
        python=True,
    ),
    *_pair(
        "framing-loosened framing-narrowed",
        (
            "`ndjson` became `concatenated`, or prose may now stand beside the JSON.",
            "`concatenated` became `ndjson`, or there is no prose any more.",
        ),
        _BECAME,
    ),
    _either_way(
        "channel-changed",
        "The JSON of a command or an outcome moved between stdout, stderr and a file.",
        _BECAME,
    ),
    *_pair(
        "file-renamed file-name-added",
        (
            "A command's file has lost an `option`, or has another `name`.",
            "A command's file has gained an `option` or a `name`.",
        ),
        "The file of " + _BECAME,
    ),
    *_pair(
        "stream-opened stream-closed",
        (
            "A stream may now hold unlisted records, or is open by another key.",
            "A stream no longer holds unlisted records.",
        ),
        "The stream of " + _BECAME,
    ),
    *_pair(
        "key-removed key-added",
        (
            "A documented key was removed or renamed, even an optional or untyped one.",
            (
                "A key was added to an open object. If it is required, new readers refuse "
                "old output: list it in `x-always` instead."
            ),
        ),
        "The key {subject} was removed.",
        "The key {subject} was added.",
        python=True,
    ),
    *_pair(
        "key-added-to-closed-object key-forbidden",
        (
            "A key was added where old readers allow no other.",
            "An undocumented key is now ruled out by name.",
        ),
        "The key {subject} was added to a closed object.",
        "The key {subject} is now forbidden.",
    ),
    *_pair(
        "object-opened object-closed",
        (
            "An object may now have keys that were forbidden.",
            "An object forbids keys that were allowed.",
        ),
        "{subject} may now have keys that were forbidden.",
        "{subject} is closed to keys that were allowed.",
    ),
    *_pair(
        "key-made-optional key-made-required",
        (
            "A key left `required` or `x-always`.",
            "A key joined `required` or `x-always`.",
        ),
        "The key {subject} may now be missing.",
        "The key {subject} is now always there.",
        python=True,
    ),
    *_pair(
        "type-widened type-narrowed",
        ("A value may have a further type.", "A value has fewer types."),
        _BECAME,
        python=True,
    ),
    *_pair(
        "made-nullable null-removed",
        ("A value may now be null.", "A value can no longer be null."),
        "{subject} may now be null.",
        "{subject} can no longer be null.",
        python=True,
    ),
    _either_way("type-changed", "A value lost a type and gained one.", _BECAME, True),
    *_pair(
        "value-added value-removed",
        (
            "A closed set or a constant allows another value.",
            "A closed set has fewer values, or a set was closed.",
        ),
        "{subject} may now be {now}.",
        "{subject} can no longer be {was}.",
        python=True,
    ),
    *_pair(
        "known-value-removed known-value-added",
        (
            "A listed value of an open set, or a tag of an open stream, is gone.",
            "An open set lists another value, or a record of an open stream another tag.",
        ),
        "{subject} no longer lists {was}.",
        "{subject} now lists {now}.",
    ),
    *_pair(
        "variant-added variant-removed",
        ("A union has another variant.", "A union lost a variant."),
        "{subject} has a new variant: {now}.",
        "{subject} lost a variant: {was}.",
        python=True,
    ),
    *_pair(
        "bound-loosened bound-tightened",
        (
            "A minimum, a maximum or `multipleOf` was loosened or dropped.",
            "A minimum, a maximum or `multipleOf` was tightened or added.",
        ),
        _BECAME,
    ),
    *_pair(
        "size-loosened size-tightened",
        (
            "A string, array or object may be shorter or longer than it could be.",
            "A string, array or object has fewer possible sizes.",
        ),
        "The size of " + _WENT,
    ),
    *_pair(
        "pattern-loosened pattern-tightened",
        (
            "A string may now miss the old pattern.",
            "A pattern was added, or matches fewer strings.",
        ),
        _BECAME,
    ),
    *_pair(
        "format-changed format-added",
        (
            (
                "A `format` was dropped or changed. Readers do not check formats, so there "
                "is no witness."
            ),
            "A `format` was added or narrowed.",
        ),
        "The format of " + _WENT,
    ),
    *_pair(
        "uniqueness-dropped uniqueness-added",
        ("An array may now repeat an item.", "An array no longer repeats an item."),
        "{subject} may now repeat an item.",
        "{subject} no longer repeats an item.",
    ),
    *_pair(
        "condition-loosened condition-tightened",
        (
            "What `if` or a `dependent*` keyword promised no longer always holds.",
            "`if` or a `dependent*` keyword promises more.",
        ),
        "A condition of {subject}{was} was loosened or dropped.",
        "A condition of {subject}{now} was tightened or added.",
    ),
    *_pair(
        "constraint-loosened constraint-tightened",
        (
            (
                "More values are allowed in some other way, such as by `not`, `contains`, "
                "`propertyNames`, `unevaluated*` or the overlap of a `oneOf`."
            ),
            "Fewer values are allowed in some other way.",
        ),
        "{subject} allows values that {was} ruled out.",
        "{subject} has fewer values, because of {now}.",
    ),
    *_pair(
        "invariant-dropped invariant-added",
        (
            "An invariant was dropped, or changed to one that does not plainly imply it.",
            "An invariant was added.",
        ),
        "{subject} no longer promises {was}.",
        "{subject} now promises {now}.",
    ),
    _either_way(
        "undecided",
        "The change could be proved neither safe nor breaking, so it counts as a break. "
        "Check it by hand, then waive it.",
        "Whether this breaks old readers cannot be decided.",
    ),
    *(
        Rule(f"python-{name}", "python", meaning, message, python=True)
        for name, meaning, message in [
            (
                "module-renamed",
                "The generated package, or a command's module, has another name.",
                "The generated module {was} is now {now}.",
            ),
            (
                "call-changed",
                "A command has another `program` or other `args`, so `run` starts something else.",
                "The command line of " + _BECAME,
            ),
            (
                "result-changed",
                "`parse` returns another kind of result, since prose or a channel came or went.",
                "The result of " + _BECAME,
            ),
            (
                "class-renamed",
                "A generated class or alias has another name. `x-python-name` keeps the old.",
                "The Python and TypeScript name of " + _BECAME,
            ),
            (
                "class-removed",
                "A generated class or alias is gone.",
                "The Python and TypeScript models no longer have {was}.",
            ),
            (
                "attribute-renamed",
                "A key's attribute has another name. `x-python-name` keeps the old.",
                "The Python attribute of " + _BECAME,
            ),
        ]
    ),
    Rule(
        "command-made-unstable",
        "process",
        "A command was declared `unstable`, so its breaks no longer fail. A warning.",
        "The command {subject} is now unstable, so changes to it are let through.",
    ),
    Rule(
        "version-lowered",
        "process",
        "The major version fell, or the minor under 1.0, as it does when OLD and NEW are "
        "swapped. A warning.",
        "The version of {name} went from {was} to {now}.",
    ),
    Rule(
        "version-key-not-raised",
        "process",
        "A break is neither waived nor in an unstable command, and the value of the "
        "`version_key` has not risen. It fails, whatever `version` says.",
        "{subject} must rise above {was}, since there is a break at {now}. Raise it in "
        "the program and in the schema, or add a waiver.",
    ),
    Rule(
        "version-key-dropped",
        "process",
        "The contract no longer has a `version_key`. A warning.",
        "The contract no longer promises that {subject} rises on a break.",
    ),
    Rule(
        "stale-waiver",
        "process",
        "A waiver matches no break. It fails, since it would hide a later one.",
        "No {was} break is at {subject}. Remove the waiver.",
    ),
]
RULES = {rule.id: rule for rule in _TABLE}
