"""What a model prints passes the contract that `import` made from it, and little else."""

import json
import re
import subprocess
import sys
import textwrap

import jsonschema
import pytest

HEAD = """
import collections, enum, ipaddress, json, re, uuid
from dataclasses import dataclass
from datetime import *
from decimal import Decimal
from fractions import Fraction
from math import inf, nan
from pathlib import Path
from typing import *
from pydantic import *
from typing_extensions import TypedDict

class Level(enum.IntEnum):
    LOW = 1

class Access(enum.Flag):
    READ = 1
    WRITE = 2

class Point(NamedTuple):
    x: int
    y: int = 0

class Hidden(BaseModel, frozen=True):
    shown: int = 0
    hidden: int = Field(exclude=True)

def text(pattern, **more):
    return Annotated[str, StringConstraints(pattern=pattern, **more)]
"""
# A field's type, values that it takes, and JSON that it cannot print.
FIELDS = [
    ("datetime", "datetime(2027, 1, 2), datetime(1, 1, 1, 0, 0, 0, 5, UTC)", "2027"),
    ("NaiveDatetime", "datetime(2027, 1, 2)", "2027-01-02T00:00:00Z"),
    ("AwareDatetime", "datetime(2027, 1, 2, tzinfo=UTC)", "2027-01-02T00:00:00"),
    ("date", "date.min, date.max", "2027-02-30"),
    ("time", "time(3, 4), time(3, 4, 5, 6, timezone(timedelta(hours=-2)))", "3"),
    ("timedelta", "timedelta(0), timedelta(-400, 1.5), timedelta.max, 3601", "1s"),
    ("Decimal", "'1E-7', '-0', '1e30', '12.50'", "NaN"),
    ("Annotated[Decimal, Field(allow_inf_nan=True)]", "'NaN', '-inf', 1", "one"),
    ("condecimal(max_digits=3, decimal_places=1)", "'1.50000', '1E+1'", "one"),
    ("float", "1.5, inf, nan", "1.5"),
    ("float | None", "None, inf", "1.5"),
    ("NonNegativeFloat", "0, inf", -1),
    ("FiniteFloat", "1.5", None),
    ("confloat(ge=0, le=1, multiple_of=0.1)", "0.1 * 3", None),
    ("Fraction", "Fraction(1, 3)", []),
    ("complex", "1j", 1),
    (
        "HttpUrl",
        "'https://example.org/a|b?c[]={d}', 'http://é.example/' + 'é' * 900",
        "ftp://a",
    ),
    ("AnyUrl", "'file:///a b', 'git+ssh://example.org/^'", "example.org"),
    ("PostgresDsn", "'postgres://a.example,b.example/c'", 1),
    ("Path", "'a b/é', ''", 1),
    ("uuid.UUID", "uuid.UUID(int=1)", "1"),
    ("conbytes(min_length=2, max_length=2)", "'é'.encode()", 1),
    ("Base64Bytes", "b'YQ=='", 1),
    ("Annotated[SecretStr, Field(min_length=12)]", "'a' * 12", 1),
    ("ipaddress.IPv4Address", "'192.0.2.1'", "192.0.2"),
    ("ipaddress.IPv6Address", "'::', 'fe80::1%eth0', '::ffff:192.0.2.1'", "192.0.2.1"),
    ("IPvAnyNetwork", "'192.0.2.0/24'", 1),
    ("re.Pattern", "'(?P<a>b)(?i:c)'", 1),
    ("ByteSize", "'1KB'", []),
    ("Json[list[int]]", "'[1]'", "[1]"),
    ("Access", "Access.READ | Access.WRITE, Access(0)", "READ"),
    ("Point", "Point(1)", ["1"]),
    ("collections.deque[int]", "[1]", ["1"]),
    ("collections.Counter[str]", "{'a': 1}", {"a": "1"}),
    ("Sequence[int]", "(1, 2)", ["1"]),
    ("set[str]", "{'a', 'b'}", ["a", "a"]),
    ("set[Level]", "{Level.LOW}", [1, 1]),
    ("set[Hidden]", "{Hidden(hidden=1), Hidden(hidden=2)}", [1]),
    ("dict[Level, int]", "{Level.LOW: 1}", {"2": 1}),
    ("dict[Literal[1, 2], int]", "{1: 1}", {"3": 1}),
    ("dict[Literal[True, 'a'], int]", "{True: 1}", {"a": "1"}),
    ("dict[PositiveInt | None, int]", "{1: 1, None: 2}", {"1": "1"}),
    ("dict[tuple[int, int], int]", "{(1, 2): 1}", {"1": "1"}),
    ("dict[datetime, int]", "{datetime(2027, 1, 2): 1}", {"today": 1}),
    (r"dict[text(r'^\w+$'), int]", "{'é': 1}", {"a b": 1}),
    ("Annotated[int, PlainSerializer(lambda n: [n])]", "1", ...),
    ("Annotated[int, WrapSerializer(lambda n, write: [write(n)])]", "1", ...),
    ("Annotated[int, PlainSerializer(str, return_type=str)]", "1", 1),
    (
        "SerializeAsAny[Hidden]",
        "create_model('More', __base__=Hidden, b=(int, 1))(hidden=1)",
        ...,
    ),
    (r"text(r'^\w+$')", "'josé', 'हिन्दी', 'a‿b'", "jo sé"),
    (r"text(r'^\d{2}\s\S\D\W$')", r"'٧7\x85\ufeffé€'", "éé aa-"),
    (r"text(r'^[^\W\d]+$')", "'é'", "é1"),
    (r"text(r'^\w+(\s\w+)*$')", r"'é\u2003b'", "a  b"),
    (r"text(r'^a\B')", "'aé'", "a-"),
    ("text('^.+$')", r"'a\rb'", "a\nb"),
    ("text('(?i)^[a-k]s$')", "'Aſ', 'kS'", "ls"),
    (r"text(r'\A[[:alpha:]&&[^a]]\p{Greek}\x{e9}\z')", "'bαé'", "aαé"),
    ("text('(?x) ^ a $')", "'a'", "b"),
    (r"text('(?x) ^ [a b]+ \\  # [ and more\n (?-x:c d) $')", "'ab c d'", "a b c d"),
    (r"text(re.compile('^ [a b]+ # [\n $', re.VERBOSE))", "'a b'", "a#"),
    ("text('(?m)^a$')", r"'b\na\nb'", "b\ra"),
    ("text(re.compile(r'(?m:^a)(?#why)$'))", r"'b\na'", "a\nb"),
    ("text('(?U)^a+$')", "'aa'", "ab"),
    (r"text(re.compile(r'(?x) ^ (a) \1 0 $'))", "'aa0'", "a0"),
    ("text('^[a-z]+$', to_upper=True)", "'abc'", "A1"),
    ("text(re.compile('^(?P<c>a)(?P=c)b{,2}$'))", r"'aab\n'", "aabbb"),
    (r"text(re.compile(r'^(?!\d)\w+$', re.IGNORECASE))", "'é1', 'ア'", "1a"),
    (r"text(re.compile(r'^\w$', re.ASCII))", "'a'", "é"),
]
DEFAULTS = [
    ("int = None", "1"),
    ("str = Field('', min_length=1)", 1),
    ("int = Field(-1, ge=0)", -2),
    ("list[int] = Field(default_factory=list, min_length=1)", ["1"]),
    ("Hidden = None", 1),
    ("Literal['a'] | None = 'b'", 1),
    ("float = inf", "1"),
    ("int = Field(0, exclude_if=lambda n: not n)", "1"),
]


