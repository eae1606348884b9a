import json
from typing import NamedTuple

import pytest

from kingsolve.cli import main


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def run(capfd):
    """The command, with all that reaches the two streams, from native code too."""

    def command(*arguments):
        return Run(main([str(argument) for argument in arguments]), *capfd.readouterr())

    return command


@pytest.fixture
def file(tmp_path):
    def write(data, name="file.json"):
        (tmp_path / name).write_text(json.dumps(data))
        return tmp_path / name

    return write
