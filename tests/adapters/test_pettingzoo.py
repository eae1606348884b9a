import pickle
import random

import numpy as np
import pytest

from kingsolve import BadInput, IllegalMove

pytest.importorskip("pettingzoo")

from pettingzoo.test import api_test, seed_test

from kingsolve.adapters.pettingzoo import env


def play(game, seed, until=lambda: False):
    luck, paid = random.Random(seed), {}
    for agent in game.agent_iter():
        seen, reward, over, _, info = game.last()
        if until():
            break
        if over:
            paid[agent] = reward, info["score"]
        game.step(None if over else luck.choice(np.flatnonzero(seen["action_mask"])))
    return paid


# It knows by name the environments that may have masks in a dict.
@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy|space for each agent)")
@pytest.mark.parametrize(("players", "standard"), [(2, False), (4, True), (7, True)])
def test_pettingzoos_own_checks(players, standard):
    api_test(env(players=players, standard=standard), num_cycles=200)
    seed_test(lambda: env(players=players, standard=standard), num_cycles=200)


def test_the_top_score_is_rewarded_and_the_seed_decides():
    game, results = env(players=3), []
    for seed in (1, 2, 1):
        game.reset(seed=seed)
        results.append(play(game, 0))
    assert results[0] == results[2] != results[1]
    assert [reward for reward, _ in sorted(results[0].values(), key=lambda r: r[1])] == [-0.5, -0.5, 1]


def test_a_rivals_card_changes_nothing_that_is_seen():
    game = env(render_mode="ansi")
    game.reset(seed=1)
    play(game, 1, until=lambda: game.unwrapped.view("player_0").phase == "planning")
    twin = pickle.loads(pickle.dumps(game.unwrapped))
    cards = np.flatnonzero(game.observe("player_0")["action_mask"])
    for turn in range(4):
        game.step(cards[turn])
        twin.step(cards[-1 - turn])
        for key in ("observation", "action_mask"):
            assert np.array_equal(game.observe("player_1")[key], twin.observe("player_1")[key])
    assert not np.array_equal(
        game.observe("player_0")["observation"], twin.observe("player_0")["observation"]
    )
    assert game.render() == twin.render() and "? ? ? ?" in game.render()


@pytest.mark.parametrize(
    ("action", "error"),
    [(0, IllegalMove), (-1, IllegalMove), (2**70, BadInput), (1.5, BadInput), (None, BadInput)],
)
def test_a_bad_action_changes_nothing(action, error):
    game = env()
    game.reset(seed=1)
    before = game.last()[0]["observation"]
    with pytest.raises(error, match="action"):
        game.step(action)
    assert np.array_equal(game.last()[0]["observation"], before)


@pytest.mark.parametrize(("agent", "hidden"), [(None, 2), ("player_0", 1), ("player_1", 1)])
def test_a_render_shows_only_the_cards_of_the_agent_it_is_for(agent, hidden):
    game = env(2.0, render_mode="ansi", render_agent=agent)
    game.reset(seed=1)
    play(game, 1, until=lambda: game.unwrapped.view("player_0").phase == "turn")
    assert game.render().count("? ? ?") == hidden
    for seat, name in enumerate(game.possible_agents):
        assert (" ".join(game.unwrapped.view(name).players[seat].cards) in game.render()) == (name == agent)


@pytest.mark.parametrize(
    "settings", [{"players": 1}, {"render_agent": "Red"}, {"render_mode": "film"}, {"map": "atlantis"}]
)
def test_bad_settings(settings):
    with pytest.raises(BadInput):
        env(**settings)


def test_a_game_becomes_a_record():
    game = env(players=3)
    game.reset(seed=1)
    scores = [score for _, (_, score) in sorted(play(game, 0).items())]
    assert game.unwrapped.record().to_dict()["scores"] == scores