def imported(project, source):
    """Import the model `Report`, and give the lines that the module prints when run."""
    project.write("report.py", HEAD + textwrap.dedent(source))
    run = project.run("import", "report.py:Report", "--name", "tool")
    assert run.status == 0, run.output
    assert project.run("generate", "--json").rules == []
    command = [sys.executable, "-W", "ignore", "report.py"]
    return subprocess.check_output(command, encoding="utf-8").split("\n")[:-1]


def findings(project, stdout):
    project.write("run.json", {"command": "report", "exit": 0, "stdout": stdout})
    found = project.run("verify", "--captures", "run.json", "--json").json["findings"]
    return [finding["message"] for finding in found if finding["severity"] == "error"]


def test_each_type_keeps_the_promises_that_are_true(project):
    source = "class Report(BaseModel):\n"
    for number, (annotation, _, _) in enumerate(FIELDS):
        source += f"    f{number}: list[{annotation}]\n"
    given = (f"f{number}=[{field[1]}]" for number, field in enumerate(FIELDS))
    source += f"report = Report({', '.join(given)})\n"
    source += "print(json.dumps(json.loads(report.model_dump_json())))"
    [line] = imported(project, source)
    assert findings(project, line) == []
    printed = json.loads(line)
    exported = json.loads(project.read("generated/jsonschema/tool/report.json"))
    jsonschema.validate(printed, exported)
    for number, (annotation, _, wrong) in enumerate(FIELDS):
        if wrong is not ...:
            changed = json.dumps(printed | {f"f{number}": [wrong]})
            assert findings(project, changed), annotation


