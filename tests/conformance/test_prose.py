"""Whatever surrounds them, a reader gives exactly the printed records, or it raises."""

import json
import time
from random import Random

import pytest
from tests.conformance.test_conformance import CONTRACTS

from envelopegen.contract.fitting.outcomes import Read, reader_of, values_read
from envelopegen.contract.lower.contract import load
from envelopegen.runtime import ContractError, Run
from envelopegen.runtime.streams import Reading

PROSE = ["warning: slow", "[1/2] start", 'got {"a": 1}', "\x1b[1mdone\x1b[0m", "f() {"]
BEFORE = ["⠋ ", "50%", "50%\r", "|\b", "\x1b[2K", "\x1b]0;a\a", "Scanning... ", "[#"]
WORDS = ["a", "é", "]", "{", '"', "\\", '{"n": 1}']


def random_record(random, depth=0):
    """Each object inside it would fit the contract too."""
    members = [("n", random.randrange(100)), ("name", random.choice(WORDS))]
    if depth < 2 and random.random() < 0.6:
        inner = random_record(random, depth + 1)
        members.append(("in", random.choice([inner, [inner], [1, [inner]]])))
    random.shuffle(members)
    return dict(members)


def decorated(text, random):
    if random.random() < 0.1:
        text = "".join(f"\x1b[1;34m{c}\x1b[0m" if c in "{}[]:" else c for c in text)
    if random.random() < 0.1:  # Another thread prints in the middle.
        at = random.choice([i + 1 for i, c in enumerate(text) if c in "{,\n"])
        text = f"{text[:at]}warning: slow\n{text[at:]}"
    return random.choice(BEFORE) + text if random.random() < 0.3 else text


def random_run(random, command):
    """A text, and the records that are whole in it."""
    text, ends = random.choice(["", "\ufeff"]), []
    for _ in range(1 if command == "document" else random.randint(1, 3)):
        text += "".join(
            f"{line}\n" for line in random.sample(PROSE, random.randint(0, 2))
        )
        record = random_record(random)
        indent = random.choice([None, None, None, 0, 2, "\t"])
        text += decorated(json.dumps(record, indent=indent), random)
        ends.append((text.rindex("}"), record))
        text += random.choice(["\n", "\r\n"])
    cut = random.randint(0, len(text)) if random.random() < 0.3 else len(text)
    return text[:cut], [record for end, record in ends if end < cut]


@pytest.fixture
def reader(project):
    def reader(command):
        entry = CONTRACTS["prose"]["commands"][command].copy()
        del entry["runs"]
        head = {"format": 1, "name": "tool", "version": 1}
        path = project.write("contract.yaml", head | {"commands": {"go": entry}})
        return reader_of(load(path).command("go").own)

    return reader


@pytest.mark.parametrize("command", ["lines", "values", "document"])
def test_the_printed_records_or_an_error(reader, command):
    random, go, whole = Random(command), reader(command), 0
    for _ in range(1500):
        text, records = random_run(random, command)
        try:
            reads = values_read(go, Run(random.choice([text, text.encode()]), 0))
        except ContractError:
            continue
        assert [r.value for r in reads if r.outcome.shape] == records, text
        whole += bool(records)
    assert whole > 100


@pytest.mark.parametrize("command", ["lines", "values"])
def test_a_reader_that_goes_on_takes_no_inner_object(reader, command):
    text = 'Scanning... {\n"n": 1,\n"in": [\n{"n": 2}\n]\n}\n[\n {"n": 3},\n x\n {"n": 4}\n]\n{"n": 5}\n'
    faults = []
    reads = Reading(reader(command), Run(text, 0), faults.append).whole(text)
    assert [read.value for read in reads if type(read) is Read] == [{"n": 5}]
    assert faults[0].line == 2


@pytest.mark.parametrize("size", [1, 7, 1000])
@pytest.mark.parametrize("opening", ["[\n", '{"in": [\n', '[{"n": 1},\n'])
def test_nor_an_item_of_a_broken_value_that_is_not_indented(reader, opening, size):
    closing = "]}" if opening[0] == "{" else "]"
    text = opening + '{"n": 2},\nx\n{"n": 3},\n{"n": 4}\n' + closing + '\n{"n": 5}\n'
    faults = []
    reading = Reading(reader("values"), Run(text, 0), faults.append)
    chunks = [text[at : at + size] for at in range(0, len(text), size)]
    reads = [*reading.feed(chunks), *reading.end()]
    assert [read.value for read in reads if type(read) is Read] == [{"n": 5}]
    assert [fault.line for fault in faults] == [1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('\x1b[1m{"n":1}\n', "JSON mixed with terminal codes"),
        ('Scanning... {"n":1}\n', "JSON mixed with other text"),
        ('Scanning... [\n{"n":1}\n]\n', "a part of a larger JSON value"),
        ('Scanning... {"na', "JSON that is cut off"),
    ],
)
def test_the_error_names_the_cause(reader, text, cause):
    with pytest.raises(ContractError, match=cause):
        reader("lines").parse(Run(text, 0))


@pytest.mark.parametrize(
    "unit",
    [
        "[",
        "[1,",
        "[1] ",
        "[b] ",
        "\x1b[1m[b]",
        '{"a":',
        '{"a" x} ',
        '\\"',
        '"',
        "\x1b]",
        "\x1b[1",
        " ",
    ],
)
def test_a_long_line_of_prose_takes_linear_time(reader, unit):
    go, start = reader("lines"), time.process_time()
    assert len(go.parse(Run(f"see [b] {unit * 30_000} {{x}}\n", 0))) == 1
    assert time.process_time() - start < 3
