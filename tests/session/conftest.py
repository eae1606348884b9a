from tests.cli.conftest import file, run  # noqa: F401
