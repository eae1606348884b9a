import json
import random
import signal
import socket
import threading
import time

import pytest

import kingsolve
from kingsolve.web import server
from tests.web.client import Refused, serving


@pytest.mark.parametrize("path", ["/", "/main.js", "/api/about"])
@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.test"},
        {"Host": "example.test:{port}", "Origin": "http://example.test:{port}"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://example.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(call, path, headers):
    def status(headers):
        body, method = ("{}", "POST") if "api" in path else (None, "GET")
        filled = {key: value.format(port=call.port) for key, value in headers.items()}
        return call.send(path, body, filled, method)[1].status

    assert status(headers) == 403
    assert status({"Host": "localhost:{port}", "Origin": "http://localhost:{port}"}) == 200


def test_it_listens_on_loopback_alone(store, monkeypatch):
    made, create = [], socket.create_server
    monkeypatch.setattr(socket, "create_server", lambda address: made.append(create(address)) or made[-1])
    with server.running(store, 0):
        host, port = made[0].getsockname()
        with (
            pytest.raises(kingsolve.BadInput, match=f"port {port} cannot be used"),
            server.running(store, port),
        ):
            pass
    assert host == "127.0.0.1"


def test_malformed_and_large_requests_are_refused(call):
    assert call.send("/api/about", "{}", {"Content-Type": "text/plain"})[1].status == 415
    assert call.send("/api/about", None, {"Content-Length": str(server.MAX_BODY + 1)})[1].status == 413
    assert call.send("/api/open_argument", "{}")[1].status == 404
    assert call.send("/../server.py", method="GET")[1].status == 404
    for body in ("", "{", "[]", "[" * 100_000, '{"more": 1}', b"\xff"):
        assert call.send("/api/about", body)[1].status == 400
    assert "default-src 'self'" in call.send("/", method="GET")[1].headers["Content-Security-Policy"]


def test_a_request_cannot_name_a_file(call, tmp_path):
    state, real = kingsolve.new_game(seed=1), {}
    for key in ("map", "edition"):
        real[key] = tmp_path / f"{key}.json"
        real[key].write_text(json.dumps(getattr(state, key).to_dict()))
    (board := tmp_path / "board.toml").write_text('grid = ". ."')
    record = kingsolve.GameRecord(state).to_dict()
    for keys in (
        state.to_dict() | {"map": str(real["map"])},
        state.to_dict() | {"edition": str(real["edition"])},
        record | {"start": state.to_dict() | {"map": str(real["map"])}},
        {"boards": [{"board": str(board), "at": "A1"}]},
    ):
        with pytest.raises(Refused, match="opened along with"):
            call.open({"upload.json": json.dumps(keys)})
    for id in (str(real["map"]), "../../map", "0123456789"):
        with pytest.raises(Refused, match="is not an id"):
            call("draft_view", draft=id, part="map")
    with pytest.raises(Refused, match="not a puzzle's id"):
        call("puzzle_view", puzzle=str(real["map"]))


def searches():
    return [thread for thread in threading.enumerate() if thread.name == "kingsolve search"]


def test_searches_are_limited_and_end_with_their_page(call):
    params = {"draft": call("draft_new", start="example")["id"], "what_if": {}}
    with pytest.raises(Refused, match="at most 120"):
        call("suggest", seconds=121, **params)
    pages = [
        call.send("/api/suggest", json.dumps(params | {"seconds": 120})) for _ in range(server.MAX_SEARCHES)
    ]
    assert all(json.loads(response.readline())["progress"]["lines"] for _, response in pages)
    with pytest.raises(Refused, match="searches are running already"):
        call("suggest", seconds=0.1, **params)
    assert call("analysis_view", draft=params["draft"])["player"] == "Red"
    for connection, response in pages:
        response.close()
        connection.close()
    for thread in searches():
        thread.join(60)
    assert not searches() and call("suggest", seconds=0.1, **params)["lines"]


def test_no_wrong_value_is_a_server_error(call):
    draft = call("draft_new", start="example")["id"]
    game = call("game_new", players=2, standard=False, seat=0, level=None)["id"]
    odd = [
        None,
        True,
        -1,
        0,
        1,
        2.5,
        10**30,
        "",
        "A1",
        "ZZ999",
        "-9,-9",
        "\ud800",
        "food",
        "land",
        "map",
        [],
        ["x"],
    ]
    odd += [["A1", "A1"], [{}], [{"do": "plan", "card": "?"}], [{"do": "fly", "to": "A1"}], {}, {"a": "?"}]
    odd += [
        [{"path": path, "value": value}]
        for path in ([], ["market"], ["players", 0], ["map"], "cities")
        for value in (None, 5, [], {})
    ]
    right = {
        "draft": draft,
        "game": game,
        "puzzle": "dhvhuc",
        "seconds": 0.01,
        "steps": [],
        "picks": [],
        "revision": call("game_view", game=game)["revision"],
    }
    right |= {"what_if": {}, "part": "board", "board": 0, "entry": 0, "objective": None, "level": 1}
    rng, refused = random.Random(1), 0
    for name, method in server.METHODS.items():
        fields = server._model(method).model_fields
        for key in fields:
            for value in rng.sample(odd, 8):
                params = {
                    each: right.get(each, rng.choice(odd))
                    for each, info in fields.items()
                    if info.is_required()
                }
                try:
                    call(name, **params | {key: value})
                except Refused:
                    refused += 1
    assert refused > 500


@pytest.mark.parametrize(
    "keys", [{}, {"puzzles": 5}, {"format": "kingsolve-progress/1", "puzzles": {"a": "x"}}]
)
def test_damaged_progress_is_named(call, store, keys):
    call("puzzle_solution", puzzle="dhvhuc")
    [file] = (store.folder / "progress").iterdir()
    file.write_text(json.dumps(keys))
    with pytest.raises(Refused, match=file.name):
        call("puzzle_list")


def test_the_command_keeps_an_edit_through_a_kill_and_leaves_the_file(tmp_path):
    kingsolve.save(kingsolve.new_game(seed=1), file := tmp_path / "position.toml")
    text = file.read_text()
    with serving(file) as (call, view, _):
        draft = view.removeprefix("/analyse/")
        call("set_position", draft=draft, changes=[{"path": ["players", 1, "cash"], "value": 77}])
    with serving(file) as (call, again, process):
        shown = call("analysis_view", draft=draft)
        assert (again, shown["title"], shown["table"]["players"][1]["cash"]) == (
            view,
            "position.toml (edited)",
            77,
        )
        _, response = call.send("/api/suggest", json.dumps({"draft": draft, "what_if": {}, "seconds": 120}))
        response.readline()
        started = time.monotonic()
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (0, "")
        assert time.monotonic() - started < 100  # it did not wait for the search
    assert file.read_text() == text
