"""Face-down cards appear only for a user who has named the seat as theirs."""

import copy
import json
import pickle
from pathlib import Path

import pytest

import kingsolve
from kingsolve.cli import main
from kingsolve.draw.terminal import board_text
from tests.adapters.engine_client import ask

HANDS = {"Red": "1a 1b 2b 2c", "Blue": "3b 4a 3c 5a"}


def shown(output):
    text = json.dumps(output).replace('", "', " ")
    return {name for name, hand in HANDS.items() if hand[3:] in text}


def at_reds_turn(viewer=None):
    state = kingsolve.new_game(2, 1)
    for card in " ".join(HANDS.values()).split():
        state.apply({"do": "plan", "card": card})
    return state if viewer is None else kingsolve.edit(state, to_plan=viewer)


def turn_of(state):
    return [state.legal_moves()[0].to_dict(), {"do": "funds"}]


def at_blues_turn(viewer=None):
    state = at_reds_turn(viewer)
    for step in turn_of(state):
        state.apply(step)
    assert state.to_move == 1
    return state


def saved(state, path):
    kingsolve.save(state, path)
    return kingsolve.load(path)


ROUND_TRIPS = {
    "none": lambda state, folder: state,
    "copy": lambda state, folder: copy.deepcopy(state).resample(1),
    "pickle": lambda state, folder: pickle.loads(pickle.dumps(state)),
    "json": lambda state, folder: saved(state, folder / "game.json"),
    "toml": lambda state, folder: saved(state, folder / "game.toml"),
    "edit": lambda state, folder: kingsolve.edit_player(state, "Blue", cash=9),
    "engine": lambda state, folder: kingsolve.load(
        ask("apply", position=state.to_dict(), steps=[])["position"]
    ),
}


def outputs(state, folder, capsys, player=None):
    kingsolve.save(state, file := str(folder / "shown.json"))
    option = [] if player is None else ["--player", player]
    assert main(["show", file, "--svg", str(folder / "shown.svg"), *option]) == 0
    yield capsys.readouterr().out
    yield (folder / "shown.svg").read_text(encoding="utf-8")
    assert main(["apply", file, "--show", *option]) == 0
    yield capsys.readouterr().out
    assert main(["suggest", file, "--move", "--level", "1", "--svg", str(folder / "shown.svg"), *option]) == 0
    capsys.readouterr()
    yield (folder / "shown.svg").read_text(encoding="utf-8")
    yield kingsolve.to_svg(state, player=player)
    yield ask("view", position=file, player=player)
    yield ask("draw", position=file, player=player)
    yield ask("draw", position=file, player=player, format="text")
    if player is None:
        yield from (state._repr_svg_(), board_text(state), state.view().to_dict())


@pytest.mark.parametrize("trip", ROUND_TRIPS)
@pytest.mark.parametrize("viewer", [None, "Red", "Blue"])
def test_a_move_never_changes_whose_cards_are_shown(viewer, trip, tmp_path, capsys):
    for start in (at_reds_turn(viewer), at_blues_turn(viewer)):
        state = ROUND_TRIPS[trip](start, tmp_path)
        assert state.to_plan == start.to_plan
        for output in outputs(state, tmp_path, capsys):
            assert shown(output) == {viewer} - {None}


@pytest.mark.parametrize("viewer", [None, "Red"])
def test_naming_a_seat_shows_its_cards_alone(viewer, tmp_path, capsys):
    state = at_blues_turn(viewer)
    for output in outputs(state, tmp_path, capsys, "Blue"):
        assert shown(output) == {"Blue"}
    for seat, name in enumerate(HANDS):
        told = kingsolve.load(state.to_dict() | {"to_plan": seat, "viewer": seat})
        assert (shown(kingsolve.to_svg(told)), told.to_plan) == ({name}, seat)


@pytest.mark.parametrize("viewer", [None, "Red"])
def test_advice_after_a_step_is_still_for_the_seat_to_move(viewer):
    start = at_reds_turn(viewer)
    position = ask("apply", position=start.to_dict(), steps=turn_of(start))["position"]
    assert ask("suggest", position=position, level=1)["player"] == 1
    assert kingsolve.suggest_plan(at_blues_turn(viewer), level=1).player == 1


def test_apply_does_not_repeat_cards_that_another_user_laid(tmp_path, capsys):
    state = kingsolve.new_game(2, 1)
    for card in ("3b", "4a", "3c"):
        state.apply({"do": "plan", "card": card})
    kingsolve.save(state, file := str(tmp_path / "game.json"))
    assert main(["apply", file, "lay", "5a"]) == 0
    assert "Red: lay ? ? ? 5a" in capsys.readouterr().out


def test_a_replayed_game_has_no_viewer():
    states = kingsolve.replay(Path(__file__).parents[1] / "released" / "samples" / "record.json")
    assert {state.viewer for state in states} == {None}


def test_a_position_object_names_no_viewer():
    assert shown(kingsolve.to_svg(kingsolve.load(at_blues_turn("Red").position))) == set()


def test_a_plan_without_a_player_does_not_give_away_the_movers_cards():
    state, reds = at_blues_turn("Red"), kingsolve.suggest_plan(at_reds_turn("Red"), level=1)
    for plan in ({"turns": reds.to_dict()["turns"]}, kingsolve.check_plan(at_reds_turn(), reds).notation):
        for call in (kingsolve.to_svg, kingsolve.check_plan):
            with pytest.raises(kingsolve.BadInput, match="the plan names no player"):
                call(state, plan)
    blues = kingsolve.check_plan(state, kingsolve.suggest_plan(state, level=1)).notation
    assert kingsolve.check_plan(state, blues).legal
    assert shown(kingsolve.to_svg(state, blues)) == {"Blue"}
    with pytest.raises(kingsolve.BadInput, match="the plan is for seat 1, not seat 0"):
        kingsolve.to_svg(state, f"Blue:\n{blues}", player="Red")


@pytest.mark.parametrize("viewer", [2, -1, True, [0]])
def test_a_viewer_is_a_seat(viewer):
    with pytest.raises(kingsolve.BadInput, match="viewer: must be a seat, a name or false"):
        kingsolve.load(at_blues_turn().to_dict() | {"viewer": viewer})
