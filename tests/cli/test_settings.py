import pytest

TARGET = '[custom.keys]\ntemplate = "a"\n'


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ('# the targets\ntargets = [\n"docs",\n"pyton",\n]', 4, 'mean "python"?'),
        ('out = "folders"\n[folders]\npyton = "src"', 3, 'mean "python"?'),
        ('out = ""', 1, '"out" must be a path.'),
        ('out = "a\\u0000"', 1, '"out" must be a path.'),
        ("\ntool = 1", 2, '"tool" is not a setting.'),
        ("[tool]\nenvelopegen = 1", 2, "must be a table."),
        (TARGET, 1, 'The target "keys" needs a "path".'),
        (TARGET + 'path = "b"\neach = "cmd"', 4, '"contract" or "command".'),
        (TARGET + 'path = "b"\neech = "command"', 4, 'mean "each"?'),
        ('[custom.docs]\ntemplate = "a"\npath = "b"', 1, "built-in target"),
    ],
)
def test_a_bad_setting_is_named_at_its_line(project, text, line, said):
    project.write("envelopegen.toml", text.encode())
    run = project.run("generate", "--json")
    (finding,) = run.json["findings"]
    assert (run.status, finding["rule"], finding["line"]) == (2, "bad-setting", line)
    assert said in finding["message"]


@pytest.mark.parametrize("file", ["envelopegen.toml", "pyproject.toml"])
def test_the_tool_table_works_in_either_file(project, file):
    project.write(file, '[tool.envelopegen]\nout = "built"\ntargets = ["jsonschema"]')
    run = project.run("generate", project.write("t.json", {"type": "null"}), "--json")
    assert run.json["written"] == ["built/jsonschema/t/t.json"]
