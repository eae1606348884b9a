"""The HTTP server: the page's files, and ``POST /api/METHOD`` with JSON in and out.

A method's keyword-only parameters are the request's keys. One that takes ``stop`` is a search: it answers
with a line of JSON for each report, and a last one with ``result`` or ``error``.
"""

import asyncio
import inspect
import json
import logging
import os
import socket
import threading
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import uvicorn
from pydantic import BaseModel, create_model
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kingsolve.formats.errors import Strict, check_size, validate
from kingsolve.formats.read import only_files
from kingsolve.game.errors import BadInput, KingsolveError
from kingsolve.web import analysis, editor, files, games, puzzles, reviews
from kingsolve.web.store import Json, Store

HOST = "127.0.0.1"
MAX_BODY = 8 * 1024 * 1024
MAX_SEARCHES = 2

Method = Callable[..., Json]

_METHODS: tuple[Method, ...] = (
    *(files.about, files.stored_list, files.stored_delete, files.draft_new, files.draft_from_game),
    *(files.open_files, files.draft_file, files.game_file),
    *(analysis.analysis_view, analysis.draw_plan, analysis.plan_step),
    *(analysis.suggest, analysis.evaluate, analysis.solve),
    *(puzzles.puzzle_list, puzzles.puzzle_view, puzzles.puzzle_step),
    *(puzzles.puzzle_solution, puzzles.puzzle_losses),
    *(games.game_new, games.game_view, games.game_step, games.game_undo, games.game_correct),
    *(games.game_play_planned, games.game_advance, games.game_hint),
    *(
        reviews.review_view,
        reviews.review_run,
        reviews.review_board,
        reviews.retry_step,
        reviews.retry_answer,
    ),
    *(editor.draft_view, editor.draft_undo, editor.draft_rename, editor.set_position, editor.set_edition),
    *(editor.paint, editor.lay_rail, editor.add_board, editor.change_board, editor.rename_map),
)
METHODS = {method.__name__: method for method in _METHODS}

_WAIT_SECONDS = 2  # for a search that was just stopped to give up its place
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}

_log = logging.getLogger(__name__)


class _OwnPageOnly:
    """Another site can reach loopback through the user's browser, also by a host name that it controls."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        self._hosts = {name + f":{port}" * (port != 80) for name in (HOST, "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        headers = Headers(scope=scope)
        origin = f"http://{headers.get('host')}"
        is_own = headers.get("host") in self._hosts and headers.get("origin", origin) == origin
        app = self._app if is_own else _refusal(403, "Only kingsolve's own page may use this server.")
        await app(scope, receive, send_with_headers)


def _refusal(status: int, cause: str) -> Response:
    return Response(json.dumps({"error": cause}), status, media_type="application/json")


@cache
def _model(method: Method) -> type[BaseModel]:
    named = (p for p in inspect.signature(method).parameters.values() if p.kind is p.KEYWORD_ONLY)
    fields: Json = {p.name: (p.annotation, ... if p.default is p.empty else p.default) for p in named}
    return create_model(method.__name__, __base__=Strict, **fields)


def _call(method: Method, body: bytes, *arguments: Any) -> Json:
    """A result or an error. No path that a request names can reach the disk."""
    try:
        try:
            keys = json.loads(body)
        except (ValueError, RecursionError):
            raise BadInput("The request is not JSON.") from None
        check_size(keys, "request")
        with only_files({}):
            return {"result": method(*arguments, **vars(validate(_model(method), keys, "")))}
    except KingsolveError as error:
        return {"error": str(error)}
    except Exception:
        _log.exception("%s failed", method.__name__)
        return {"error": "This is a fault in kingsolve. The terminal has the details.", "is_bug": True}


class _Api:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._places = threading.BoundedSemaphore(MAX_SEARCHES)

    async def answer(self, request: Request) -> Response:
        if (method := METHODS.get(request.path_params["method"])) is None:
            return _refusal(404, "There is no such method.")
        # A form on another site cannot send this type.
        if request.headers.get("content-type", "").partition(";")[0] != "application/json":
            return _refusal(415, "The request must be application/json.")
        body = await request.body()
        if "stop" in inspect.signature(method).parameters:
            return StreamingResponse(self._search(method, body), media_type="application/x-ndjson")
        answer = await run_in_threadpool(_call, method, body, self._store)
        status = 500 if "is_bug" in answer else 400 if "error" in answer else 200
        return Response(json.dumps(answer), status, media_type="application/json")

    async def _search(self, method: Method, body: bytes) -> AsyncIterator[str]:
        loop, stop, lines = asyncio.get_running_loop(), threading.Event(), asyncio.Queue[Json]()

        def put(line: Json) -> None:
            if not stop.is_set():
                loop.call_soon_threadsafe(lines.put_nowait, line)

        def run() -> None:
            if not self._places.acquire(timeout=_WAIT_SECONDS):
                put({"error": f"{MAX_SEARCHES} searches are running already. Stop one, or wait for it."})
                return
            try:
                answer = _call(method, body, self._store, stop, lambda found: put({"progress": found}))
            finally:
                self._places.release()
            put(answer)

        threading.Thread(target=run, name="kingsolve search").start()
        try:
            while "progress" in (line := await lines.get()):
                if lines.empty():  # otherwise it is out of date
                    yield json.dumps(line) + "\n"
            yield json.dumps(line) + "\n"
        finally:  # also when the page has gone
            stop.set()


def application(store: Store, port: int) -> Starlette:
    routes = [
        Route("/api/{method}", _Api(store).answer, methods=["POST"]),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
    ]
    return Starlette(routes=routes, middleware=[Middleware(_OwnPageOnly, port)], max_body_size=MAX_BODY)


@contextmanager
def running(store: Store, port: int) -> Iterator[str]:
    """Serve in a thread during the block, and yield the page's address. Port 0 picks a free one."""
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise BadInput(f"port {port} cannot be used: {os.strerror(error.errno or 0).lower()}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    port = listener.getsockname()[1]
    app = application(store, port)
    server = uvicorn.Server(
        uvicorn.Config(app, log_level="critical", lifespan="off", ws="none", timeout_graceful_shutdown=0)
    )
    thread = threading.Thread(target=server.run, args=([listener],), name="kingsolve server")
    thread.start()
    try:
        while thread.is_alive() and not server.started:
            time.sleep(0.01)
        yield f"http://{HOST}:{port}/"
    finally:
        server.should_exit = True
        thread.join()
        listener.close()
