"""Every search at decisions of ordinary and extreme games: python -m tests.stress.searches --starts 300

Each answer is played through the rules, and the round engines may not contradict each other.
"""

import argparse
import random
import time
from collections import Counter

import kingsolve
from kingsolve._kernels.search import self_play
from kingsolve.adapters.spaces import Spaces, observe
from kingsolve.formats.values import read_value
from kingsolve.game import limits
from kingsolve.game.objective import FEATURES, MAX_WEIGHT
from kingsolve.game.state import kernel_of
from kingsolve.game.value import evaluator_for
from kingsolve.search.params import DEFAULT_PARAMS
from tests.search.playing import check

from .games import decisions, fail_on_bounds_checks, start


def game_searches(state, rng, seconds):
    for engine in (
        kingsolve.Mcts(memory=1, threads=rng.choice([1, 2])),
        kingsolve.Mcts(memory=1, playouts="random"),
        kingsolve.Expectimax(),
        kingsolve.Expectimax(lines=48, width=8, rival_width=8, cards=None, policy="uniform"),
    ):
        check(state, engine.search(state, time_limit=seconds, seed=1))


def every_step(state, rng, seconds):
    exact = kingsolve.Expectimax(lines=None, width=None, rival_width=None, cards=None)
    try:
        check(state, exact.search(state, time_limit=seconds))
    except kingsolve.BadInput as error:
        assert f"more than {limits.LISTED_STEPS:,} legal steps" in str(error)


def advice(state, rng, seconds):
    level = rng.choice([1, 4, 4, 4])
    plan = kingsolve.suggest_plan(state, time_limit=4 * seconds, seed=1, level=level)
    verdict = kingsolve.check_plan(state, plan)
    assert verdict.score == plan.score
    assert kingsolve.check_plan(state, verdict.notation).score == plan.score
    assert 0 <= plan.win_chance <= 1 + 1e-9
    assert kingsolve.to_svg(state, plan)
    state.copy().apply(kingsolve.suggest_move(state, time_limit=seconds, seed=1, level=level))


def best_round(state, rng, seconds):
    weights = {feature: rng.choice([0, 1, MAX_WEIGHT]) for feature in FEATURES}
    objective = rng.choice(["score", "cash", weights])
    answers = [
        kingsolve.solve_round(
            state, objective, engine, time_limit=4 * seconds, best=rng.choice([1, 2]), **more
        )
        for engine, more in (("search", {}), ("cpsat", {"assist": rng.random() < 0.8}))
    ]
    for answer in answers:
        assert kingsolve.check_plan(state, answer, objective=objective).value == answer.value
        assert answer.value <= min(other.bound for other in answers)


def learners(state, rng, seconds):
    assert observe(Spaces(state), kernel_of(state), state.to_move).any()
    _, scores = self_play.play(
        evaluator_for(state, read_value(None)), vars(DEFAULT_PARAMS), kernel_of(state), 1, 100, 1
    )
    assert len(scores) == len(state.players)


SEARCHES = (game_searches, every_step, advice, best_round, learners)


def search_from(seed, seconds, slowest=None):
    """At the first decision of a start, and at one later in a random game."""
    rng = random.Random(seed)
    kind, state = start(seed)
    first, *later = decisions(state, seed)
    for state in (first, rng.choice(later)):
        for search in SEARCHES:
            began = time.process_time()
            search(state.view(state.to_move), rng, seconds)
            if slowest is not None:
                slowest[search.__name__] = max(slowest[search.__name__], (time.process_time() - began, seed))
    return kind


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--starts", type=int, default=300)
    parser.add_argument("--first", type=int, default=0, help="the first start's seed")
    parser.add_argument(
        "--seconds", type=float, default=0.05, help="for a game search; the others get four times that"
    )
    asked = parser.parse_args()
    fail_on_bounds_checks()
    slowest, kinds = {search.__name__: (0, 0) for search in SEARCHES}, Counter()
    for seed in range(asked.first, asked.first + asked.starts):
        print(f"start {seed}", end="\r", flush=True)
        kinds[search_from(seed, asked.seconds, slowest)] += 1
    print(f"{2 * asked.starts} decisions from these starts:", ", ".join(f"{n} {k}" for k, n in kinds.items()))
    print("Slowest:", ", ".join(f"{name} {s:.1f} s (start {seed})" for name, (s, seed) in slowest.items()))
