import io
import sys

import pytest

from tests.cli.conftest import file, run  # noqa: F401


@pytest.fixture
def typed(run, monkeypatch, tmp_path):  # noqa: F811
    """Runs a command in an empty folder, with the text as its standard input."""
    monkeypatch.chdir(tmp_path)

    def command(name, text, *arguments):
        monkeypatch.setattr(sys, "stdin", io.StringIO(text))
        return run(name, *arguments)

    return command
