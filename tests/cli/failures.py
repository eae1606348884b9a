"""The command in a process of its own, in which something real has gone wrong."""

import os
import resource
import signal
import stat
import sys
from functools import cache
from multiprocessing import forkserver, get_context
from pathlib import Path
from unittest import mock

from kingsolve.cli import main
from tests.cli.conftest import Run

_NOBODY = 65534


def full_disk(room=100):
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))


def full(descriptor):
    os.dup2(os.open("/dev/full", os.O_WRONLY), descriptor)


def closed_pipe(descriptor):
    reader, writer = os.pipe()
    os.close(reader)
    os.dup2(writer, descriptor)


def closed(descriptor):
    os.close(descriptor)
    setattr(sys, ("stdin", "stdout", "stderr")[descriptor], None)


def ctrl_c_while_writing():
    sync = os.fsync
    os.fsync = lambda descriptor: (signal.raise_signal(signal.SIGINT), sync(descriptor))


def read_only(path):
    """Only for calls that need no further import, which the user nobody may be unable to read."""
    os.chmod(".", 0o777)
    os.chmod(path, 0o555)
    if os.getuid() == 0:
        os.setuid(_NOBODY)


def _child(folder, arguments, failure, ends):
    os.chdir(folder)
    os.environ["TMPDIR"] = str(folder)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for descriptor, (name, end) in enumerate(zip(("stdin", "stdout", "stderr"), ends, strict=True)):
        os.dup2(end.fileno(), descriptor)
        stream = open(descriptor, "w" if descriptor else "r", closefd=False)  # noqa: SIM115
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)
    failure()
    status = main(arguments)
    sys.stdout.flush()  # as Python does on its way out
    sys.stderr.flush()
    os._exit(status)


@cache
def _context():
    """Forked from a server that is warm, a process starts in milliseconds."""
    forkserver.set_forkserver_preload(["tests.cli.warm_up"])
    with mock.patch.dict(os.environ, PYTHONPATH=os.pathsep.join(sys.path)):
        forkserver.ensure_running()
    return get_context("forkserver")


def run_with(failure, command, folder, typed=""):
    (stdin, typing), (out, stdout), (err, stderr) = (_context().Pipe(duplex=False) for _ in range(3))
    os.write(typing.fileno(), typed.encode())
    process = _context().Process(
        target=_child, args=(folder, command.split(), failure, (stdin, stdout, stderr))
    )
    process.start()
    for end in (stdin, typing, stdout, stderr):
        end.close()
    with out, err, open(out.fileno(), closefd=False) as output, open(err.fileno(), closefd=False) as errors:
        texts = output.read(), errors.read()
    process.join()
    return Run(process.exitcode, *texts)


def contents(folder):
    """Of every file under the folder; of a pipe or a link, only its kind."""
    kinds = {path: stat.S_IFMT(path.lstat().st_mode) for path in Path(folder).rglob("*")}
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if kind == stat.S_IFREG else kind
        for path, kind in kinds.items()
        if kind != stat.S_IFDIR
    }
