from tests.runs.verify.conftest import tool  # noqa: F401
