"""A jq line, and a few lines of Python and of TypeScript, that read a command's output."""

from __future__ import annotations

import re
import shlex
from collections.abc import Container, Hashable, Iterable, Iterator
from itertools import islice

from envelopegen.contract.fitting.outcomes import table_of
from envelopegen.contract.model.contract import (
    Channel,
    Command,
    Contract,
    Outcome,
    Recipe,
)
from envelopegen.contract.model.facts import is_constant, listed_values, types_of
from envelopegen.contract.model.shapes import Array, Constants, Field, Record
from envelopegen.runtime import identity
from envelopegen.runtime.shapes import leaves
from envelopegen.targets.docs.examples import Listing
from envelopegen.targets.plan.names import outcome_names
from envelopegen.targets.python.names import PYTHON, attribute_names, package_name
from envelopegen.targets.typescript.names import exports_of
from envelopegen.targets.typescript.syntax import string
from envelopegen.targets.wording.words import Phrase, phrase, prose
from envelopegen.text.markdown import as_json, code, fenced
from envelopegen.text.words import snake

_BUILTINS = ("dict", "filter", "format", "id", "list", "map", "open", "print", "set")
"""A command with one of these names is imported under another, to keep the builtin."""
_VERDICT = re.compile(
    r"(.*_)?(ok|success|passed|valid|healthy|ready|clean|status|state|verdict|result|outcome)"
)
_MOST_KEYS = 3
_CHOICE = re.compile(r"\(([^()|]+)\|[^()]*\)|\{([^{},|]+)[,|][^{}]*\}")
"""As in `(--probes FILE | --default-probes)`, which a shell cannot run."""
_OPTION = re.compile(r"\s*\[[^\[\]]*\](\.\.\.)?")


def recipe_listings(recipes: Iterable[Recipe]) -> list[Listing]:
    return [Listing(prose(r.description), fenced(r.shell, "sh")) for r in recipes]


def snippets(
    contract: Contract, command: Command, targets: Container[str]
) -> list[Listing]:
    """The command's recipes, a jq line if none of them has one, and code for `targets`."""
    found = recipe_listings(command.recipes)
    has_jq = any(re.search(r"\bjq ", recipe.shell) for recipe in command.recipes)
    # jq can skip prose only line by line.
    suits_jq = command.own.framing == "ndjson" or not command.own.prose
    if (
        suits_jq
        and not has_jq
        and any(outcome.shape for outcome in command.own.outcomes)
    ):
        found.append(Listing(Phrase("with_jq"), fenced(_jq(command), "sh")))
    if "python" in targets:
        found.append(_python(contract, command))
    if "typescript" in targets:
        found.append(_typescript(contract, command))
    return found


def _main_keys(channel: Channel) -> Iterator[tuple[Outcome, Record, Field]]:
    """For each outcome that is an object, a key worth printing: a verdict, or else a list."""
    for outcome in channel.outcomes:
        if isinstance(outcome.shape, Record):
            sure = [field for field in outcome.shape.fields.values() if field.required]
            if sure:
                yield outcome, outcome.shape, min(sure, key=_rank_for_printing)


def _outcomes_to_show(command: Command) -> list[tuple[Outcome, Record, Field]]:
    """Code shows the first and the last outcome that have a key worth printing."""
    telling = list(_main_keys(command.own))
    return telling[:1] + telling[1:][-1:]


def _rank_for_printing(field: Field) -> tuple[bool, bool, bool]:
    shape = field.shape
    is_list = isinstance(shape, Array) and isinstance(shape.items, Record)
    return not _is_verdict(field), not is_list, isinstance(shape, Constants)


def _is_verdict(field: Field) -> bool:
    """Whether a key says how it went, in more than one way."""
    is_flag = types_of(field.shape) <= {"boolean", "null"}
    has_few_values = is_flag or listed_values(field.shape)
    return bool(
        has_few_values
        and not is_constant(field.shape)
        and _VERDICT.fullmatch(snake(field.key))
    )


def _keys_to_print(channel: Channel) -> list[str]:
    """The keys that tell outcomes apart or give a verdict, then the first main key."""
    values: dict[str, set[Hashable]] = {}
    verdicts = []
    records = [
        s
        for o in channel.outcomes
        if o.shape
        for s in leaves(o.shape)
        if isinstance(s, Record)
    ]
    for record in records:
        for field in record.fields.values():
            if _is_verdict(field):
                verdicts.append(field.key)
            if field.required and is_constant(field.shape):
                values.setdefault(field.key, set()).add(identity(field.shape.values[0]))
    telling = [key for key, some in values.items() if len(some) > 1]
    verdicts += [key for key in telling if _VERDICT.fullmatch(snake(key))]
    tag = table_of(channel).by
    main = [field.key for _, _, field in islice(_main_keys(channel), 1)]
    if any("error" in record.fields for record in records):
        main.append("error")
    chosen = [*dict.fromkeys([*filter(None, [tag]), *verdicts, *telling])][:_MOST_KEYS]
    return list(dict.fromkeys([*chosen, *main]))


