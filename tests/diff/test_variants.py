"""Each variant and each definition is compared with its own earlier self."""

import pytest
from tests.diff.test_schemas import INT, NUM, STR, obj, one, some

BOOK = obj("name", name=STR, pages=INT, isbn=STR)
DISC = obj("name tracks", name=STR, tracks=INT)
FILM = obj("label", label=STR, minutes=INT)
# Shares most of its keys with BOOK, and old readers accept it as one.
COMIC = obj("name", name=STR, pages=INT, artist=STR)


@pytest.fixture
def diff(project):
    def run(old, new):
        files = project.write("old/s.json", old), project.write("new/s.json", new)
        findings = project.run("diff", *files, "--json").json["findings"]
        return [(finding["rule"], finding["path"]) for finding in findings]

    return run


def inline(**variants):
    return obj(item=some(*variants.values()))


def referred(**variants):
    refs = ({"$ref": f"#/$defs/{name}"} for name in variants)
    return obj(item=some(*refs)) | {"$defs": variants}


@pytest.mark.parametrize("store", [inline, referred])
@pytest.mark.parametrize("added", [FILM, COMIC, obj(name=STR), obj("url", url=STR)])
@pytest.mark.parametrize("book", [BOOK, obj("name", **BOOK["properties"], year=INT)])
def test_a_new_variant_is_not_an_old_one_that_lost_keys(diff, store, added, book):
    old = store(Book=BOOK, Disc=DISC)
    found = diff(old, store(Added=added, Disc=DISC, Book=book))
    assert {rule for rule, _ in found if not rule.startswith("python-")} <= {
        "variant-added",
        "key-added",
    }
    assert (("key-added", "item.year") in found) == (book is not BOOK)


@pytest.mark.parametrize("store", [inline, referred])
def test_a_key_that_is_lost_beside_a_new_variant_is_reported(diff, store):
    shorter = obj("name", name=STR, pages=INT)
    found = diff(store(Book=BOOK, Disc=DISC), store(Film=FILM, Disc=DISC, Book=shorter))
    assert ("variant-added", "item") in found
    assert [path for rule, path in found if rule == "key-removed"] == ["item.isbn"]


def defining(**definitions):
    return {"$defs": definitions}


@pytest.mark.parametrize(
    ("new", "found"),
    [
        (defining(Pod=obj(size=INT)), [("key-removed", "$defs/Pod/name")]),
        (defining(Pod=obj(name=STR, size=NUM)), [("type-widened", "$defs/Pod/size")]),
        (defining(Pod=obj(name=STR, size=INT), Job=FILM), []),
        (
            defining(Unit=obj(size=INT) | {"x-python-name": "Pod"}),
            [("key-removed", "$defs/Unit/name")],
        ),
        (defining(Job=FILM), [("python-class-removed", "Pod")]),
    ],
)
def test_an_unused_definition_is_compared(diff, new, found):
    assert diff(defining(Pod=obj(name=STR, size=INT)), new) == found


def test_definitions_that_come_down_to_a_branch_keep_their_own_keys(diff):
    old = defining(Book=one(BOOK), Disc=one(DISC))
    assert diff(old, old) == []
    new = defining(Book=one(BOOK), Disc=one(obj("name", name=STR)))
    assert diff(old, new) == [("key-removed", "$defs/Disc/tracks")]


def test_an_edit_that_a_used_and_an_unused_definition_share_is_one_finding(diff):
    def schema(size):
        pod = {"$ref": "#/$defs/Pod"}
        return obj(pod=pod) | defining(Pod=obj(size=size), Unused=obj(pod=pod))

    assert diff(schema(INT), schema(NUM)) == [("type-widened", "pod.size")]
