import io
import json
import random
import re
import shlex
import shutil
import sys
from dataclasses import replace
from itertools import groupby, pairwise
from pathlib import Path

import pytest

import kingsolve
from kingsolve.bots.greedy import Greedy
from kingsolve.cli.commands.apply import followed
from kingsolve.game.names import CHARACTERS
from kingsolve.notation.menus import menu
from kingsolve.notation.step_match import match_step
from kingsolve.notation.syntax import parse_steps, write_step
from kingsolve.session.follow import remaining_steps
from tests.formats.samples import EXAMPLE, TURN, changed
from tests.game.games import EXAMPLE as EXAMPLE_FILE
from tests.game.games import choose

ROOT = Path(__file__).parents[2]
FUNDS = {"do": "funds"}
LOAD = {"do": "load", "good": "food", "count": 2}
PLAN = {
    "turns": [
        {"card": "1a", "steps": [{"do": "fly", "to": "C2"}, LOAD, FUNDS]},
        {"card": "1b", "steps": [{"do": "fly", "to": "B2"}, {"do": "upgrade", "what": "train"}]},
        {"card": "2b", "steps": [{"do": "fly", "to": "B4"}, FUNDS]},
        {"card": "2c", "steps": [{"do": "fly", "to": "B2"}, FUNDS]},
    ]
}
# Red has flown, with 3 food in a depot that is one stop from Camden.
SHIPPING = changed(TURN, {"stage": "transfer", "players.0.depots.B2": {"food": 3}})
SECOND_LINK = {
    "map.links": [*EXAMPLE["map"]["links"], {"cities": ["Boston", "Camden"], "hexes": ["B4", "C5"]}],
}


@pytest.fixture
def table(run, file):
    """Applies words to a position in place, and gives the run and the position on disk."""
    paths = []

    def apply(words, data=None):
        if data is not None:
            paths.append(file(data, "game.json"))
        return run("apply", paths[-1], "-i", *shlex.split(words)), kingsolve.load(paths[-1])

    return apply


def game(characters):
    """Each state of a game with the step that was played from it. Greedy gets goods moving."""
    state = kingsolve.new_game(3, characters=characters, standard=characters is None, setup=False)
    dice, greedy = random.Random(1), Greedy()
    while not state.is_over:
        moves = state.legal_moves()
        rare = [m for m in moves if m.do in ("steal", "transform") or m.wager or m.disguise or m.withhold]
        if rare and dice.random() < 0.3:
            step = dice.choice(rare)
        elif state.is_chance or dice.random() < 0.1:
            step = choose(state, dice)
        else:
            step = greedy.choose(state.view(state.to_move), kingsolve.Limits())
        yield state.copy(), step
        state.apply(step)
    yield state, None


CASTS = [None, *(CHARACTERS[first : first + 6 : 2] for first in (0, 1, 4, 5, 8, 9))]


@pytest.fixture(scope="module", params=CASTS, ids=str)
def played(request):
    entries = list(game(request.param))
    assert any(step.do == "ship" for _, step in entries[:-1])
    return entries


def test_every_step_of_a_game_can_be_typed(played):
    for state, step in played[:-1]:
        words = write_step(state, step)
        [phrase] = parse_steps(state, words)
        assert match_step(state, phrase) == replace(step, path=None), words
        assert any(line.split()[0] == phrase.verb for line in menu(state)), words


def test_a_whole_game_is_followed_from_one_seat_through_saved_positions(played):
    """No rival's card is typed until it is turned over, and no pass that a name implies."""
    seat, seen, dice = 1, played[0][0], random.Random(0)
    for (state, step), (after, _) in pairwise(played):
        words, mover = "", state.to_move
        if step.do != "pass" and (step.do != "plan" or mover == seat):
            who = "" if mover is None else f"{state.players[mover].name}: "
            words = who + write_step(state, step)
        seen, _ = followed(kingsolve.GameRecord(seen), seat, parse_steps(seen, words))
        if step.do == "pass" and (after.phase, after.position.turn) != ("turn", state.position.turn):
            seen, _ = followed(kingsolve.GameRecord(seen), seat, [step])
        while seen.phase == "reveal" and (after.phase != "planning" or after.round > seen.round):
            cards = [p.cards for p in (after if after.phase == "turn" else state).players]
            shown = [f"{n} {cards[n][seen.position.turn - 1]}" for n in dice.sample([0, 2], 2)]
            seen, _ = followed(
                kingsolve.GameRecord(seen), seat, parse_steps(seen, "reveal " + " ".join(shown))
            )
        if step.do == "fly":
            assert seen == after.view(seat)
        if step.do == "funds" and dice.random() < 0.3:
            seen = kingsolve.load(seen.to_dict())
            assert seen.to_plan == seat
    assert seen.is_over and seen.scores() == played[-1][0].scores()


