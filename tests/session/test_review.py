import io
import json
import random
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from html.parser import HTMLParser

import pytest

import kingsolve
from kingsolve import Exercise, GameRecord, load_game, review
from kingsolve.session.opponents import Opponents
from kingsolve.session.review.results import from_stored
from tests.game.games import choose

QUICK = {"work": 1000, "seed": 1}
NAME = "<script>Al"


@cache
def _game():
    """Two bots' game, in which seat 0 passes up its last round: it flies at random, and takes funds."""
    start = kingsolve.edit_player(kingsolve.new_game(2, setup=False), 0, name=NAME)
    record, rng = GameRecord(start), random.Random(1)
    sides = [Opponents(start, 1 - seat, ["best:work=3000"], 4) for seat in range(2)]
    while not (state := record.state).is_over:
        if (state.round, state.phase, state.to_move) == (5, "turn", 0):
            idle = [step for step in state.legal_moves() if step.do == "funds"]
            record.play(idle[0] if idle else choose(state, rng))
        else:
            sides[state.to_move or 0].play(record)
    return record.to_dict()


@cache
def reviewed():
    record = load_game(_game())
    return record, review(record, **QUICK)


def test_a_wasted_round_is_where_the_game_went():
    record, found = reviewed()
    worst, scores = found.costliest(0)[0], record.state.scores()
    assert (worst.round, worst.mark) == (5, "blunder") and worst.better and worst.reason
    assert found.players[0].points_lost > found.players[1].points_lost + 30
    assert found.players[0].margin == scores[0] - scores[1]
    assert found.moments[-1].win_chances == (scores[0] > scores[1], scores[1] > scores[0])
    assert found.decisions[0].played.startswith("place") and found.decisions[0].turn is None


def test_the_last_turns_loss_is_the_exact_one():
    record, found = reviewed()
    last = found.decisions[-1]
    best, scores = (
        kingsolve.suggest_plan(record.before(last.entry), player=last.player),
        record.state.scores(),
    )
    assert best.exact and last.error == 0
    assert last.points_lost == pytest.approx(best.lead - (scores[last.player] - scores[1 - last.player]))


def test_a_decision_is_judged_without_the_rivals_cards():
    def judged(cards):
        record = GameRecord(kingsolve.new_game(2, seed=3))
        for seat, own in enumerate((cards, ("1a", "1b", "2b", "2c"))):
            for card in own:
                record.play({"do": "plan", "card": card}, seat)
        return review(record, "Blue", **QUICK).decisions

    assert len(first := judged(("1a", "1b", "2b", "2c"))) == 1
    assert first == judged(("3b", "2c", "1b", "1a")) == judged("????")


@pytest.mark.parametrize("phase", ["planning", "turn"])
def test_an_unfinished_round_gives_no_rivals_cards_away(phase):
    record = load_game(_game())
    record.player = 1
    states = kingsolve.replay(record)
    now = next(n for n, s in enumerate(states) if (s.round, s.phase, s.to_move) == (2, phase, 1))
    record.undo(len(record) - now)
    assert len(record.state.players[0].cards) == 4
    found = review(record, **QUICK)
    assert found.unseen and {each.round for each in found.decisions if each.player == 0} == {1}


def test_the_luck_of_a_draw_averages_zero():
    record = load_game(_game())
    draw = next(
        n for n, e in enumerate(record.entries) if e.step.do == "draw" and record.before(n).round == 3
    )
    state, mean, seen = record.before(draw), 0, set()
    for step, chance in state.chances():
        one = GameRecord(state)
        one.play(step)
        seen.add(luck := review(one, **QUICK).players[0].luck)
        mean += chance * luck
    assert len(seen) > 1 and mean == pytest.approx(0, abs=0.01)


def test_an_executor_gives_the_same_review_and_progress_is_told():
    told = []
    with ThreadPoolExecutor(2) as pool:
        found = review(_game(), executor=pool, on_progress=lambda *counts: told.append(counts), **QUICK)
    assert found == reviewed()[1] and told[-1] == (len(told), len(told))


def test_a_stopped_review_marks_nothing():
    (stop := threading.Event()).set()
    found = review(_game(), stop=stop)
    assert len(found.decisions) == len(reviewed()[1].decisions)
    assert {each.mark for each in found.decisions} == {None}


def test_an_exercise_passes_the_better_play_and_not_the_played_one():
    record, found = reviewed()
    worst = found.costliest(0)[0]
    exercise = Exercise(record, worst.entry, work=1000)
    assert exercise.answer(worst.better).mark is None and exercise.answer(worst.played).mark == "blunder"
    assert "?" in exercise.state.players[1].cards or worst.turn == 4
    with pytest.raises(kingsolve.IllegalMove):
        exercise.answer("")
    with pytest.raises(kingsolve.BadInput, match="no decision"):
        Exercise(record, len(record))


def test_the_command_stores_its_result_writes_a_page_and_sets_exercises(run, tmp_path, monkeypatch):
    (game := tmp_path / "game.json").write_text(json.dumps(_game()))
    result = run("review", game, "--work", 1000, "--seed", 1, "--json", "--html", tmp_path / "page.html")
    found = reviewed()[1]
    assert json.loads(result.out) == found.to_dict()
    assert load_game(game).to_dict() == reviewed()[0].to_dict()

    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append(tag)
    parser.feed(page := (tmp_path / "page.html").read_text())
    assert "script" not in tags and "&lt;script&gt;Al" in page and tags.count("svg") >= 4

    first = next(each for each in found.decisions if each.player == 0 and each.mark in ("mistake", "blunder"))
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"nonsense\n{first.better}\nsolution\nquit\n"))
    assert "You mended 1 of" in run("review", game, "--retry", "--player", 0, "--work", 1000).out


@pytest.mark.parametrize("name", ["game.json", "game.toml"])
def test_a_stored_review_is_used_only_for_the_game_that_it_is_of(tmp_path, name):
    record, found = reviewed()
    record.save(tmp_path / name)
    assert from_stored(load_game(tmp_path / name)) == found
    keys = record.to_dict()
    assert from_stored(load_game(keys | {"steps": keys["steps"][:20], "scores": None})) is None


def test_a_further_step_removes_the_stored_review():
    record = load_game(reviewed()[0].to_dict())
    assert record.review
    record.undo()
    assert "review" not in record.to_dict()


def test_a_file_with_comments_is_left_alone(run, tmp_path):
    GameRecord(kingsolve.new_game(2, seed=1)).save(game := tmp_path / "game.toml")
    game.write_text(text := "# our first game\n" + game.read_text())
    result = run("review", game)
    assert result.status == 0 and "comments would be lost" in result.err and game.read_text() == text
