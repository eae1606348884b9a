import random

import pytest

import kingsolve
from kingsolve import GameRecord, load_game
from tests.game.games import choose


def random_game(players, seed):
    """The record, and the states that the rules alone give."""
    state, rng = kingsolve.new_game(players, standard=seed % 2 == 1, setup=False), random.Random(seed)
    record, states = GameRecord(state), [state.copy()]
    while not state.is_over:
        record.play(step := choose(state, rng))
        state.apply(step)
        states.append(state.copy())
    return record, states


@pytest.mark.parametrize(("players", "seed", "name"), [(2, 0, "game.json"), (3, 1, "game.toml")])
def test_a_game_is_saved_and_read_whole(tmp_path, players, seed, name):
    record, states = random_game(players, seed)
    record.comment(7, 'a "note"\non two lines')
    record.save(tmp_path / name)
    assert load_game(tmp_path / name).entries == record.entries
    assert kingsolve.replay(tmp_path / name) == states
    assert kingsolve.load(tmp_path / name) == states[-1]


def test_a_moment_of_a_game_is_a_position(tmp_path):
    record, states = random_game(2, 2)
    record.save(file := tmp_path / "game.json")
    planning = next(s for s in states if (s.round, s.phase) == (3, "planning"))
    turn = next(s for s in states if (s.round, s.phase, s.position.turn) == (3, "turn", 2))
    assert kingsolve.load(f"{file}@3") == record.at(3) == planning
    assert kingsolve.load(f"{file}@3.2") == record.at(3, 2) == turn
    plans = [kingsolve.suggest_plan(each, work=500, seed=1) for each in (f"{file}@3", planning)]
    assert plans[0].turns == plans[1].turns
    kingsolve.save(planning, tmp_path / "position.json")
    for name, cause in [
        ("game.json@6", "round"),
        ("game.json@3.0", "turn"),
        ("position.json@3", "is no game"),
    ]:
        with pytest.raises(kingsolve.BadInput, match=cause):
            kingsolve.load(tmp_path / name)


def test_corrections_are_replayed_and_can_be_undone():
    record = GameRecord(start := kingsolve.new_game(2, seed=1))
    record.correct("Blue", cash=31)
    record.correct(prices={"food": 8})
    end = load_game(record.to_dict()).state
    assert (end.players[1].cash, end.market.prices["food"], end.market.deck) == (31, 8, start.market.deck)
    for changes in ({"player": 0, "cash": -1}, {"cash": 3}, {"round": 2}, {}):
        with pytest.raises(kingsolve.BadInput):
            record.correct(**changes)
    record.undo(2)
    assert record.state == start and not record.entries


def test_cards_may_be_unseen_and_come_in_any_order():
    record = GameRecord(kingsolve.new_game(3, seed=1))
    for seat, cards in [(1, ("1a", "1b", "2b", "2c")), (0, "????"), (2, "????")]:
        for card in cards:
            record.play({"do": "plan", "card": card}, seat)
    record.play({"do": "reveal", "card": "3b"}, 2)
    with pytest.raises(kingsolve.IllegalMove, match="card for this turn is 3b"):
        record.play({"do": "reveal", "card": "1a"}, 2)
    record.play({"do": "reveal", "card": "2b"}, 0)
    end = load_game(record.to_dict()).state
    assert end.phase == "turn" and [player.cards[:2] for player in end.players] == [
        ("2b", "?"),
        ("1a", "1b"),
        ("3b", "?"),
    ]
