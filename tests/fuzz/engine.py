"""Target: lines of JSON-RPC, through the real server and methods."""

import io
import json
import threading
from contextlib import redirect_stderr
from dataclasses import replace

import kingsolve
from kingsolve.adapters.engine.methods import METHODS
from kingsolve.adapters.engine.server import INTERNAL_ERROR, Server
from kingsolve.search.budget import MAX_THREADS

from . import samples
from .edits import edited, spliced
from .oracles import check_message, check_state, has_outgrown, require
from .provider import RAW, DataProvider, random_inputs

_SEARCH_SECONDS = 0.02


def _brief(method):
    """The search is cancelled soon, whatever its limits, and gets no more than two threads."""

    def run(params, call):
        if type(params.get("threads")) is int and 2 < params["threads"] <= MAX_THREADS:
            params["threads"] = 2
        timer = threading.Timer(_SEARCH_SECONDS, call.stop.set)
        timer.start()
        try:
            return method.run(params, call)
        finally:
            timer.cancel()

    return replace(method, run=run) if method.is_search else method


def _params(method, fdp):
    if method in ("version", "cancel"):
        return {"id": 1} if method == "cancel" else {}
    if method == "new_game":
        cast = fdp.pick([{"standard": True}, {"characters": ["eva", "harvey"]}, {}])
        return {"players": 2, "seed": 1, "map": "map.toml", "edition": "edition.json", "setup": True} | cast
    if method in ("legal_moves", "view", "apply", "suggest_move"):
        state, steps = samples.moment(fdp, 4)
        params, steps = {"position": state.to_dict()}, [step.to_dict() for step in steps]
        allowed = [step.to_dict() for step in state.legal_moves()[:3]] if fdp.one_in(2) else None
        search = {"allowed": allowed, "work": 200, "level": 2, "seed": 1}
        return params | {"view": {"player": 1}, "apply": {"steps": steps}, "suggest_move": search}.get(
            method, {}
        )
    position, state, plan = samples.puzzle(fdp)
    if fdp.one_in(2):
        position, state, plan = "position.json", samples.game(0)[0], fdp.pick([samples.NOTATION, "plan.txt"])
    params = {"position": position, "player": state.to_plan}
    objective = fdp.pick(["score", "cash", {"cash": 1, "depots": 10}])
    if method in ("check", "draw"):
        more = {"objective": objective} if method == "check" else {"format": fdp.pick(["svg", "text"])}
        return params | {"plan": plan} | more
    params |= {"time_limit": 0.01, "work": 200, "seed": 1, "threads": 1, "notation": True}
    if method == "suggest":
        return params | {"level": 4, "value": fdp.pick(["fitted-1", "value.json"])}
    params |= {"objective": objective, "best": 2, "differ": "cards", "progress": True, "engine": "search"}
    if fdp.one_in(4):
        wishes = {"fix_cards": {"1": "2b"}, "forbid_cards": ["1a"], "keep_cash": 3, "no_building": True}
        wishes |= {"require_deliveries": [["Albany", "textiles"]], "forbid_stops": ["B2"]}
        params |= {"engine": "cpsat", "assist": True, "what_if": wishes}
    return params


def _request(fdp):
    method = fdp.pick([*METHODS, "cancel", "apply", "check"])
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": _params(method, fdp)}


def _line(fdp):
    requests = [_request(fdp) for _ in range(fdp.pick([1] * 7 + [3]))]
    data, kind = requests if len(requests) > 1 else requests[0], fdp.below(8)
    if kind == 7:
        return spliced(json.dumps(data).encode(), fdp)
    if kind == 6:
        return json.dumps(edited(data, fdp)).encode()
    params = requests[0]["params"]
    kept = {key: params.pop(key) for key in ["position"] if key in params and kind < 3 and len(params) > 1}
    requests[0]["params"] = edited(params, fdp) | kept
    return json.dumps(data).encode()


def seeds():
    raw = [
        RAW + json.dumps(_request(DataProvider(bytes([method, 0, 0, 1])))).encode() for method in range(11)
    ]
    return [*raw, *random_inputs(200)]


def run(fdp):
    lines, sink, errors = fdp.rest() if fdp.is_raw else _line(fdp), io.BytesIO(), io.StringIO()
    with redirect_stderr(errors):
        methods = {name: _brief(method) for name, method in METHODS.items()}
        Server(methods, sink).serve(io.BytesIO(lines + b'\n{"jsonrpc":"2.0","id":"last","method":"cancel"}'))
    # A notification gets no response, so only its traceback tells of a fault.
    require(not errors.getvalue(), f"an internal error\n{errors.getvalue()}")
    responses = []
    for line in sink.getvalue().decode("ascii").splitlines():
        data = json.loads(line)
        responses += [item for item in (data if isinstance(data, list) else [data]) if "method" not in item]
    require(any(response["id"] == "last" for response in responses), "the engine did not go on")
    for response in responses:
        require(("result" in response) != ("error" in response), "a response has no result or error")
        if "error" in response:
            require(response["error"]["code"] != INTERNAL_ERROR, "an internal error")
            check_message(response["error"]["message"])
        elif "position" in response["result"] and not has_outgrown(response["result"]["position"]):
            check_state(kingsolve.load(response["result"]["position"]), DataProvider(lines[-8:]))
    return any("result" in response for response in responses)
