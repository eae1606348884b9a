"""JSON-RPC 2.0, with stand-ins for the game's methods."""

import io
import json
import threading

import pytest

from kingsolve.adapters.engine.server import Method, Server
from kingsolve.formats.read import MAX_BYTES
from tests.adapters.engine_client import exchange, line_of, request


def until_stopped(params, call):
    return {"stopped": call.stop.wait(params.get("seconds", 10))}


STAND_INS = {
    "echo": Method(lambda params, call: params),
    "crash": Method(lambda params, call: 1 / 0),
    "unwritable": Method(lambda params, call: {1, 2}, is_search=True),
    "wait": Method(until_stopped, is_search=True),
}


def talk(*messages):
    return exchange(*messages, methods=STAND_INS)


def notice(method, **params):
    return {"jsonrpc": "2.0", "method": method, "params": params}


@pytest.mark.parametrize("id", [0, -7, 10**30, 1.5, "", "1", "\u2028\ud800é", None], ids=ascii)
def test_an_id_comes_back_as_it_was(id):
    [response] = talk(request(id, "echo", a=1))
    assert response == {"jsonrpc": "2.0", "id": id, "result": {"a": 1}} and type(response["id"]) is type(id)


@pytest.mark.parametrize(
    ("message", "id", "code", "words"),
    [
        (b'{"jsonrpc": "2.0", "id": 1, "method"', None, -32700, "not valid JSON"),
        (b'{"id": "\xff"}', None, -32700, "UTF-8"),
        ("{}".encode("utf-16-le"), None, -32700, "not valid JSON"),
        (b'{"id": NaN}', None, -32700, "finite"),
        (b'{"id": 1e999}', None, -32600, "digits"),
        (b'{"id": 1, "id": 2}', None, -32700, "repeated"),
        (b"9" * 5000, None, -32600, "digits"),
        (b"[" * 100_000, None, -32600, "nested"),
        (b" " * MAX_BYTES + b"1", None, -32700, "4 MiB"),
        (b"x" * (3 * MAX_BYTES), None, -32700, "4 MiB"),
        ([], None, -32600, "batch"),
        ([1] * 1001, None, -32600, "at most 1,000 requests"),
        (request(4, "echo", a=json.loads("[" * 31 + "]" * 31)), 4, -32600, "may go 32 deep"),
        (request(4, "echo", a=[0] * 50_000), 4, -32600, "more than 50,000 values"),
        (request(4, "echo", a=10**400), 4, -32600, "params.a: has a number of more than 100 digits"),
        ("echo", None, -32600, "must be an object"),
        ({"jsonrpc": "2.0", "method": 1}, None, -32600, "method"),
        ({"id": 4, "method": "echo"}, 4, -32600, "jsonrpc"),
        (request(4, "echo") | {"jsonrpc": 2.0}, 4, -32600, "jsonrpc"),
        (request(4, "echo") | {"params": None}, 4, -32600, "params"),
        (request(True, "echo"), None, -32600, "id"),
        (request([4], "echo"), None, -32600, "id"),
        (request(4, "ecco"), 4, -32601, "did you mean 'echo'"),
        (request(4, "echo") | {"params": [1]}, 4, -32602, "by name"),
        (request(4, "cancel"), 4, -32602, "id"),
        (request(4, "crash"), 4, -32603, "ZeroDivisionError"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_request_gets_one_error_and_the_engine_goes_on(message, id, code, words):
    refused, answered = talk(message, request("next", "echo"))
    assert set(refused) == {"jsonrpc", "id", "error"} and words in refused["error"]["message"]
    assert (refused["id"], refused["error"]["code"], answered["id"]) == (id, code, "next")


def test_a_fault_in_a_search_is_answered(capsys):
    [response] = talk(request(1, "unwritable"))
    assert response["error"]["code"] == -32603 and "Traceback" in capsys.readouterr().err


def test_the_forms_of_a_line():
    line, sink = b'{"jsonrpc":"2.0","id":1,"method":"echo"}', io.BytesIO()
    text = b"\xef\xbb\xbf" + line + b"\r\n\n \r\n" + line.ljust(MAX_BYTES) + b"\n" + line
    Server(STAND_INS, sink).serve(io.BytesIO(text))
    assert sink.getvalue() == b'{"jsonrpc":"2.0","id":1,"result":{}}\n' * 3


def test_a_notification_is_never_answered():
    notices = [notice(method) for method in ("echo", "ecco", "crash", "cancel", "wait")]
    assert talk(*notices, notices) == []


def test_a_batch_gets_one_list_in_order():
    batch = [request(1, "wait", seconds=0.02), notice("echo"), 5, [], request(2, "ecco"), request(3, "echo")]
    [responses] = talk(batch)
    found = [(response["id"], response.get("error", {}).get("code")) for response in responses]
    assert found == [(1, None), (None, -32600), (None, -32600), (2, -32601), (3, None)]


def test_searches_finish_after_the_end_of_input():
    responses = talk(*(request(id, "wait", seconds=0.02) for id in range(3)))
    assert [(r["id"], r["result"]) for r in responses] == [(id, {"stopped": False}) for id in range(3)]


def test_cancel_stops_only_the_search_with_that_id():
    searches = [request(1, "wait"), request("1", "wait", seconds=0.02)]
    responses = talk(*searches, request(3, "echo"), request(4, "cancel", id=1), request(5, "cancel", id=3))
    assert responses[0]["id"] == 3
    assert {response["id"]: response["result"] for response in responses[1:]} == {
        1: {"stopped": True},
        "1": {"stopped": False},
        4: {"cancelled": True},
        5: {"cancelled": False},
    }


def test_a_cancelled_search_does_not_wait_for_its_turn():
    second_ran = threading.Event()
    methods = {
        "first": Method(lambda params, call: second_ran.wait(10), is_search=True),
        "second": Method(lambda params, call: second_ran.set() or call.stop.is_set(), is_search=True),
    }
    responses = exchange(request(1, "first"), request(2, "second"), notice("cancel", id=2), methods=methods)
    assert [response["result"] for response in responses] == [True, True]


def test_jobs_run_side_by_side():
    meeting = threading.Barrier(3, timeout=10)
    methods = {"meet": Method(lambda params, call: meeting.wait(), is_search=True)}
    responses = exchange(*(request(id, "meet") for id in range(3)), methods=methods, jobs=3)
    assert sorted(response["result"] for response in responses) == [0, 1, 2]


def test_searches_stop_when_nobody_reads():
    class Closed(io.BytesIO):
        def write(self, data):
            raise BrokenPipeError

    stopped = []

    def search(params, call):
        call.progress({})
        stopped.append(call.stop.wait(10))

    with pytest.raises(BrokenPipeError):
        Server({"search": Method(search, True)}, Closed()).serve(io.BytesIO(line_of(request(1, "search"))))
    assert stopped == [True]
