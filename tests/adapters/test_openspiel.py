import copy
import json
import pickle
import random
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

import kingsolve
from kingsolve import BadInput, IllegalMove, KingsolveError, Limits
from kingsolve.formats.values import read_value

pyspiel = pytest.importorskip("pyspiel")

from open_spiel.python import observation  # noqa: E402
from open_spiel.python.algorithms import evaluate_bots, ismcts, mcts  # noqa: E402

from kingsolve.adapters.openspiel import (  # noqa: E402
    Guest,
    IsMcts,
    KingsolveBot,
    from_state,
    to_record,
    to_state,
)

CAST = "eli+eva+flora+sebastian+thaddeus+aurelia+harvey"


def random_game(state, seed):
    rng = random.Random(seed)
    while not state.is_terminal():
        yield state
        state.apply_action(rng.choice(state.legal_actions()))


def in_first_turn(name="kingsolve"):
    start = pyspiel.load_game(name).new_initial_state()
    return next(state for state in random_game(start, 1) if to_state(state).phase == "turn")


@pytest.mark.parametrize("players", [2, 4, 7])
@pytest.mark.parametrize("standard", [False, True])
def test_openspiels_own_checks(players, standard):
    game = pyspiel.load_game("kingsolve", {"players": players, "standard": standard})
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)


def test_a_guess_looks_the_same_and_has_a_true_history():
    game, rng, differed = pyspiel.load_game(f"kingsolve(players=7,characters={CAST})"), random.Random(1), 0
    for state in random_game(game.new_initial_state(), 2):
        seat = rng.randrange(7)
        guess = state.resample_from_infostate(seat, rng.random)
        assert guess.information_state_string(seat) == state.information_state_string(seat)
        assert guess.observation_string(seat) == state.observation_string(seat)
        assert guess.current_player() == state.current_player()
        assert guess.history() == list(guess.course.actions)
        differed += guess.history() != state.history()
    assert differed > 300


def test_a_guess_tells_nothing_of_the_real_cards():
    state, rng = in_first_turn(), random.Random(1)
    guesses = [state.resample_from_infostate(0, rng.random) for _ in range(550)]
    counts = Counter(to_state(guess).players[1].cards[1] for guess in guesses)
    assert len(counts) == 11 and min(counts.values()) > 25 and max(counts.values()) < 80
    assert state.information_state_string(0).count("?") == 3
    assert len({guess.information_state_string(1) for guess in guesses}) > 300


def test_a_game_can_start_from_a_view_in_the_middle_of_a_round():
    view = to_state(in_first_turn()).view(0)
    state, rng = from_state(view, seed=1), random.Random(1)
    guesses = [state.resample_from_infostate(0, rng.random) for _ in range(20)]
    assert all(to_state(guess).view(0) == view for guess in guesses)
    assert {guess.information_state_string(0) for guess in guesses} == {state.information_state_string(0)}
    assert len({to_state(guess).key for guess in guesses}) > 15


def test_a_state_pickles_in_the_middle_of_a_step():
    start = pyspiel.load_game("kingsolve(players=3)").new_initial_state()
    state = next(s for s in random_game(start, 3) if s.course.pending and len(s.history()) > 30)
    twin = pickle.loads(pickle.dumps(state))
    assert (twin.history(), twin.legal_actions()) == (state.history(), state.legal_actions())
    assert twin.observation_tensor(1) == state.observation_tensor(1)


def described(state):
    game = state.get_game()
    start = to_state(game.new_initial_state())
    return start, to_state(state), state.history(), state.observation_tensor(0), game.num_distinct_actions()


def serialized(state):
    return pyspiel.serialize_game_and_state(state.get_game(), state)


def on_another_map():
    start = from_state(kingsolve.new_game(2, seed=1, map="continent-large-1", characters=["eva", "eli"]))
    return next(state for state in random_game(start, 1) if len(state.history()) == 12)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_copies_of_games_and_states_keep_their_start_and_need_no_file(duplicate, tmp_path):
    state = on_another_map()
    (file := tmp_path / "map.json").write_text(json.dumps(to_state(state).map.to_dict()))
    named = pyspiel.load_game("kingsolve", {"players": 3, "map": str(file)})
    file.unlink()
    for game in (named, state.get_game()):
        twin = duplicate(game)
        assert str(twin) == str(game)
        assert described(twin.new_initial_state()) == described(game.new_initial_state())
    for original in (state, named.new_initial_state()):
        assert described(duplicate(original)) == described(original.clone()) == described(original)


def test_a_state_keeps_its_game_through_another_process():
    state = on_another_map()
    script = (
        "import pickle, pyspiel, sys; state, text = pickle.load(sys.stdin.buffer);"
        "pickle.dump([state, pyspiel.deserialize_game_and_state(text)[1]], sys.stdout.buffer)"
    )
    back = subprocess.check_output(
        [sys.executable, "-c", script], input=pickle.dumps((state, serialized(state)))
    )
    assert list(map(described, pickle.loads(back))) == [described(state)] * 2


def test_the_parameter_start_is_checked():
    for params, cause in ({"start": "x"}, "start"), ({"players": 3}, "players"), ({"map": "lakes-1"}, "map"):
        with pytest.raises(BadInput, match=f"^{cause}: "):
            pyspiel.load_game("kingsolve", on_another_map().get_game().get_parameters() | params)


