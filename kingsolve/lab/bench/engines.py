"""Timing engines on positions: the rows of ``depth_vs_time``."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any, NamedTuple

from kingsolve.bots.protocol import Bot, Limits, describe_crash, playable, statistics_of
from kingsolve.bots.spec import BotSpec
from kingsolve.formats.errors import fault
from kingsolve.game.arguments import check_count
from kingsolve.game.errors import BadInput, KingsolveError
from kingsolve.game.names import TURNS
from kingsolve.game.state import kernel_of
from kingsolve.game.step import Step
from kingsolve.game.text import show
from kingsolve.game.value import GAME_TURNS
from kingsolve.lab.bench.kernels import yardstick_now
from kingsolve.lab.bench.positions import Case, Row, checked_list
from kingsolve.notation.syntax import write_step
from kingsolve.search.budget import MAX_WORK, Budget

MAX_SECONDS = 3600

Choice = tuple[Step, ...]


class Effort(NamedTuple):
    unit: str  # "seconds", "work" or "depth"
    budget: float


class Trial(NamedTuple):
    choice: Choice
    row: Row


def check_time(name: str, seconds: object) -> float:
    if isinstance(seconds, bool) or not (isinstance(seconds, Real) and 0 < float(seconds) <= MAX_SECONDS):
        raise BadInput(f"{name}: {show(seconds)} is not a number above 0 and at most {MAX_SECONDS:,}")
    return float(seconds)


def read_efforts(times: object, work: object, depths: object) -> list[Effort]:
    """The budgets of the one list that is given, in rising order."""
    lists: dict[str, Sequence[float]] = {
        "seconds": checked_list("times", times, partial(check_time, "times")),
        "work": checked_list("work", work, partial(check_count, "work", most=MAX_WORK)),
        "depth": checked_list("depths", depths, partial(check_count, "depths", most=GAME_TURNS)),
    }
    if sum(map(bool, lists.values())) > 1:
        raise BadInput("give only one of times, work and depths")
    return [Effort(unit, budget) for unit, budgets in lists.items() for budget in sorted(budgets)]


def efforts_for(engine: BotSpec, efforts: Sequence[Effort]) -> Sequence[Effort]:
    """An engine that names its own limit is measured at that alone, or to each depth within it."""
    if not engine.has_limit or efforts[0].unit == "depth":
        return efforts
    return [Effort("work", engine.work) if engine.work else Effort("seconds", engine.time or 0)]


def run_engines(
    case: Case, engines: Sequence[BotSpec], efforts: Sequence[Effort], repeats: int, seconds: float, seed: int
) -> list[Trial]:
    """The engines take turns, so that a slow spell of the machine falls on all alike."""
    for engine in engines:  # builds the map's tables and imports libraries, off the clock
        with _blaming(engine, case):
            _choose(engine.make(), case, Limits(0.001, 1))
    runs = [
        (rung, engine, each) for engine in engines for rung, each in enumerate(efforts_for(engine, efforts))
    ]
    runs.sort(key=lambda run: run[0])
    trials = [
        _trial(case, engine, effort, seconds, seed + repeat, repeat)
        for repeat in range(repeats)
        for _, engine, effort in runs
    ]
    for first in range(len(runs)):
        alike = trials[first :: len(runs)]
        [(_, agreeing)] = Counter(trial.choice for trial in alike).most_common(1)
        for trial in alike:
            trial.row["stability"] = round(agreeing / repeats, 2) if repeats > 1 else None
    return trials


def _trial(case: Case, engine: BotSpec, effort: Effort, seconds: float, seed: int, repeat: int) -> Trial:
    if engine.has_limit:
        limits = Limits(engine.seconds(case.state.phase), engine.work, seed)
    elif effort.unit == "work":
        limits = Limits(None, int(effort.budget), seed)
    else:
        limits = Limits(effort.budget if effort.unit == "seconds" else seconds, None, seed)
    if effort.unit == "depth":
        engine = engine.with_depth(int(effort.budget))
    elif effort.unit == "seconds":  # an engine may name one time for turns and another for plannings
        effort = Effort("seconds", limits.seconds or 0)
    with _blaming(engine, case):
        bot, yardstick = engine.make(), yardstick_now()
        choice, taken, found = _choose(bot, case, limits)
    row: Row = {"position": case.name, "engine": engine.name, **effort._asdict(), "repeat": repeat}
    row |= {"move": ", ".join(write_step(case.state, step) for step in choice), "seconds": round(taken, 6)}
    row |= statistics_of(found) | _depths(case, found)
    row["nodes_per_s"] = round(row["nodes"] / taken) if row["nodes"] and taken else None
    return Trial(choice, row | {"yardstick": round((yardstick + yardstick_now()) / 2, 7)})


@contextmanager
def _blaming(engine: BotSpec, case: Case) -> Iterator[None]:
    try:
        yield
    except KingsolveError as error:
        raise fault(engine.name, case.name, str(error)) from None
    except (Exception, SystemExit) as error:
        if not engine.is_custom:
            raise
        raise fault(engine.name, case.name, describe_crash(error)) from error


def _choose(bot: Bot, case: Case, limits: Limits) -> tuple[Choice, float, object]:
    """The steps that bind now, the seconds in the bot, and its first search's analysis."""
    state, steps, taken, found = case.state.copy(), list[Step](), 0.0, None
    turn, is_single = state.position.turn, not kernel_of(state).asks_for_cards_or_turn
    cards_due = TURNS - len(state.players[case.seat].cards)
    while True:
        left = None if limits.seconds is None else max(0.0, limits.seconds - taken)
        view, step_limits, started = state.view(case.seat), replace(limits, seconds=left), time.perf_counter()
        step = bot.choose(view, step_limits)
        taken += time.perf_counter() - started
        found = found or getattr(bot, "analysis", None)
        state.apply(playable(step))
        steps.append(replace(step, path=None))
        if is_single or (len(steps) == cards_due and turn is None):
            break
        goes_on = state.to_move == case.seat and kernel_of(state).asks_for_cards_or_turn
        if turn is not None and not (goes_on and state.position.turn == turn):
            break
    return tuple(steps), taken, found


def _depths(case: Case, found: Any) -> Row:
    """Whether the depth was cut short, what ends the horizon, and the last depth's branching factors."""
    decision, figures = case.decision(Budget()), statistics_of(found)
    iterations = getattr(found, "iterations", ())
    end = None
    if figures["horizon"] == decision.turns_left:
        end = "game"
    elif figures["simulations"] and figures["horizon"] == decision.round_end - decision.kernel.turns_played:
        end = "round"
    counts = [0, 0, *(each.nodes for each in iterations if each.complete)]
    nodes, before = (counts[-1] - counts[-2], counts[-2] - counts[-3]) if len(counts) > 2 else (0, 0)
    return {
        "complete": not getattr(found, "cut_short", False),
        "horizon_end": end,
        "branching": round(nodes ** (1 / figures["depth"]), 2) if nodes and figures["depth"] else None,
        "turn_branching": round(nodes / before, 2) if before else None,
    }
