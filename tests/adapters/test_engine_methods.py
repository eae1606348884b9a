"""The engine's methods against the library, whose answers they must give."""

import json
import os
import random

import pytest

import kingsolve
from kingsolve.adapters.engine import methods, params
from kingsolve.draw.terminal import board_text
from kingsolve.game.state import board_of
from tests.adapters.engine_client import ask, exchange, request
from tests.game.games import EXAMPLE

STATE = kingsolve.load(EXAMPLE)
POSITION = STATE.to_dict()


def gist(answer):
    return {key: answer[key] for key in ("player", "turns", "score", "cash")}


def test_a_whole_game_runs_as_in_the_library():
    options = {"players": 2, "standard": True, "setup": False}
    state, game, dice = kingsolve.new_game(**options), ask("new_game", **options), random.Random(3)
    while not game["is_over"]:
        legal = ask("legal_moves", position=game["position"])
        assert legal["steps"] == [step.to_dict() for step in state.legal_moves()]
        assert legal.get("chances", []) == [chance for _, chance in state.chances()]
        state.apply(step := dice.choice(legal["steps"]))
        game = ask("apply", position=game["position"], steps=[step])
        assert (game["position"], game["to_move"]) == (state.to_dict(), state.to_move)
    assert (game["scores"], game["winners"]) == (state.scores(), state.winners())


def test_solve_check_and_draw():
    best = kingsolve.solve_round(STATE, "cash", "search", player=1)
    solved = ask(
        "solve", position=POSITION, objective="cash", engine="search", player="Blue", work=None, notation=True
    )
    assert gist(solved) == gist(best.to_dict()) and solved["status"] == "optimal"
    for plan in (solved, solved["notation"]):
        assert gist(ask("check", position=POSITION, plan=plan)) == gist(solved)
        assert ask("draw", position=POSITION, plan=plan) == {"svg": kingsolve.to_svg(STATE, best)}
    assert ask("check", position=POSITION, plan=solved, player=0)["legal"] is False
    assert ask("draw", position=POSITION, player=1, format="text") == {"text": board_text(STATE.view(1))}
    assert ask("draw", position=POSITION, plan=solved, player=0)["code"] == -32602


def test_a_puzzle_gives_the_objective():
    puzzle = POSITION | {"objective": "cash", "optimum": 999}
    solved = ask("solve", position=puzzle, engine="search")
    assert (solved["objective"], solved["optimum"]) == ("cash", 999)
    assert ask("check", position=puzzle, plan=solved)["value"] == solved["cash"]
    assert "optimum" not in ask("check", position=puzzle, plan=solved, objective="score")


def test_what_ifs():
    solved = ask("solve", position=POSITION, what_if={"fix_cards": {"2": "4a"}}, work=2000)
    assert solved["turns"][1]["card"] == "4a"
    refused = ask("solve", position=POSITION, what_if={"require_cards": ["4a"], "forbid_cards": ["4a"]})
    assert (refused["code"], refused["data"]) == (2, {"impossible": True})


def test_progress_comes_before_the_answer():
    *notices, answer = exchange(request("a", "solve", position=POSITION, engine="search", progress=True))
    assert {(n["method"], n["params"]["id"], "id" in n) for n in notices} == {("progress", "a", False)}
    last = notices[-1]["params"]
    assert last["value"] == answer["result"]["value"] == kingsolve.check_plan(STATE, last["plan"]).value


def test_a_rivals_cards_do_not_change_a_suggestion():
    answers = []
    for cards in (("1a", "2a", "3a", "4a"), ("5a", "2b", "1b", "3b")):
        steps = [{"do": "plan", "card": card} for card in cards]
        position = ask("apply", position=POSITION, steps=steps)["position"] | {"to_plan": 0, "to_move": 1}
        answers.append(ask("suggest", position=position, player="Blue", work=20_000, best=1) | {"seconds": 0})
    assert answers[0] == answers[1] and answers[0]["notation"].startswith("Blue:")