def test_an_observer_that_the_game_lacks_is_none():
    game, private = pyspiel.load_game("kingsolve"), pyspiel.PrivateInfoType
    for public, shown in (True, private.NONE), (True, private.ALL_PLAYERS), (False, private.SINGLE_PLAYER):
        kind = pyspiel.IIGObservationType(public_info=public, perfect_recall=False, private_info=shown)
        assert observation.make_observation(game, kind) is None
    assert game.make_observer({}) is not None


def test_no_string_or_tensor_depends_on_a_rivals_face_down_cards():
    def shown(*cards):
        state = from_state(kingsolve.new_game(2, seed=3))
        for card in (*cards, "1a", "1b", "2b", "2c"):
            state.apply_action(state.string_to_action(f"card {card}"))
            yield str(state), repr(state), state.information_state_string(1), state.observation_string(1)
            yield state.observation_tensor(1)

    assert list(shown("3b", "1a", "1b", "2b")) == list(shown("3b", "5a", "3c", "2c"))
    assert list(shown("3b", "1a", "1b", "2b"))[-2] != list(shown("3c", "1a", "1b", "2b"))[-2]


def test_our_bot_pickles_with_its_value(tmp_path):
    (file := tmp_path / "v.json").write_text(json.dumps(read_value(None).to_dict()))
    bot, state = KingsolveBot(f"mcts:work=500,value={file}", seed=1), in_first_turn()
    stored = pickle.dumps(bot)
    file.unlink()
    assert pickle.loads(stored).step(state) == bot.step(state)


def test_openspiels_is_mcts_plays_a_whole_game_against_ours():
    game, rng = pyspiel.load_game("kingsolve"), np.random.RandomState(1)
    theirs = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, rng), 1.4, 3, random_state=rng)
    state, bots = (
        game.new_initial_state(),
        [theirs, pickle.loads(pickle.dumps(KingsolveBot("greedy", seed=1)))],
    )
    while not state.is_terminal():
        chance = state.is_chance_node()
        state.apply_action(state.legal_actions()[0] if chance else bots[state.current_player()].step(state))
    assert state.returns() == [-1, 1]
    assert to_state(state).winners() == [1]


@pytest.mark.parametrize("evaluate", ["python", "c++"])
def test_our_bots_play_in_openspiels_loops(evaluate):
    game = pyspiel.load_game("kingsolve(players=3,standard=True)")
    bots = [
        KingsolveBot("mcts:work=2000", 1),
        pyspiel.make_uniform_random_bot(1, 1),
        KingsolveBot("random", 1),
    ]
    for seed in range(2):
        if evaluate == "python":
            returns = evaluate_bots.evaluate_bots(game.new_initial_state(), bots, np.random.RandomState(seed))
        else:
            returns = pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
        assert returns == [1, -0.5, -0.5]


class Peeker:
    def choose(self, view, limits):
        raise ValueError(f"saw {view.players[1 - view.to_move].cards[1:]}")


def test_our_bot_gets_only_its_view_and_its_crash_is_told():
    with pytest.raises(KingsolveError, match=r"saw \('\?', '\?', '\?'\)"):
        KingsolveBot(Peeker).step(in_first_turn())


class Uniform(Guest):
    def make(self, game, limits):
        return pyspiel.make_uniform_random_bot(game.new_initial_state().current_player(), limits.seed % 2**31)


def test_their_bots_play_in_our_arena():
    bots = ["greedy", "py=kingsolve.adapters.openspiel.IsMcts:work=1", Uniform]
    match = kingsolve.arena(bots, games=1, seed=1, standard=True)
    assert [(bot.wins, bot.forfeits) for bot in match.bots] == [(1, 0), (0, 0), (0, 0)]


def test_is_mcts_repeats_under_a_work_limit():
    view = kingsolve.new_game(seed=1).view(0)
    steps = [IsMcts().choose(view, Limits(work=8, seed=seed)) for seed in (1, 2, 3) * 2]
    assert steps[:3] == steps[3:] and len(set(steps)) > 1


def test_bad_input():
    state = in_first_turn()
    before = state.history()
    with pytest.raises(IllegalMove, match="action 70000 is not legal"):
        state.apply_action(70_000)
    assert state.history() == before
    for name, cause in ("players=8", "players"), ("version=2", "version"), ("characters=eva+evil", "evil"):
        with pytest.raises(BadInput, match=cause):
            pyspiel.load_game(f"kingsolve({name})")
    with pytest.raises(BadInput, match="not a state of"):
        to_state(pyspiel.load_game("kuhn_poker").new_initial_state())
    with pytest.raises(BadInput, match="not a bot"):
        KingsolveBot("bset")


def test_the_comparison_of_speeds_runs():
    from tests.benchmarks.openspiel import SEARCHES

    state = kingsolve.new_game(seed=1)
    assert all(search(state, 5, 1) >= 5 for search in SEARCHES.values())


def test_a_game_becomes_a_record():
    state = pyspiel.load_game("kingsolve", {"players": 3, "standard": True}).new_initial_state()
    for _ in random_game(state, 2):
        pass
    end = kingsolve.replay(to_record(state).to_dict())[-1]
    assert end.is_over and end.scores() == to_state(state).scores()
