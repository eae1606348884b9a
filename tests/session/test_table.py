import os
import random
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

import kingsolve
from kingsolve import GameRecord, load_game
from kingsolve.bots.greedy import Greedy
from kingsolve.notation.describe import rail_links
from kingsolve.notation.syntax import write_step
from kingsolve.session.events import Advised
from kingsolve.session.game import GameSession
from tests.game.games import choose

SAVED = Path("kingsolve-game-1.json")
EXAMPLE = Path(__file__).parents[1] / "cases" / "example.toml"


@pytest.fixture
def table(typed):
    return partial(typed, "table")


def heard_at_a_table(players, seed):
    """What seat 0 would type in a whole game of bots, and the game's end."""
    state, rng, lines, shown = kingsolve.new_game(players, setup=False), random.Random(seed), [], None
    while not state.is_over:
        seat, moment = state.to_move, (state.round, state.position.turn)
        if state.phase == "turn" and moment != shown:
            cards = (f"{each.name} {each.cards[moment[1] - 1]}" for each in state.players[1:])
            lines.append(f"reveal {' '.join(cards)}")
            shown = moment
        step = choose(state, rng) if seat is None else Greedy().choose(state.view(seat), kingsolve.Limits())
        if step.do != "plan" or seat == 0:
            lines.append(write_step(state, step))
        state.apply(step)
    return lines, state


def test_a_link_names_a_hex_and_a_number_picks_one_of_several(table):
    state = kingsolve.new_game(2, setup=False)
    link = next(link for link in rail_links(state) if len(link.hexes) > 1)
    lines = heard_at_a_table(2, 1)[0]
    before = lines[: next(n for n, line in enumerate(lines) if line.startswith("place"))]
    result = table("\n".join([*before, f"place {'-'.join(link.cities[::-1]).lower()}", "99", "2"]))
    offered = re.findall(r"^ +\d+  place (\w+)", result.out, re.MULTILINE)
    assert set(offered) >= set(link.hexes) and "Type a number from 1 to" in result.out
    assert load_game(SAVED).entries[-1].step.at == offered[1]


def test_a_good_names_its_factory(table):
    table("lay 1a 1b 2b 2c\nreveal Blue 3b\nfly food\n", EXAMPLE)
    assert kingsolve.load(SAVED).players[0].ship == "C2"


@pytest.mark.parametrize("cards", ["Red 1a Blue 3b", "Blue 3b Red 1a"])
def test_ones_own_card_may_be_read_out_with_the_others(table, cards):
    table(f"lay 1a 1b 2b 2c\nreveal {cards}\n", EXAMPLE)
    assert kingsolve.load(SAVED).players[1].cards[0] == "3b"


def test_corrections_notes_and_undo(table):
    typed = "correct blue cash $31\ncorrect price food 8\ncorrect stock C2 1\ncorrect hold 1 chem\nnote hm\n"
    result = table(typed + "correct cash -4\ncorrect mood 3\ncorrect train 4\nundo\n", EXAMPLE)
    end, start = kingsolve.load(SAVED), kingsolve.load(EXAMPLE)
    assert (end.players[1].cash, end.market.prices["food"], end.factories["C2"]) == (31, 8, 1)
    assert end.players[0].hold == {"chemicals": 1} and "the forms are" in result.out
    assert (end.players[0].cash, end.players[0].train) == (start.players[0].cash, start.players[0].train)
    assert load_game(SAVED).entries[-1].comment == "hm"
    table("undo 4\n", SAVED)
    assert kingsolve.load(SAVED) == start


def test_the_plan_is_kept_across_a_save_and_made_again_when_it_is_spoilt():
    record = GameRecord(kingsolve.load(EXAMPLE))
    record.player = 0
    plan = GameSession(record, work=5000).hint().plan
    session = GameSession.resume(record.to_dict(), work=5000)
    assert not GameSession.resume(record.to_dict(), player=1).planned_steps()
    session.play_planned()
    assert session.state.players[0].cards == plan.cards and not list(session.advance())
    assert any(step.do == "load" for turn in plan.turns for step in turn.steps)
    session.record.correct(factories=dict.fromkeys(session.state.factories, 0))
    [event] = session.advance()
    assert isinstance(event, Advised) and "load" in event.cause and event.plan.cards == plan.cards
    assert not list(session.advance())


def test_apply_adds_steps_to_a_game(table, run):
    table("lay 1a 1b 2b 2c\nnote first\n", EXAMPLE)
    before = load_game(SAVED).entries
    assert run("apply", SAVED, "-i", "reveal", "Blue", "3b", "fly", "C2").status == 0
    after = load_game(SAVED)
    assert after.entries[: len(before)] == before and after.state.players[0].ship == "C2"
    assert run("apply", f"{SAVED}@2", "-i", "lay", "1a").status == 2


@pytest.mark.skipif(os.name == "nt", reason="Windows has no pseudo-terminals of this kind")
def test_a_whole_game_in_a_terminal_with_slips_and_a_kill(tmp_path):
    def sit(lines, *arguments):
        """Types the lines, and then kills the process."""
        ours, theirs = os.openpty()
        command = [sys.executable, "-m", "kingsolve", "table", *arguments]
        screen = b""
        with subprocess.Popen(command, stdin=theirs, stdout=theirs, cwd=tmp_path) as process:
            try:
                for line in [None, *lines]:
                    os.write(ours, b"" if line is None else f"{line}\n".encode())
                    screen += os.read(ours, 4096)
                    while not screen.endswith(b"\n> "):
                        screen += os.read(ours, 4096)
            finally:
                process.kill()
                os.close(ours)
                os.close(theirs)
        return screen.decode()

    lines, end = heard_at_a_table(3, 5)
    half = next(n for n in range(len(lines) // 2, len(lines)) if lines[n].startswith("fly"))
    slips = ["fly Nowhere", lines[half], "undo", "correct Blue cash 99", "undo"]
    first = sit([*lines[:half], *slips], "--players", "3")
    assert "Nowhere" in first and "cash 99" in first
    second = sit([*lines[half:-1], "correct Blue tokens 0", lines[-1]], str(SAVED))
    assert "Illegal" not in second and "The game is over" in second

    found = kingsolve.review(tmp_path / SAVED, work=300)
    assert kingsolve.load(tmp_path / SAVED).scores() == end.scores()
    assert found.unseen == 0 and {each.player for each in found.decisions} == {0, 1, 2}
