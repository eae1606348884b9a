import random
import threading

import pytest

import kingsolve
from kingsolve.formats.read import EXAMPLE
from kingsolve.game.names import CHARACTERS
from tests.search.playing import decisions


@pytest.mark.parametrize("game", range(4))
def test_every_kind_of_decision_gets_a_legal_step_and_an_allowed_one(game):
    characters = None if game == 3 else CHARACTERS[game % 2 :: 2][game // 2 * 3 :][:4]
    start = kingsolve.new_game(4, characters=characters, standard=True, setup=False)
    rng, asked = random.Random(game), set()
    for state in decisions(start, game):
        moves = state.legal_moves()
        kind = (state.phase, state.position.stage, moves[0].do)
        if kind in asked and rng.random() > 0.04:
            continue
        asked.add(kind)
        view, level = state.view(state.to_move), rng.randint(1, 4)
        assert kingsolve.suggest_move(view, work=1000, level=level) in moves
        for allowed in (rng.sample(moves, min(3, len(moves))), moves):
            assert kingsolve.suggest_move(view, allowed=allowed, work=1000, level=level) in allowed
    assert {"opening", "planning", "turn"} <= {phase for phase, _, _ in asked}


def test_of_the_allowed_steps_it_takes_the_better():
    state = kingsolve.load(EXAMPLE)
    while not (sales := [m for m in state.legal_moves() if m.to in state.cities and m.count > 3]):
        state.apply(state.legal_moves()[0] if state.is_chance else kingsolve.suggest_move(state, work=2000))
    largest = max(sales, key=lambda sale: sale.count)
    assert kingsolve.suggest_move(state, allowed=[{"do": "funds"}, largest.to_dict()], work=5000) == largest


def test_a_later_seat_can_ask_at_planning():
    cards = [{"do": "plan", "card": card} for card in ("1b", "5b")]
    assert kingsolve.suggest_move(EXAMPLE, player=2, allowed=cards, work=2000).to_dict() in cards


@pytest.mark.parametrize(
    ("allowed", "error", "words"),
    [
        ([], kingsolve.BadInput, "at least one"),
        ("funds", kingsolve.BadInput, "not a list"),
        ([{"do": "plan", "card": "1a"}, {"do": "funds"}], kingsolve.IllegalMove, r"allowed\[1\]"),
        ([{"do": "dance"}], kingsolve.BadInput, r"allowed\[0\]"),
        ([{"do": "plan", "card": "?"}], kingsolve.BadInput, "own cards"),
    ],
)
def test_a_bad_list_is_refused(allowed, error, words):
    with pytest.raises(error, match=words):
        kingsolve.suggest_move(EXAMPLE, allowed=allowed)


def test_chance_has_no_move_to_suggest():
    with pytest.raises(kingsolve.BadInput, match="chance"):
        kingsolve.suggest_move(kingsolve.new_game(2, setup=False))


@pytest.mark.parametrize("level", [1, 2])
def test_a_higher_level_scores_more(level):
    match = kingsolve.arena([f"best:work=1000,level={n}" for n in (level + 1, level)], 12, seed=1)
    stronger, weaker = (bot["mean_score"] for bot in match.to_dict()["bots"])
    assert stronger > weaker


def test_a_stop_cuts_the_ranking_of_allowed_steps_short():
    state, stop = kingsolve.new_game(2, 1), threading.Event()
    offered = state.legal_moves()[1:]
    best = kingsolve.suggest_move(state, allowed=offered, work=3000)
    offered.sort(key=lambda step: step == best)
    stop.set()
    assert kingsolve.suggest_move(state, allowed=offered, work=3000, stop=stop) == offered[0]