def test_a_turn_of_a_plan_goes_on_from_any_of_its_steps(played):
    def turn(entry):
        position = entry[0].position
        return position.round, position.turn, position.to_move

    own = [(s, step) for s, step in played if s.phase == "turn" and not s.position.pending]
    for _, entries in groupby(own, turn):
        states, steps = zip(*entries, strict=True)
        whole = [step for step in steps if step.do != "pass"]
        for index, state in enumerate(states):
            assert list(remaining_steps(state, whole)) == whole[index:]
            assert list(remaining_steps(state, whole[index:])) == whole[index:]


def test_the_manuals_round_runs_as_printed(run, tmp_path, monkeypatch):
    shutil.copy(EXAMPLE_FILE, tmp_path / "game.toml")
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "at-the-table.md").read_text(encoding="utf-8")
    calls = re.findall(r"^\$ kingsolve (apply .*)\n((?:[^$`].*\n)*)", page, re.MULTILINE)
    assert len(calls) > 4
    for call, printed in calls:
        result = run(*shlex.split(call))
        assert result.out + result.err == printed


def test_a_plan_plays_each_turn_as_it_comes_up(table, file):
    plan = file(PLAN, "plan.json")
    result, state = table(f"--plan {plan}", EXAMPLE)
    assert [p.cards for p in state.players] == [("1a", "1b", "2b", "2c"), ("?",) * 4]
    assert result.out.endswith("waiting for Blue to reveal.\n")
    assert "nothing to play" in table(f"--plan {plan}")[0].out
    result, state = table(f"--plan {plan} reveal 1b")
    assert (state.players[0].hold, state.players[0].cash, state.to_move) == ({"food": 3}, 12, 1)
    rest = "fly A5 funds reveal 1a fly A4 funds reveal 2b fly A2 funds reveal 2c fly A4 funds"
    result, state = table(f"--plan {plan} {rest} market food chemicals machinery")
    assert (state.round, state.phase, state.players[0].cards) == (3, "planning", ())
    assert [p.cash for p in state.players] == [9 + 9 - 5 - 3, 14 + 12 - 1]


def test_a_plan_comes_from_suggest_through_a_pipe(run, monkeypatch):
    plan = run("suggest", EXAMPLE_FILE, "--player", "Blue", "--work", 200, "--json")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(plan.out.encode())))
    position = run("apply", EXAMPLE_FILE, "--player", "Blue", "--plan", "-", "--json").json
    assert [p["cards"] for p in position["players"]] == [["?"] * 4, [t["card"] for t in plan.json["turns"]]]
    assert position["to_plan"] == 1


def test_a_plan_waits_for_a_citys_tile_and_then_goes_on(table, file):
    ship = {"do": "ship", "from": "B2", "good": "food", "count": 3, "via": ["C4"], "to": "Camden"}
    plan = file(changed(PLAN, {"turns.0.steps": [ship, FUNDS]}), "plan.json")
    isaac = {"players.0.character": "isaac", "players.1.character": "eva", "cities.Camden": {"room": 3}}
    result, state = table(f"--plan {plan}", changed(SHIPPING, isaac))
    assert "waiting for a tile to be drawn for Camden" in result.out
    result, state = table(f"--plan {plan} draw tex")
    assert (state.players[0].cash, state.players[0].tokens, state.to_move) == (9 + 18 - 3 + 3, 4, 1)


def test_a_spoilt_plan_is_illegal_and_own_steps_can_replace_its_turn(table, file):
    plan = file(PLAN, "plan.json")
    result, state = table(f"--plan {plan}", changed(TURN, {"factories.C2": 0}))
    assert result.status == 1 and "turn 1 of the plan: cannot load 2 food" in result.err
    assert state.players[0].ship == "B2"
    result, state = table(f"--plan {plan} Red: fly A2 Red: funds")
    assert (result.status, state.players[0].ship) == (0, "A2")
    result, _ = table(f"--plan {file(changed(PLAN, {'turns.3.card': '3b'}))}")
    assert result.status == 1 and "1a ? ? ? are laid" in result.err
    result, _ = table(f"--player Red --plan {file(changed(PLAN, {'turns.3.card': '3b'}))}")
    assert result.status == 1 and "1a 1b 2b 2c are laid" in result.err


@pytest.mark.parametrize(
    "words",
    [
        "ship 3 food B2 Camden",
        "SHIP food 3 from b2 via c4 to camden",
        "ship all Cam",
        shlex.quote(
            '{"do": "ship", "from": "B2", "good": "food", "count": 3, "via": ["C4"], "to": "Camden"}'
        ),
    ],
)
def test_ways_to_say_a_shipment(table, words):
    result, state = table(words, SHIPPING)
    assert "Red: ship 3 food from B2 via C4 to Camden (Red $24, Blue $17)" in result.out
    assert state.cities["Camden"].room == 2