def _jq(command: Command) -> str:
    shapes = [outcome.shape for outcome in command.own.outcomes if outcome.shape]
    keys = (
        _keys_to_print(command.own)
        if all(types_of(s) == {"object"} for s in shapes)
        else []
    )
    names = (
        key if key.isascii() and key.isidentifier() else as_json(key) for key in keys
    )
    program = f"{{{', '.join(names)}}}" if keys else "."
    jq = f"jq{' -c' if command.own.is_stream else ''} {shlex.quote(program)}"
    if command.own.prose:
        jq = f"jq -cR {shlex.quote(f'fromjson? | iterables | {program}')}"
    if command.own.name == "file" or not command.usage:
        name = command.file.name if command.own.name == "file" and command.file else ""
        return f"{jq} {shlex.quote(name or 'output.json')}"
    usage, count = command.usage[0], 1
    while count:
        usage, count = _OPTION.subn("", usage)
    usage = _CHOICE.sub(lambda choice: (choice[1] or choice[2]).strip(), usage)
    redirection = " 2>&1 >/dev/null" if command.own.name == "stderr" else ""
    # Without pipefail, the status would be that of jq.
    return f"set -o pipefail\n{usage.strip()}{redirection} | {jq}"


def _python(contract: Contract, command: Command) -> Listing:
    module = imported = command.slug
    if module in _BUILTINS:
        module, imported = f"{module}_command", f"{module} as {module}_command"
    is_stream = command.own.is_stream
    process, result = (
        f"{name}_" if name == module else name
        for name in ("process", "record" if is_stream else "result")
    )
    classes = outcome_names(command, PYTHON)
    cases, lines = _outcomes_to_show(command), []
    for outcome, record, field in cases:
        lines += [
            f"    case {module}.{classes[outcome]}():",
            f"        print({result}.{attribute_names(record)[field.key]})",
        ]
    if cases and (is_stream or len(command.outcomes) > len(cases)):
        lines += ["    case _:", f"        print({result})"]
    lines = [f"match {result}:", *lines] if lines else [f"print({result})"]
    # Two pipes cannot be followed in one plain loop.
    is_followed = (
        is_stream and command.own.name == "stdout" and len(command.channels) == 1
    )
    read = f"{module}.parse({process})"
    opening, ending = [], []
    if command.asides:
        opening, read = [f"channels = {read}"], f"channels.{command.own.name}"
        ending = [f"print(channels.{channel.name})" for channel in command.asides]
    if is_followed:
        read = f"{module}.stream({process}.stdout, exit_code={process}.wait)"
    if is_stream:
        start = f"for {result} in {read}:"
        lines = [f"    {line}" for line in lines]
    else:
        start = f"{result} = {read}{'.value' if command.own.gives_prose else ''}"
    lines = [
        f"from {package_name(contract)} import {imported}",
        "",
        *opening,
        start,
        *lines,
        *ending,
    ]
    caption = phrase(
        "with_python_stream" if is_followed else "with_python", name=code(process)
    )
    return Listing(caption, fenced("\n".join(lines), "python"))


def _typescript(contract: Contract, command: Command) -> Listing:
    exports = exports_of(contract, command)
    result, lines = "record" if command.own.is_stream else "result", []
    for outcome, _, field in _outcomes_to_show(command):
        is_name = field.key.isascii() and field.key.isidentifier()
        key = f".{field.key}" if is_name else f"[{string(field.key)}]"
        lines += [
            f"  case {string(outcome.name)}:",
            f"    console.log({result}.value{key});",
            "    break;",
        ]
    rest = f"console.log({result});"
    lines = (
        [f"switch ({result}.outcome) {{", *lines, "  default:", f"    {rest}", "}"]
        if lines
        else [rest]
    )
    args = "args" if command.program else "args, { program }"
    if not exports.runner:
        function, lines = "parse", ["const result = parse(stdout);", *lines]
    elif command.own.is_stream:
        loop = f"for await (const record of follow({args})) {{"
        function, lines = "follow", [loop, *(f"  {line}" for line in lines), "}"]
    else:
        function, lines = "run", [f"const result = await run({args});", *lines]
    module = string(f"./{exports.package}/{exports.runner or exports.module}")
    lines = [f"import {{ {function} }} from {module};", "", *lines]
    return Listing(Phrase("with_typescript"), fenced("\n".join(lines), "ts"))
