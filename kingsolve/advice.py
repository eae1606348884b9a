"""Advice for a player: ``suggest_plan``."""

from dataclasses import replace

from kingsolve.formats.sources import Source
from kingsolve.formats.states import as_state
from kingsolve.game.names import GOODS, LEVELS, ROUNDS
from kingsolve.game.objective import MAX_WEIGHT, make_objective, score_weights
from kingsolve.game.round import Round
from kingsolve.game.state import State, seed_bits
from kingsolve.search.budget import Budget
from kingsolve.search.results import Suggestion
from kingsolve.search.sheet import sheet
from kingsolve.solve import Solver

_PLANS = 3
_POINT = 10  # weights are in tenths of a point


def long_run_weights(state: State, seat: int) -> dict[str, int]:
    """The score, and a hand-set guess at what cash, levels, goods and tokens earn in the rounds to come."""
    edition, player = state.edition, state.players[seat]
    weights = {feature: _POINT * weight for feature, weight in score_weights(edition).items()}
    left, dollar = ROUNDS - state.round, edition.points.dollar
    ship = edition.ship(player.team)
    if left and ship:
        weights["cash"] += left * dollar
        weights["tokens"] = 8 * left * dollar
        for level in range(2, LEVELS + 1):
            room = ship.hold[level - 1] - ship.hold[level - 2]
            diamonds = ship.diamonds[level - 1] - ship.diamonds[level - 2]
            weights[f"airship_{level}"] += left * dollar * (20 + 15 * min(room, 1) + 5 * min(diamonds, 1))
            weights[f"train_{level}"] += left * dollar * 25
        for good in GOODS:
            # A good in the hold still needs a transfer and an action; one in a depot, only the action.
            weights[f"hold_{good}"] = 4 * dollar * state.market.prices[good]
            weights[f"depot_{good}"] = 5 * dollar * state.market.prices[good]
    return {feature: min(weight, MAX_WEIGHT) for feature, weight in weights.items()}


def suggest_plan(
    state: State | Source,
    *,
    player: int | str | None = None,
    time_limit: float | None = 1.0,
    work: int | None = None,
    seed: int | None = None,
    threads: int = 1,
) -> Suggestion:
    """A good plan for the rest of this round, with the rounds to come in mind.

    ``work`` replaces the time limit with one that does not read the clock, so the answer repeats.
    """
    budget = Budget(time_limit if work is None else None, work)
    solver = Solver(threads=threads, seed=0 if seed is None else seed_bits(seed), differ="deliveries")
    state = as_state(state)
    seat = state.seat(player)
    problem = Round(state, seat, make_objective(long_run_weights(state, seat), state.edition, state.round))
    plans = [
        Suggestion(
            player=seat,
            turns=outcome.plan.turns,
            score=outcome.score,
            cash=outcome.cash,
            sheet=sheet(problem, outcome),
            found_by=standing.found_by,
            seconds=budget.elapsed,
        )
        for _, standing in zip(range(_PLANS), solver.ranking(problem, budget), strict=False)
        if (outcome := standing.best)
    ]
    return replace(plans[0], alternatives=tuple(plans[1:]), seconds=budget.elapsed)
