"""Advice on a round: ``suggest_plan`` and ``evaluate_plan``."""

import math
import re
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace

from kingsolve._kernels.search.root import Line
from kingsolve.advice.explain import forecasts_of, main_risk, reasons_for
from kingsolve.advice.planner import MAX_BEST, TOP_LEVEL, Planner, PlanSearch, Request
from kingsolve.advice.ranking import Estimate, Ranking
from kingsolve.advice.suggestion import Evaluation, Suggestion
from kingsolve.best_round.cpsat import load_solver
from kingsolve.best_round.request import read_request
from kingsolve.best_round.what_if import WhatIf, read_what_if
from kingsolve.formats.read import Source
from kingsolve.formats.states import as_state
from kingsolve.formats.values import read_value
from kingsolve.game.arguments import check_callback, check_count, seed_bits
from kingsolve.game.errors import BadInput
from kingsolve.game.names import TURNS
from kingsolve.game.plan import Plan
from kingsolve.game.round_problem import RoundProblem
from kingsolve.game.state import State, board_of
from kingsolve.game.text import show
from kingsolve.notation.describe import plan_sheet
from kingsolve.notation.inputs import GivenPlan, open_plan
from kingsolve.notation.plans import write_turn
from kingsolve.notation.syntax import quoted
from kingsolve.search.budget import Budget
from kingsolve.search.decision import DEFAULT_SECONDS, line_of, outcome_of

_SECONDS_TO_WRITE = 0.006  # kept back for each plan of the answer, up to a third of the limit
_PROGRESS_GAP = 10  # between two reports, as a multiple of the time that the last one took


def advice_budget(time_limit: float | None, work: int | None, stop: threading.Event | None) -> Budget:
    """``work`` replaces the time limit, and there is always one of the two."""
    endless = Budget(time_limit, work).deadline == math.inf
    return Budget(None if work is not None else DEFAULT_SECONDS if endless else time_limit, work, stop)


def advice_seed(seed: int | None, work: int | None) -> int:
    """Under a work limit the answer repeats even without a seed."""
    return seed_bits(0 if seed is None and work else seed)


def warm_up() -> None:
    """Load OR-Tools and the bundled evaluation now, so that the first advice keeps to its time limit."""
    load_solver()
    read_value(None)


def suggest_plan(
    state: State | Source,
    *,
    player: int | str | None = None,
    time_limit: float | None = 1.0,
    work: int | None = None,
    seed: int | None = None,
    threads: int = 1,
    level: int = TOP_LEVEL,
    value: Source | None = None,
    stop: threading.Event | None = None,
    best: int = 3,
    what_if: WhatIf | None = None,
    on_progress: Callable[[Suggestion], object] | None = None,
) -> Suggestion:
    """The plan for the rest of this round that is most likely to win the game.

    Args:
        state: A state, or a position's file or dict.
        player: The seat or name to advise. By default, the position's ``to_plan``.
        time_limit: Seconds from the call, apart from the first import of OR-Tools.
        work: Replaces the time limit with one that reads no clock. On one thread the answer then repeats.
        seed: The seed of the rollouts and of CP-SAT.
        threads: Threads to search with.
        level: 1 to 3 play worse on purpose, and answer at once, with no alternatives.
        value: The evaluation's weights: a bundled name, a file or a dict.
        stop: An event that ends the search early, with the answer that a search of that length gives.
        best: How many different plans to give, counting the best: 1 to 16.
        what_if: What every plan must and must not do.
        on_progress: Called in the calling thread with the answer so far, as the ranking forms.

    Raises:
        BadInput: The game is not in planning or in a turn, or an argument is out of range.
        NoPlan: No plan meets the what-if, or none was found within the limit.
    """
    budget = advice_budget(time_limit, work, stop)
    planner = Planner(level, threads, read_value(value))
    best = check_count("best", best, MAX_BEST)
    check_callback("on_progress", on_progress)
    if what_if is not None and not isinstance(what_if, WhatIf):
        raise BadInput(f"what_if: {show(what_if)} is not a WhatIf")
    state = as_state(state)
    problem = RoundProblem(state, state.seat(player))
    what_if = None if what_if is None else read_what_if(what_if, problem) or None
    request = Request(state, problem.seat, whole_round=True, best=best, what_if=what_if)
    budget.deadline -= min(_SECONDS_TO_WRITE * best, budget.left / 3)
    report = on_progress and _reporter(lambda search: on_progress(_best(search, search.ranking)))
    search = planner.run(request, budget, advice_seed(seed, work), report)
    return _best(search, search.ranking)