def test_the_cheapest_route_is_taken_unless_another_is_named(table):
    data = changed(SHIPPING, SECOND_LINK | {"players.0.depots.C5": {}})
    assert table("ship 3 food Camden", data)[1].players[0].cash == 9 + 18
    assert table("ship 3 food Camden via C4", data)[1].players[0].cash == 9 + 18 - 3


def test_routes_that_pay_different_rivals_must_be_told_apart(table):
    green = {"cash": 0, "ship": "A1", "depots": {"C5": {}}, "cards": ["3c", "?", "?", "?"]}
    data = changed(SHIPPING, SECOND_LINK | {"players": [*SHIPPING["players"], green]})
    result, _ = table("ship 3 food Camden", data)
    assert result.status == 1
    assert "ship 3 food B2 Camden via C4\n" in result.err and "ship 3 food B2 Camden via C5\n" in result.err


def test_a_token_is_never_spent_unasked(table):
    corey = {"players.0.character": "corey", "players.1.character": "eva", "players.0.depots.B2.textiles": 1}
    assert table("ship 4 food Camden", changed(SHIPPING, corey))[0].status == 1
    assert table("ship 4 food Camden disguise textiles")[1].players[0].tokens == 4


def test_a_theft_names_the_rival(table):
    thief = {"players.0.character": "thaddeus", "players.1.character": "eva", "players.0.cards.0": "special"}
    data = changed(TURN, thief | {"players.0.diamonds": 1, "players.0.ship": "C3"})
    assert "steal     textiles Blue depot" in table("fly C4 --show", data)[0].out
    result, state = table("steal tex from blue")
    assert "from the depot of Blue" in result.out and state.players[0].hold == {"food": 1, "textiles": 1}


def test_names_may_have_spaces_or_be_verbs(table):
    data = json.loads(json.dumps(SHIPPING).replace("Camden", "Pass").replace("Blue", "Mary, Ann"))
    result, state = table("ship 1 food Pass mary, ann: fly A1", data)
    assert (result.status, state.cities["Pass"].room, state.players[1].ship) == (0, 4, "A1")


def test_a_name_holds_until_the_next_reveal(table):
    result, state = table("Red: fly C2 funds Blue: fly A1 funds reveal 3c fly B2 funds", TURN)
    assert (result.status, state.players[0].ship, state.to_move) == (0, "B2", 1)


def test_a_forfeited_turn_is_told(table):
    result, _ = table("lay 2a 3a 1a 1b reveal 1a fly A5 funds fly B4 funds reveal 3b", EXAMPLE)
    assert "Turn 2: Red 3a, Blue 3b\nRed forfeits turn 2: too many diamonds\n" in result.out
    assert result.out.count("forfeits") == 1


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("fly D4", 1, "can end only on"),
        ("fly C2 load 3 food", 1, "(at most 2)"),
        ("fly C2 load food", 1, "this could be\n  load 1 food\n  load 2 food\n"),
        ("Blue: fly C2", 1, "not Blue's"),
        ("market food", 1, "no market tile is due"),
        ("fly C2 funds fly A1 funds reveal Blue 3b", 1, "unused cards"),
        ("fyl C2", 2, "did you mean 'fly'"),
        ("fly C2 load 2 fod", 2, "did you mean 'food'"),
        ("fly", 1, "this could be"),
        ("fly to", 2, "must follow 'to'"),
        ("Pink: fly C2", 2, "not a player"),
        ('\'{"do": "fly"}\'', 2, "to: is missing"),
        ("'{fly'", 2, "not valid JSON"),
        ("fly '\x1b[2J'", 2, r"\x1b[2J"),
        ("--output other.json", 2, "not both"),
    ],
)
def test_a_refusal_changes_nothing(run, file, words, status, message):
    path = file(TURN)
    before = path.read_bytes()
    result = run("apply", path, "-i", *shlex.split(words))
    assert (result.status, result.out, path.read_bytes()) == (status, "", before)
    assert message in result.err


def test_only_the_named_file_is_written(run, file, tmp_path):
    path = file(TURN)
    assert "Not saved" in run("apply", path, "fly", "C2").out
    printed = run("apply", path, "fly C2", "--output", tmp_path / "next.toml", "--json").json
    assert json.loads(path.read_text()) == TURN
    assert kingsolve.load(tmp_path / "next.toml") == kingsolve.load(printed)
    assert kingsolve.load(printed).players[0] == replace(kingsolve.load(TURN).players[0], ship="C2")
    assert run("apply", path, "funds", "--json").json["legal"] is False
