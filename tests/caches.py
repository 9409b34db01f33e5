"""Does once the pure work that thousands of tests would each repeat."""

import compileall
import functools
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType

import jinja2

import envelopegen
from envelopegen.workflows.vendor import edits


def compile_envelopegen():
    """With PYTHONDONTWRITEBYTECODE set, each process that a test starts would do so."""
    compileall.compile_dir(Path(envelopegen.__file__).parent, quiet=2)


def share_runtime_code(monkeypatch):
    """Every generated package has its own copy of the same runtime."""
    source_to_code = SourceFileLoader.source_to_code

    def shared(loader, source, path, *args, **options):
        if Path(path).parent.name == "_runtime":
            return _in_file(_compiled(source), str(path))
        return source_to_code(loader, source, path, *args, **options)

    monkeypatch.setattr(SourceFileLoader, "source_to_code", shared)


@functools.cache
def _compiled(source):
    return compile(source, "", "exec", dont_inherit=True)


def _in_file(code, path):
    constants = [
        _in_file(c, path) if type(c) is CodeType else c for c in code.co_consts
    ]
    return code.replace(co_filename=path, co_consts=tuple(constants))


def share_fingerprints(monkeypatch):
    """`vendor` parses every file, and most are the runtime's."""
    monkeypatch.setattr(edits, "_of_meaning", functools.cache(edits._of_meaning))


def share_template_code(monkeypatch):
    """Every run of envelopegen makes its own Jinja environment, with the same settings."""
    compile_template, known = jinja2.Environment.compile, {}

    def shared(environment, source, name=None, filename=None, **options):
        if "envelopegen_templates" not in (filename or ""):
            return compile_template(environment, source, name, filename, **options)
        key = source, name, filename
        if key not in known:
            known[key] = compile_template(environment, *key)
        return known[key]

    monkeypatch.setattr(jinja2.Environment, "compile", shared)