@pytest.mark.parametrize(
    ("method", "function"),
    [("solve", "solve_round"), ("suggest_move", "suggest_move")],
)
def test_no_search_sees_a_rivals_cards(method, function, monkeypatch):
    real, seen = getattr(methods, function), []
    monkeypatch.setattr(methods, function, lambda s, *a, **k: seen.append(s) or real(s, *a, **k))
    steps = [{"do": "plan", "card": card} for card in ("1a", "2a", "3a", "4a")]
    position = ask("apply", position=POSITION, steps=steps)["position"] | {"to_plan": 0, "to_move": 1}
    options = {"engine": "search"} if method == "solve" else {}
    assert "code" not in ask(method, position=position, player="Blue", work=2000, **options)
    assert [(state.to_plan, state.players[0].cards) for state in seen] == [(1, ("?",) * 4)]
    assert ask("view", position=position, player=1)["position"] == seen[0].to_dict()


def test_advice_is_the_librarys():
    options = {"work": 5000, "seed": 2}
    plan = kingsolve.suggest_plan(STATE, **options)
    assert gist(ask("suggest", position=POSITION, **options)) == gist(plan.to_dict())
    allowed = [{"do": "plan", "card": "4a"}, {"do": "plan", "card": "3a"}]
    step = kingsolve.suggest_move(STATE, allowed=allowed, **options)
    assert ask("suggest_move", position=POSITION, allowed=allowed, **options) == step.to_dict()


@pytest.mark.parametrize(
    ("method", "keys", "code", "words"),
    [
        ("solve", {"timelimit": 1}, -32602, "did you mean 'time_limit'"),
        ("solve", {"time_limit": "1"}, -32602, "time_limit: must be a number"),
        ("solve", {"what_if": {"fix_cards": {"5": "1a"}}}, -32602, "fix_cards"),
        ("suggest", {"player": "Mauve"}, -32602, "is not in this game"),
        ("legal_moves", {"position": POSITION | {"round": 9}}, -32602, "round: must be at most 5"),
        ("legal_moves", {"position": POSITION | {"map": {}}}, -32602, "position: map"),
        ("apply", {}, -32602, "steps: is missing"),
        ("apply", {"steps": [{"do": "flee"}]}, -32602, "steps[0]"),
        ("apply", {"steps": [{"do": "plan", "card": "1a"}] * 2}, 1, "steps[1]: cannot lay card 1a"),
        ("draw", {"plan": {"turns": [{"card": "1a"}] * 4}}, 1, "turn 2"),
    ],
)
def test_errors_name_the_field(method, keys, code, words):
    error = ask(method, **{"position": POSITION} | keys)
    assert error["code"] == code and words in error["message"]


@pytest.mark.parametrize(
    ("method", "keys"),
    [
        ("new_game", "players seed characters standard map edition setup"),
        ("check", "position player plan objective"),
        ("draw", "position player plan format"),
        ("solve", "player objective engine time_limit work seed threads best differ what_if assist progress"),
        ("suggest_move", "player level value allowed time_limit work seed threads"),
    ],
)
def test_no_value_of_a_wrong_kind_gets_past_the_checks(method, keys):
    plan = {"plan": {"turns": [{"card": "1a"}] * 4}} if method == "check" else {}
    base = {} if method == "new_game" else {"position": POSITION} | plan
    for key in keys.split():
        for value in ("", [[]], {"x": []}, -0.5):
            assert ask(method, **base | {key: value})["code"] == -32602, (key, value)


def test_whole_floats_are_integers():
    def floats(value):
        return json.loads(json.dumps(value), parse_int=float)

    assert ask("new_game", players=3.0, seed=1e6) == ask("new_game", players=3, seed=10**6)
    asked = {"position": POSITION, "player": 1, "objective": {"cash": 2}, "work": 10**6, "best": 1}
    solved = ask("solve", engine="search", **asked)
    assert gist(ask("solve", engine="search", **floats(asked))) == gist(solved)
    assert ask("check", position=floats(POSITION), plan=floats(solved))["legal"]
    assert ask("new_game", players=2.5)["code"] == -32602


