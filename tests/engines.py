"""Makes a runtime read with only one of its engine's two parts."""

import importlib
import math

ENGINES = ("interpreter", "fast path")


def use_engine(name, runtime, monkeypatch):
    """`runtime` is the name of that package. None of its shapes may have been read yet."""
    module = importlib.import_module(f"{runtime}.interpreter")
    is_fast = name == "fast path"
    monkeypatch.setattr(module, "USES_TO_COMPILE", -1 if is_fast else math.inf)
    if not is_fast:
        return
    read = module.Interpreter.read

    def read_without_falling_back(interpreter, shape, value, **options):
        """A fast path that always missed would be right, and ten times slower."""
        before = len(interpreter.faults)
        result = read(interpreter, shape, value, **options)
        if len(interpreter.faults) == before == 0:
            assert shape.compiled(value, None) is not module.MISFIT, value
        return result

    monkeypatch.setattr(module.Interpreter, "read", read_without_falling_back)