def evaluate_plan(
    state: State | Source,
    plan: Plan | Source | GivenPlan | Sequence[str | int],
    *,
    player: int | str | None = None,
    time_limit: float | None = 1.0,
    work: int | None = None,
    seed: int | None = None,
    threads: int = 1,
    value: Source | None = None,
    stop: threading.Event | None = None,
    on_progress: Callable[[Evaluation], object] | None = None,
) -> Evaluation:
    """Measure a plan against the best that the advice finds, on the same forecasts and draws.

    Args:
        state: A state, or a position's file or dict, in planning or within a round.
        plan: A plan in any form that ``check_plan`` takes. Or only four cards, as a list or as
            ``"2a 1b 3a 2c"``, for which the best steps are found.
        player: The seat or name whose plan it is. By default the plan's own, or the position's ``to_plan``.
        time_limit: Seconds from the call, apart from the first import of OR-Tools.
        work: Replaces the time limit with one that reads no clock. On one thread the answer then repeats.
        seed: The seed of the rollouts and of CP-SAT.
        threads: Threads to search with.
        value: The evaluation's weights: a bundled name, a file or a dict.
        stop: An event that ends the search early, with the answer that a search of that length gives.
        on_progress: Called in the calling thread with the answer so far.

    Raises:
        BadInput: The plan is malformed, or an argument is out of range.
        IllegalMove: The plan breaks a rule.
    """
    budget = advice_budget(time_limit, work, stop)
    planner = Planner(TOP_LEVEL, threads, read_value(value))
    check_callback("on_progress", on_progress)
    state = as_state(state)
    given = _open(plan, state)
    asked = read_request(state, given if player is None else player, "score")
    problem = RoundProblem(asked.state, asked.seat)
    request = Request(asked.state, asked.seat, whole_round=True, best=2, subject=_subject(problem, given))
    budget.deadline -= min(_SECONDS_TO_WRITE * 3, budget.left / 3)
    report = on_progress and _reporter(lambda search: on_progress(_evaluation(search)))
    return _evaluation(planner.run(request, budget, advice_seed(seed, work), report))


def _open(plan: Plan | Source | GivenPlan | Sequence[str | int], state: State) -> GivenPlan:
    """Four cards alone become a plan without steps."""
    if isinstance(plan, Sequence) and not isinstance(plan, str):
        plan = {"cards": plan}
    if isinstance(plan, Mapping) and isinstance(cards := plan.get("cards"), Sequence) and "turns" not in plan:
        rest = {key: value for key, value in plan.items() if key != "cards"}
        listed = re.split(r"[\s,]+", cards.strip()) if isinstance(cards, str) else cards
        return open_plan(rest | {"turns": [{"card": card} for card in listed]})
    if isinstance(plan, str) and (keys := _cards_in(plan, state)):
        return _open(keys, state)
    assert not isinstance(plan, Sequence) or isinstance(plan, str)
    given = open_plan(plan)
    keys = _cards_in(given.content, state) if isinstance(given.content, str) else None
    return _open(keys, state) if keys else given


