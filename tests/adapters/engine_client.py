"""Two ways to talk to the engine: a process of its own, and a server in this one."""

import io
import json
import subprocess
import sys

from kingsolve.adapters.engine.methods import METHODS
from kingsolve.adapters.engine.server import Server

KINGSOLVE = [sys.executable, "-m", "kingsolve"]


def request(id, method, /, **params):
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": params}


def line_of(message):
    return (message if isinstance(message, bytes) else json.dumps(message).encode()) + b"\n"


def exchange(*messages, methods=METHODS, jobs=1):
    """All that a server writes when this is its whole input."""
    sink = io.BytesIO()
    Server(methods, sink, jobs).serve(io.BytesIO(b"".join(map(line_of, messages))))
    return [json.loads(line) for line in sink.getvalue().decode("ascii").splitlines()]


def ask(method, /, **params):
    [response] = exchange(request(1, method, **params))
    return response.get("result") or response["error"]


class Engine(subprocess.Popen):
    def __init__(self, command=(*KINGSOLVE, "engine"), **options):
        pipe = subprocess.PIPE
        super().__init__(command, stdin=pipe, stdout=pipe, stderr=pipe, **options)

    def send(self, message):
        self.stdin.write(line_of(message))
        self.stdin.flush()

    def receive(self):
        return json.loads(self.stdout.readline())

    def call(self, method, /, **params):
        self.send(request(0, method, **params))
        return self.receive()["result"]

    def __exit__(self, kind, *rest):
        if kind:
            self.kill()
        super().__exit__(kind, *rest)
