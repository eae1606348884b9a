"""What OpenSpiel and PettingZoo share, and the batch. None of it needs an extra."""

import hashlib
import pickle
import random
import subprocess
import sys

import numpy as np
import pytest

import kingsolve
from kingsolve import BadInput, IllegalMove
from kingsolve.adapters.batch import Batch
from kingsolve.adapters.course import begin, replay
from kingsolve.adapters.spaces import Spaces, observe, rewards
from kingsolve.bots.greedy import Greedy
from kingsolve.game.names import CHARACTERS, GOODS

CASTS = [CHARACTERS[::2], CHARACTERS[1::2]]


def histories(cast, seed):
    """A game by single choices, rich in goods so that it meets the long steps."""
    position = kingsolve.new_game(len(cast), seed, characters=cast).to_dict()
    for player in position["players"]:
        depots = {at: dict.fromkeys(GOODS, 6) for at in player["depots"]}
        player.update(cash=200, train=4, hold={"food": 1, "textiles": 1}, depots=depots)
    history, rng = begin(kingsolve.load(position)), random.Random(seed)
    while choices := history.game.choices():
        yield history
        keen = [choice for choice in choices if choice == 6 or 8 <= choice < 24]
        history = history.play(rng.choice(keen if keen and rng.random() < 0.8 else choices))


def any_legal(masks, rng):
    return (masks * (1 + rng.random(masks.shape, np.float32))).argmax(axis=1)


def test_version_1_stays_as_it_is():
    """If this fails, stored policies would break: the change needs a new version."""
    batch, digest = Batch(4, 4, seed=1, standard=True), hashlib.sha256()
    digest.update(repr((batch.spaces.actions, batch.spaces.shapes)).encode())
    seen = batch.observe()
    for number in range(400):
        digest.update(seen.observations.astype("<f4").tobytes() + seen.masks.tobytes())
        seen = batch.step([legal[number % len(legal)] for legal in map(np.flatnonzero, seen.masks)])
    assert (batch.spaces.version, digest.hexdigest()[:16]) == (1, "ca2b9aaa655a7213")


@pytest.mark.parametrize("cast", CASTS)
def test_an_observation_is_the_view_no_more_and_no_less(cast):
    spaces, views = Spaces(next(histories(cast, 0)).start), {}
    for history in histories(cast, 1):
        for choice in history.game.choices()[:6]:
            game = history.play(choice).game.copy()
            seen = observe(spaces, game, 2).tobytes()
            game.hide_from(2)
            assert observe(spaces, game, 2).tobytes() == seen
            assert views.setdefault(hash(seen), game.key) == game.key


def test_the_parts_hold_the_position_with_the_observer_first():
    state = kingsolve.new_game(3, seed=1)
    while state.round < 2 or state.phase != "turn":
        limits = kingsolve.Limits()
        state.apply(
            state.legal_moves()[0] if state.is_chance else Greedy().choose(state.view(state.to_move), limits)
        )
    spaces, hexes = Spaces(state), state.map.hexes
    parts = spaces.split(observe(spaces, begin(state).game, 1))
    assert parts["market"][0].tolist() == [state.market.prices[good] for good in GOODS]
    assert parts["stock"].tolist() == list(state.factories.values())
    assert parts["cards"].sum(axis=(1, 2)).tolist() == [4, 1, 1]
    for row, seat in enumerate((1, 2, 0)):
        player = state.players[seat]
        assert parts["players"][row, :4].tolist() == [
            player.cash,
            state.scores()[seat],
            player.airship,
            player.train,
        ]
        assert hexes[parts["ships"][row].argmax()] == player.ship
        assert {hexes[at] for at in np.flatnonzero(parts["depots"][row])} == set(player.depots)
        assert parts["holds"][row].tolist() == [player.hold.get(good, 0) for good in GOODS]


@pytest.mark.parametrize("cast", CASTS)
def test_whole_steps_and_actions_turn_into_each_other(cast):
    kinds, rng = set(), random.Random(1)
    for history in (history for history in histories(cast, 2) if not history.pending):
        by_kind = {
            step.do: step for step in sorted(history.state().legal_moves(), key=lambda _: rng.random())
        }
        for step in by_kind.values():
            spelled, expected = history, history.state()
            while not (ended := spelled.step_ended_by(action := spelled.next_action_of(step))):
                spelled = spelled.play(action)
            expected.apply(step)
            assert ended == step and spelled.play(action).state() == expected
        kinds |= set(by_kind)
    assert {"ship", "load", "unload", "build", "fly", "plan"} <= kinds
    assert kinds & {"transform", "track", "refly"}


