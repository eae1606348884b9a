"""The folder in which the targets run, and the limits on what they can reach."""

import json
import os
import socket
import sys
import tempfile
from contextlib import chdir, contextmanager
from pathlib import Path
from unittest.mock import patch

import kingsolve
from kingsolve.formats.templates import map_template
from kingsolve.formats.values import read_value
from kingsolve.puzzles.collection import BUNDLED
from tests.formats.samples import CASES, EDITION, EXAMPLE

from .oracles import Finding
from .samples import BOARD, NOTATION


@contextmanager
def confined():
    """Work in a new folder. To a reader no other file exists but kingsolve's own, and no bot is imported."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        _write_samples()
        own = [folder, Path(kingsolve.__file__).parent, BUNDLED, CASES]
        with (
            patch("kingsolve.formats.read.open", _only_in(own, open), create=True),
            patch("os.stat", _only_in([*own, sys.prefix, sys.base_prefix], os.stat)),
            patch("kingsolve.bots.spec.import_module", _forbidden("an import")),
            patch.object(socket.socket, "__init__", _forbidden("a socket")),
            patch("os.fsync", lambda descriptor: None),  # only for speed
        ):
            yield


def _write_samples():
    for name, text in {
        "position.json": json.dumps(EXAMPLE),
        "edition.json": json.dumps(EDITION),
        "value.json": json.dumps(read_value(None).to_dict()),
        "map.toml": map_template(),
        "layout.toml": 'boards = ["board.toml", "gulf-1"]',
        "board.toml": BOARD,
        "plan.txt": NOTATION,
    }.items():
        Path(name).write_text(text, encoding="utf-8")
    if hasattr(os, "mkfifo"):
        os.mkfifo("pipe.json")


def _only_in(folders, function):
    roots = [root(folder) for folder in folders for root in (os.path.abspath, os.path.realpath)]

    def fenced(path, *others, **options):
        if not isinstance(path, int):
            whole = os.path.abspath(os.fsdecode(path)) + os.sep
            if not any(whole.startswith(root + os.sep) for root in roots):
                raise FileNotFoundError(2, "No such file or directory")
        return function(path, *others, **options)

    return fenced


def _forbidden(what):
    def refuse(*_, **__):
        raise Finding(f"the input led to {what}")

    return refuse
