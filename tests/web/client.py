"""Calls the page's server as the page does."""

import base64
import http.client
import json
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit


class Refused(Exception):
    pass


class Client:
    def __init__(self, address):
        self.address, self.port = address, urlsplit(address).port
        self.received = []  # every answer's text

    def send(self, path, body=None, headers=None, method="POST"):
        """The connection and its response, which is not read yet."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        connection.request(method, path, body, {"Content-Type": "application/json"} | (headers or {}))
        return connection, connection.getresponse()

    def lines(self, method, /, **params):
        connection, response = self.send(f"/api/{method}", json.dumps(params))
        self.received.append(response.read().decode())
        connection.close()
        return [json.loads(line) for line in self.received[-1].splitlines()]

    def __call__(self, method, /, **params):
        last = self.lines(method, **params)[-1]
        assert "is_bug" not in last, (method, params)
        if "error" in last:
            raise Refused(last["error"])
        return last["result"]

    def open(self, files, **more):
        """Upload texts or bytes by name, and return the id of what was opened."""
        raw = {name: data.encode() if isinstance(data, str) else data for name, data in files.items()}
        encoded = {name: base64.b64encode(data).decode() for name, data in raw.items()}
        return self("open_files", files=encoded, **more)["address"].split("/")[2]

    def open_state(self, state):
        return self.open({"position.json": json.dumps(state.to_dict())})


@contextmanager
def serving(*arguments):
    """Run the command. Yields a client, the view in the address, and the process."""
    command = [
        sys.executable,
        "-m",
        "kingsolve",
        "serve",
        *map(str, arguments),
        "--port",
        "0",
        "--no-browser",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            address, _, view = process.stdout.readline().split()[-1].partition("#")
            yield Client(address), view, process
        finally:
            process.kill()