def test_actions_have_the_names_of_their_steps():
    names, named = Spaces(next(histories(CASTS[0], 0)).start).actions, set()
    for history in histories(CASTS[0], 1):
        action = history.game.choices()[-1]
        if not history.pending and (step := history.step_ended_by(action)):
            words = {"fly": f"hex {step.to}", "plan": f"card {step.card}", "draw": step.good}
            words |= {"upgrade": f"upgrade {step.what}", "keep": step.good, "wager": "yes"}
            assert names[action] == words.get(step.do, step.do)
            named.add(step.do)
    assert {"fly", "plan", "draw"} <= named and len(set(names)) == len(names)


def test_a_stored_game_is_checked():
    history = list(histories(CASTS[0], 1))[100]
    assert pickle.loads(pickle.dumps(history)).game.same_as(history.game)
    with pytest.raises(IllegalMove):
        replay("kingsolve-actions/1", history.start, [*history.actions, 60_000])
    with pytest.raises(BadInput, match="stored as"):
        replay("kingsolve-actions/2", history.start, [])


def test_equal_winners_share_the_reward():
    assert rewards(np.array([[9, 9, 1], [5, 5, 5], [1, 2, 3]])).tolist() == [
        [0.25, 0.25, -0.5],
        [0, 0, 0],
        [-0.5, -0.5, 1],
    ]


def test_a_batch_plays_each_game_as_it_would_go_alone():
    batch, rng, ended = Batch(5, 3, seed=1, standard=True), np.random.default_rng(1), 0
    seen = batch.observe()
    for _ in range(500):
        games, actions = [batch._games.game(i) for i in range(5)], any_legal(seen.masks, rng)
        after = batch.step(actions)
        for i, game in enumerate(games):
            assert (seen.to_move[i], np.flatnonzero(seen.masks[i]).tolist()) == (
                game.to_move,
                sorted(game.choices()),
            )
            assert np.array_equal(seen.observations[i], observe(batch.spaces, game, game.to_move))
            game.choose(actions[i])
            if after.done[i]:
                assert after.rewards[i].argmax() == after.scores[i].argmax() and after.rewards[i].max() > 0
                assert batch.spaces.split(after.observations)["round"][i, 0] == 1
            else:
                assert not after.rewards[i].any() and (game.is_chance or game.same_as(batch._games.game(i)))
            assert game.is_chance or after.scores[i].tolist() == game.scores()
        seen, ended = after, ended + after.done.sum()
    assert ended >= 5


def test_a_games_rng_follows_from_the_seed_and_its_row():
    few, many, other = (
        Batch(n, 7, seed, standard=True).observe().observations for n, seed in [(3, 1), (9, 1), (3, 2)]
    )
    assert np.array_equal(few, many[:3]) and not np.array_equal(few, other)
    assert len(np.unique(many, axis=0)) == 9


def test_a_pickled_batch_goes_on_alike_and_is_checked():
    batch, rng = Batch(6, seed=1, standard=True), np.random.default_rng(1)
    twin, seen = pickle.loads(pickle.dumps(batch)), batch.observe()
    for number in range(400):
        actions = any_legal(seen.masks, rng)
        seen = batch.step(actions)
        assert all(map(np.array_equal, seen, twin.step(actions)))
        if number % 50 == 0 or seen.done.any():
            twin = pickle.loads(pickle.dumps(twin))
    *kept, log = batch.__getstate__()
    assert len(log) < 300
    with pytest.raises(BadInput, match="illegal action"):
        twin.__setstate__((*kept, log + 1000))


def test_a_batch_refuses_bad_actions_whole():
    batch = Batch(3, seed=1)
    before = batch.observe()
    good = before.masks.argmax(axis=1)
    for last in (0, -1, 2**16 + good[2], 2**40 + good[2]):
        with pytest.raises(IllegalMove, match="game 2"):
            batch.step([*good[:2], last])
    for actions in (good[:2], good + 0.5, None, [[1], 2, 3], "abc"):
        with pytest.raises(BadInput, match="3 whole numbers"):
            batch.step(actions)
    assert np.array_equal(batch.observe().observations, before.observations)
    assert np.array_equal(batch.step(good * 1.0).observations, Batch(3.0, 2.0, 1.0).step(good).observations)
    with pytest.raises(BadInput, match="games"):
        Batch(0)


def test_a_missing_extra_gives_the_install_command():
    code = """import importlib, sys
sys.modules.update(pyspiel=None, gymnasium=None, pettingzoo=None)
import kingsolve.adapters.batch
for extra in ("openspiel", "pettingzoo"):
    try:
        importlib.import_module(f"kingsolve.adapters.{extra}")
    except ImportError as error:
        print(error)"""
    hints = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    assert [hint.partition(": ")[2] for hint in hints] == [
        f'pip install "kingsolve[{x}]"' for x in ("openspiel", "pettingzoo")
    ]