def _cards_in(text: str, state: State) -> dict[str, object] | None:
    """The player and cards of a text with four words, apart from a name, comments and the turns' numbers."""
    name, _, rest = re.sub(r"#.*|\b[1-4][.:)](?=\s)", " ", text).rpartition(":")
    words, known = re.sub("[,;/]", " ", rest).split(), {card.lower() for card in board_of(state).cards}
    # One unknown word is taken for a mistyped card, so that the error names it.
    if len(words) != TURNS or sum(word.lower() in known for word in words) < TURNS - 1:
        return None
    return {"cards": words} | ({"player": state.seat(name.strip().strip('"'))} if name.strip() else {})


def _subject(problem: RoundProblem, given: GivenPlan) -> Line:
    plan = given.plan(problem)
    if any(turn.steps for turn in plan.turns):
        problem.replay_without_wagers(plan.turns)
        return line_of(problem, plan)
    state = problem.start()
    for index, card in enumerate(plan.cards):
        problem.lay(state, index, card)
    return Line(problem.seat, [problem.board.card_number[card] for card in plan.cards], 0, [])


def _reporter(report: Callable[[PlanSearch], object]) -> Callable[[PlanSearch], None]:
    """Leaves out reports that would take more than a small part of the time."""
    due = 0.0

    def report_if_due(search: PlanSearch) -> None:
        nonlocal due
        if (started := time.monotonic()) >= due:
            report(search)
            due = time.monotonic() + min(0.25, _PROGRESS_GAP * (time.monotonic() - started))

    return report_if_due


def _best(search: PlanSearch, ranking: Ranking) -> Suggestion:
    first, *others = ranking.estimates
    alternatives = tuple(_suggestion(search, ranking, each, first) for each in others)
    return replace(
        _suggestion(search, ranking, first, others[0] if others else None),
        risk=main_risk(search, first),
        rivals=forecasts_of(search),
        exact=ranking.exact,
        alternatives=alternatives,
        seconds=search.budget.elapsed,
    )


def _evaluation(search: PlanSearch) -> Evaluation:
    ranking = search.ranking
    first, subject = ranking.estimates[0], ranking.subject
    assert subject is not None
    best = _best(search, ranking)
    own = replace(best, alternatives=())
    if subject is not first:
        own = _suggestion(search, ranking, subject, first)
        own = replace(own, risk=main_risk(search, subject), rivals=best.rivals, exact=ranking.exact)
    lost, error = ranking.difference(first, subject)
    figures = {field.name: getattr(own, field.name) for field in fields(own)}
    # The best plan is the likeliest to win, and may give up a little lead for that.
    return Evaluation(**figures, points_lost=max(0.0, lost), points_lost_error=error, best=best)


def _suggestion(
    search: PlanSearch, ranking: Ranking, estimate: Estimate, other: Estimate | None
) -> Suggestion:
    """``other`` is the plan that its reasons compare it with."""
    problem, state = search.problem, search.request.state
    outcome = outcome_of(problem, estimate.line)
    turns = outcome.plan.turns
    notation = [write_turn(problem, turns[:index], turn) for index, turn in enumerate(turns)]
    if problem.seat != state.to_plan:
        name = state.players[problem.seat].name
        notation.insert(0, f"{name if name.isalpha() else quoted(name)}:")
    proposers = tuple(estimate.candidate.proposers)
    return Suggestion(
        player=problem.seat,
        turns=turns,
        score=outcome.score,
        cash=outcome.cash,
        _sheet=plan_sheet(problem, outcome),
        _start=problem.view,
        notation="\n".join(notation),
        found_by=proposers[-1],
        proposed_by=proposers,
        expected_score=estimate.score,
        score_deviation=estimate.score_deviation,
        lead=estimate.lead,
        win_chance=estimate.win,
        win_chances=tuple(estimate.wins),
        win_error=estimate.win_error,
        simulations=estimate.simulations,
        reasons=reasons_for(search, ranking, outcome, estimate, other),
        engines=(*search.engines, *(("mcts",) if estimate.simulations else ())),
        work=search.work,
        seconds=search.budget.elapsed,
    )
