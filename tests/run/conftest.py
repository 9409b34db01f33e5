from tests.verify.conftest import tool  # noqa: F401