@pytest.mark.parametrize(
    "wishes", [dict.fromkeys(params.WhatIfParams.model_fields), {"fix_cards": {"1": None}}]
)
def test_null_is_the_same_as_leaving_out(wishes):
    nulls = dict.fromkeys(params.Solve.model_fields)
    solved = ask("solve", **nulls | {"position": POSITION, "engine": "search", "what_if": wishes})
    assert solved["value"] == 56


def test_errors_list_their_faults():
    def fields(method, **keys):
        faults = ask(method, **{"position": POSITION} | keys)["data"]["faults"]
        assert all(fault["cause"] for fault in faults)
        return {fault["field"] for fault in faults}

    assert fields("view", position=POSITION | {"round": 9, "start_player": -1}) == {"round", "start_player"}
    assert fields("solve", work="much", timelimit=1) == {"work", "timelimit"}
    assert fields("view", player="Mauve") == {"player"}
    assert fields("apply", steps=[{"do": "plan", "card": "1a"}, {"do": "fly"}]) == {"steps[1].to"}


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.toml", 'hunter2 = "hunter2"'), ("a.json", '{"hunter2": hunter2}'), ("a.txt", "hunter2 hunter2")],
)
def test_a_file_of_another_kind_is_not_quoted(name, text, tmp_path):
    (file := tmp_path / name).write_text(text)
    for method, key in (("view", "position"), ("check", "plan"), ("draw", "plan"), ("suggest", "value")):
        error = ask(method, **{"position": POSITION, key: str(file)})
        assert error["code"] == -32602 and "hunter2" not in json.dumps(error), key


def test_a_written_out_board_is_read_once(monkeypatch):
    board = board_of(methods._read_position(POSITION).state)
    for reader in ("read_map", "read_edition"):
        monkeypatch.setattr(methods, reader, None)
    assert board_of(methods._read_position(json.loads(json.dumps(POSITION))).state) is board


def test_a_map_file_is_read_each_time(tmp_path):
    for name in ("First", "Second"):
        (tmp_path / "map.json").write_text(json.dumps(POSITION["map"] | {"name": name}))
        game = ask("view", position=POSITION | {"map": str(tmp_path / "map.json")})
        assert game["position"]["map"]["name"] == name


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_request_may_not_name_a_pipe(tmp_path):
    os.mkfifo(pipe := str(tmp_path / "pipe.json"))
    asked = [request(1, "view", position=pipe), request(2, "check", position={}, plan=pipe)]
    for response in exchange(*asked, request(3, "new_game", map=pipe)):
        assert "must be a plain file" in response["error"]["message"]


def test_the_advice_reports_progress_and_answers_questions():
    position = kingsolve.new_game(2, 1).to_dict()
    asked = request(
        1, "suggest", position=position, work=30_000, best=2, progress=True, what_if={"keep_cash": 9}
    )
    *progress, answer = exchange(asked)
    assert progress and all(each["method"] == "progress" and each["params"]["cash"] >= 9 for each in progress)
    plan = answer["result"]
    assert len(plan["alternatives"]) == 1 and plan["cash"] >= 9
    cards = [turn["card"] for turn in plan["turns"]]
    for given in (plan, plan["notation"], cards):
        found = ask("evaluate", position=position, plan=given, work=5000)
        assert [turn["card"] for turn in found["turns"]] == cards and found["points_lost"] >= 0
    assert ask("evaluate", position=position, plan=["1a"] * 4)["code"] == 1
    assert len(ask("rank_moves", position=position, work=30_000, best=2)["options"]) == 2


def test_review():
    record = kingsolve.GameRecord(STATE)
    for card in ("1a", "1b", "2b", "2c"):
        record.play({"do": "plan", "card": card})
    answer = ask("review", game=record.to_dict(), work=500, seed=1)
    assert answer["decisions"] and answer == kingsolve.review(record, work=500, seed=1).to_dict()
