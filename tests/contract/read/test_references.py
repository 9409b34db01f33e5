"""References resolve by RFC 3986, under any scheme."""

import pytest

TARGET = {"type": "string"}


def assert_reaches_the_target(models):
    models.parse('{"a": "text"}')
    with pytest.raises(models.ContractError):
        models.parse('{"a": 1}')


def referring(reference, **keys):
    return {"type": "object", "properties": {"a": {"$ref": reference}}, **keys}


@pytest.mark.parametrize(
    ("base", "reference", "target"),
    [
        ("app://e.test/s/root", "item", "app://e.test/s/item"),
        ("app://e.test/s/t/root", ".././item", "app://e.test/s/item"),
        ("app://e.test/s/root", "../../../item", "app://e.test/item"),
        ("app://e.test/s/root", "/item", "app://e.test/item"),
        ("app://e.test/s/root", "//f.test/item", "app://f.test/item"),
        ("app://e.test/s/root?v=1", "?v=2", "app://e.test/s/root?v=2"),
        ("app://e.test/s/root", ".", "app://e.test/s/"),
        ("app://e.test", "item", "app://e.test/item"),
        ("app:/s/root", "item#", "app:/s/item"),
        ("https://e.test/s//root", "item", "https://e.test/s//item"),
        ("https://[2001:db8::1]/root", "item", "https://[2001:db8::1]/item"),
        ("urn:example:root", "urn:example:item", "urn:example:item"),
        ("urn:example:s/root", "item", "urn:example:s/item"),
        ("tag:e.test,2027:s/root", "item", "tag:e.test,2027:s/item"),
        ("file:///nowhere/root.json", "item.json", "file:///nowhere/item.json"),
        ("APP://E.test/s/root", "%69tem", "app://e.test/s/x/../item"),
        ("app://e.test/root", "é b%2fc", "app://e.test/%c3%a9%20b%2Fc"),
    ],
)
def test_a_reference_finds_an_identifier(project, base, reference, target):
    keys = {"$id": base, "$defs": {"item": {"$id": target, **TARGET}}}
    assert_reaches_the_target(project.models(referring(reference, **keys)))


@pytest.mark.parametrize("base", ["app://e.test/root", "urn:example:root"])
@pytest.mark.parametrize(
    ("key", "token"),
    [("a/b c", "a~1b%20c"), ("~1", "~01"), ("%25", "%2525"), ("é", "%C3%A9"), ("", "")],
)
def test_a_pointer_is_decoded_once(project, base, key, token):
    keys = {"$id": base, "$defs": {key: TARGET}}
    assert_reaches_the_target(
        project.models(referring(f"{base}#/$defs/{token}", **keys))
    )


def test_a_pointer_keeps_the_identifier_that_it_passes(project):
    inner = {
        "$id": "app://e.test/inner",
        "x-more": {"$ref": "#/$defs/item"},
        "$defs": {"item": TARGET},
    }
    keys = {"$defs": {"inner": inner, "item": {"type": "integer"}}}
    assert_reaches_the_target(project.models(referring("#/$defs/inner/x-more", **keys)))


@pytest.mark.parametrize(
    "base", ["app://e.test/root", "urn:example:root", "file:///nowhere/root.json"]
)
def test_a_relative_reference_finds_the_file_beside(project, base):
    project.write("my item.json", TARGET)
    assert_reaches_the_target(
        project.models(referring("my%20item.json", **{"$id": base}))
    )


def test_an_inner_identifier_leads_to_its_folder(project):
    project.write("item.json", {"type": "integer"})
    project.write("inner/item.json", TARGET)
    inner = {"$id": "inner/", "$ref": "item.json"}
    keys = {"$id": "app://e.test/s/root", "$defs": {"inner": inner}}
    assert_reaches_the_target(project.models(referring("inner/", **keys)))


@pytest.mark.parametrize("start", ["file:", "file://", "FILE://localhost"])
def test_a_file_uri(project, start):
    path = project.write("item.json", TARGET).as_uri().removeprefix("file://")
    assert_reaches_the_target(project.models(referring(start + path)))


def test_the_settings_map_any_scheme(project):
    project.write("envelopegen.toml", '[references]\n"app://E.test/é/" = "saved"')
    project.write("saved/item.json", TARGET)
    schema = referring("../%C3%A9/item.json", **{"$id": "app://e.test/s/root"})
    assert_reaches_the_target(project.models(schema))
