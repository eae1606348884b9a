"""Long runs for the advice. `python -m tests.benchmarks.advice --help` lists them."""

import math
import random
import threading
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from statistics import fmean, median, stdev

import click

import kingsolve
from kingsolve.advice.planner import Planner, Request
from kingsolve.search.budget import Budget
from tests.advice.last_turns import TooLarge, check_last_turn, last_turn
from tests.game.games import choose

jobs = click.option("--jobs", default=2)


def in_parallel(function, items, jobs):
    with ProcessPoolExecutor(jobs, initializer=kingsolve.warm_up) as pool:
        return list(pool.map(function, items))


def self_play(players, seed, work):
    """Each planning's view with its stated chance, and the end. Even seeds are standard games."""
    state, rng, followed = kingsolve.new_game(players, seed, standard=seed % 2 == 0), random.Random(seed), {}
    plannings = []
    while not state.is_over:
        if (seat := state.to_move) is None:
            state.apply(choose(state, rng))
            continue
        view, is_planning = state.view(seat), state.phase == "planning"
        request = Request(view, seat, earlier=followed.get(seat))
        search = Planner().run(request, Budget(None, work if is_planning else work // 10), seed)
        best = search.ranking.estimates[0]
        followed[seat] = best.line
        plannings += [(view, best.win)] * is_planning
        for step in search.steps:
            state.apply(step)
    return plannings, state


def position(number):
    """A planning of a played game, of two or four players and of every round in turn."""
    plannings, _ = self_play(2 + 2 * (number // 10 % 2), 7000 + number, 5000)
    return random.Random(number).choice([view for view, _ in plannings if view.round == 1 + number % 5])


def mean_and_error(values):
    return f"{fmean(values):.2f} +/- {1.96 * stdev(values) / math.sqrt(len(values)):.2f}"


@click.group()
def command():
    pass


def _last_turn(seed):
    if (state := last_turn(seed)) is None:
        return "no last turn"
    with suppress(TooLarge):
        return (
            "exact, and equal to brute force" if check_last_turn(state, 60_000) else "a rival still decides"
        )
    return "too large for brute force"


@command.command()
@click.option("--games", default=560)
@jobs
def last_turns(games, jobs):
    """All four searches against brute force, in both games with 2 to 7 players. A difference raises."""
    print(dict(Counter(in_parallel(_last_turn, range(games), jobs))))


def _stated_and_won(players, work, seed):
    plannings, end = self_play(players, seed, work)
    return [(chance, (view.to_plan in end.winners()) / len(end.winners())) for view, chance in plannings]


@command.command()
@click.option("--players", default=2)
@click.option("--games", default=600)
@click.option("--work", default=100_000)
@click.option("--seed", default=100_000)
@jobs
def calibration(players, games, work, seed, jobs):
    """The chance stated at each planning of self-play, against what came of it."""
    played = in_parallel(partial(_stated_and_won, players, work), range(seed, seed + games), jobs)
    for fifth in range(5):
        by_game = [[pair for pair in pairs if min(4, int(5 * pair[0])) == fifth] for pairs in played]
        pairs = [pair for each in by_game for pair in each]
        said, won = (fmean(column) for column in zip(*pairs, strict=True))
        # The plans of one game share its result, so the error is taken over games.
        residuals = (sum(result - chance - (won - said) for chance, result in each) for each in by_game)
        error = math.hypot(*residuals) / len(pairs)
        figures = f"said {said:.1%}, won {won:.1%} +/- {error:.1%}"
        print(f"{20 * fifth} to {20 * fifth + 20}%: {len(pairs)} plans, {figures}")


def _losses(limits, referee_work, number):
    state, choices = position(number), {}
    for seconds in limits:
        request = Request(state, state.to_plan, whole_round=True, best=3)
        stop = threading.Event()
        threading.Timer(seconds, stop.set).start()
        for name, budget in (
            ("stopped", partial(Budget, 600, None, stop)),
            ("limited", partial(Budget, seconds)),
        ):
            choices[name, seconds] = Planner().run(request, budget(), number).ranking.estimates[0].line
    # The referee has its own seed, and plays every choice in the same rollouts as its own best lines.
    referee = Planner().run(request, Budget(None, referee_work), 10**6 + number)
    best = referee.ranking.estimates[0].line
    *leads, par = (each.lead for each in referee.measure([*choices.values(), best]))
    return {key: max(par, *leads) - lead for key, lead in zip(choices, leads, strict=True)}


@command.command()
@click.option("--positions", default=100)
@click.option("--limit", "limits", multiple=True, type=float, default=[0.01, 0.1, 1, 5])
@click.option("--referee-work", default=6_000_000)
@jobs
def anytime(positions, limits, referee_work, jobs):
    """Points lost when a long search is stopped, and when a search is given that limit."""
    losses = in_parallel(partial(_losses, limits, referee_work), range(positions), jobs)
    for seconds in limits:
        stopped, limited = ([each[name, seconds] for each in losses] for name in ("stopped", "limited"))
        extra = mean_and_error([one - other for one, other in zip(stopped, limited, strict=True)])
        print(f"{seconds:g} s: limited {mean_and_error(limited)}; stopped loses {extra} more")


def _two_seeds(number):
    state = position(number)
    return [kingsolve.suggest_plan(state, seed=seed).to_dict() for seed in (1, 2)]


@command.command()
@click.option("--positions", default=100)
@jobs
def errors(positions, jobs):
    """At the default second: the stated errors, whether two seeds agree, and who proposed the plans."""
    answers = in_parallel(_two_seeds, range(positions), jobs)
    ranked = [[[each, *each["alternatives"]] for each in pair] for pair in answers]
    pairs = [pair for one, other in ranked for pair in zip(one, other, strict=False)]
    agree = [
        abs(a["win_chance"] - b["win_chance"]) <= math.hypot(a["win_error"], b["win_error"]) for a, b in pairs
    ]
    print(
        f"{len(pairs)} plans; the largest error is {max(p['win_error'] for pair in pairs for p in pair):.1%}"
    )
    print(f"Two seeds agree within the joint error on {fmean(agree):.1%}")
    plans = [plan for pair in answers for plan in pair]
    print("Proposed by:", dict(Counter(" ".join(plan["proposed_by"]) for plan in plans)))
    print(f"CP-SAT gave a plan in {sum('cpsat' in plan['engines'] for plan in plans)} of {len(plans)}")
    print(f"The slowest answer took {max(plan['seconds'] for plan in plans):.3f} s")


@command.command()
@click.option("--positions", default=10)
def threads(positions):
    """The work that two threads do in the default second, over that of one."""
    kingsolve.warm_up()
    states = map(position, range(0, 3 * positions, 3))
    works = ([kingsolve.suggest_plan(state, threads=count).work for count in (1, 2)] for state in states)
    ratios = [two / one for one, two in works]
    print(f"Median {median(ratios):.2f}, from {min(ratios):.2f} to {max(ratios):.2f}")


if __name__ == "__main__":
    command()