def test_a_default_that_is_never_validated_passes(project):
    source = "class Report(BaseModel):\n"
    source += "".join(f"    f{n}: {field}\n" for n, (field, _) in enumerate(DEFAULTS))
    [line] = imported(project, source + "print(Report().model_dump_json())")
    assert findings(project, line) == []
    for number, (field, wrong) in enumerate(DEFAULTS):
        assert findings(project, json.dumps({f"f{number}": wrong})), field


def test_settings_and_serializers_of_a_model_apply(project):
    source = """
        class Flat(BaseModel):
            n: int = 1

            @model_serializer
            def flat(self):
                return "flat"

        class A(BaseModel):
            n: int = 1

        class B(BaseModel):
            n: int = 2

        class Report(BaseModel, extra="allow", ser_json_inf_nan="strings",
                     ser_json_timedelta="float", ser_json_bytes="base64"):
            ratio: float = Field(inf, validate_default=True)
            took: timedelta = timedelta(1)
            data: conbytes(max_length=1) = b"a"
            flat: Flat = Flat()
            at: datetime = datetime(2027, 1, 2)
            either: Annotated[
                Annotated[A, Tag("A")] | Annotated[B, Tag("B")],
                Discriminator(lambda value: type(value).__name__),
            ] = A()

            @field_serializer("at")
            def year(self, at):
                return at.year

        print(Report(more=1).model_dump_json())
    """
    [line] = imported(project, source)
    assert findings(project, line) == []
    assert findings(project, line.replace("Infinity", "Endless"))


def test_keys_pass_by_name_and_by_alias(project):
    source = """
        class Always(BaseModel, serialize_by_alias=True):
            line_count: int = Field(alias="lineCount")

        class File(BaseModel):
            file_name: str = Field(alias="fileName")
            always: Always

        class Report(BaseModel):
            files: list[File]

        report = Report(files=[{"fileName": "a", "always": {"lineCount": 1}}])
        print(report.model_dump_json())
        print(report.model_dump_json(by_alias=True))
    """
    for line in imported(project, source):
        assert findings(project, line) == []
        assert findings(project, line.replace("lineCount", "line_count"))
        assert findings(project, re.sub("file_?[nN]ame", "name", line))
    names = re.findall(
        r"^  (\w+):", project.read("schemas/tool/models.yaml"), re.MULTILINE
    )
    assert names == ["Always", "File", "FileByName", "Report", "ReportByName"]


@pytest.mark.parametrize(
    "head", ["@dataclass\nclass Report:", "class Report(TypedDict):"]
)
def test_a_plain_class_passes_as_json_or_pydantic_prints_it(project, head):
    source = """
        at: datetime
        took: timedelta
        cost: Decimal
        ratio: float

    report = Report(at=datetime(2027, 1, 2), took=timedelta(1), cost=Decimal("NaN"), ratio=1.5)
    print(json.dumps(getattr(report, "__dict__", report), default=str))
    print(TypeAdapter(Report).dump_json(report).decode())
    """
    for line in imported(project, head + textwrap.dedent(source)):
        assert findings(project, line) == []
        assert findings(project, line.replace("1.5", "null"))
