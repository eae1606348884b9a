"""The methods of the view Analyse."""

import threading
from collections.abc import Callable
from dataclasses import asdict
from typing import Annotated, Literal

from pydantic import Field

from kingsolve.advice.move import rank_moves
from kingsolve.advice.plan import evaluate_plan, suggest_plan
from kingsolve.advice.suggestion import Evaluation, RankedMove, Suggestion
from kingsolve.best_round.results import Progress
from kingsolve.best_round.solve import solve_round
from kingsolve.best_round.what_if import WhatIf
from kingsolve.formats.plans import read_plan
from kingsolve.game.names import IN_ROUND, UNKNOWN
from kingsolve.game.plan import Plan
from kingsolve.game.round_problem import RoundProblem
from kingsolve.game.state import State, board_of
from kingsolve.game.step import describe_step
from kingsolve.notation.inputs import complete_plan
from kingsolve.session.narration import status_line
from kingsolve.web.draft import load_draft
from kingsolve.web.picture import show_state, turn_words
from kingsolve.web.plan_entry import PlanEntry
from kingsolve.web.store import Json, Store

MAX_SECONDS = 120

Seconds = Annotated[float, Field(gt=0, le=MAX_SECONDS)]
Report = Callable[[Json], None]
Steps = Annotated[list[Json], Field(max_length=100)]

_PLANS = 4


def _view(store: Store, draft: str) -> State:
    return load_draft(store, draft).state.view()


def _is_planned(view: State) -> bool:
    return view.phase in IN_ROUND and UNKNOWN not in view.players[view.to_plan].cards


def analysis_view(store: Store, *, draft: str) -> Json:
    found = load_draft(store, draft)
    if found.faults:
        return {"title": found.title, "faults": [fault._asdict() for fault in found.faults]}
    view = found.state.view()
    player = view.players[view.to_plan]
    return show_state(view) | {
        "title": found.title,
        "faults": [],
        "status": status_line(view),
        "player": player.name,
        "has_plan": _is_planned(view),
        "has_decision": _is_planned(view) or view.to_move is not None,
        "cards": [card.id for card in board_of(view).hand(player.team)],
        "cities": sorted(view.cities),
        "has_objective": view.objective is not None,
    }


def draw_plan(store: Store, *, draft: str, plan: Json) -> Json:
    view = _view(store, draft)
    return show_state(view, complete_plan(view, read_plan(plan), view.to_plan))


def plan_step(store: Store, *, draft: str, steps: Steps, picks: list[str]) -> Json:
    view = _view(store, draft)
    return PlanEntry(RoundProblem(view, view.to_plan), steps).answer(picks)


def _plan_keys(view: State, plan: Plan) -> Json:
    return {"plan": Plan(plan.player, plan.turns).to_dict(), "turns": turn_words(view, plan.turns)}


def _figures(found: Suggestion | RankedMove) -> Json:
    keys = ("win_chance", "win_error", "lead", "simulations")
    return {key: getattr(found, key) for key in keys}


def line_of(view: State, plan: Suggestion) -> Json:
    """A plan as the page lists it."""
    remarks = [*plan.reasons, *(f"Forecast: {rival}." for rival in plan.rivals)]
    remarks += [f"Main risk: {plan.risk.words} ({plan.risk.chance:.0%})."] if plan.risk else []
    return _plan_keys(view, plan) | _figures(plan) | {"reasons": remarks, "exact": plan.exact}


def _what_if(keys: Json) -> WhatIf:
    """JSON has only text for keys, and lists for pairs. The library checks the values."""
    known = {key: value for key, value in keys.items() if key in asdict(WhatIf())}
    if isinstance(cards := known.get("fix_cards"), dict):
        known["fix_cards"] = {int(turn) if turn in {*"1234"} else turn: card for turn, card in cards.items()}
    return WhatIf(**known)


def suggest(
    store: Store, stop: threading.Event, report: Report, *, draft: str, seconds: Seconds, what_if: Json
) -> Json:
    view = _view(store, draft)

    def lines(best: Suggestion) -> Json:
        return {"lines": [line_of(view, plan) for plan in (best, *best.alternatives)]}

    def move_line(move: RankedMove) -> Json:
        turn = {"card": "", "steps": [describe_step(step, view.players) for step in move.steps]}
        hexes = [step.at for step in move.steps if step.do == "place"]
        return _figures(move) | {"plan": None, "turns": [turn], "reasons": [], "exact": False, "hexes": hexes}

    if not _is_planned(view):
        return {"lines": [*map(move_line, rank_moves(view, time_limit=seconds, stop=stop, best=_PLANS))]}
    best = suggest_plan(
        view,
        time_limit=seconds,
        best=_PLANS,
        what_if=_what_if(what_if),
        stop=stop,
        on_progress=lambda found: report(lines(found)),
    )
    return lines(best)


def evaluate(
    store: Store, stop: threading.Event, report: Report, *, draft: str, plan: Json, seconds: Seconds
) -> Json:
    view = _view(store, draft)

    def verdict(found: Evaluation) -> Json:
        loss = {"lost": found.points_lost, "error": found.points_lost_error}
        best = None if found.turns == found.best.turns else line_of(view, found.best)
        return loss | {"own": line_of(view, found), "best": best}

    given, player = read_plan(plan), view.to_plan
    return verdict(
        evaluate_plan(
            view,
            given,
            player=player,
            time_limit=seconds,
            stop=stop,
            on_progress=lambda e: report(verdict(e)),
        )
    )


def solve(
    store: Store,
    stop: threading.Event,
    report: Report,
    *,
    draft: str,
    objective: Literal["score", "cash"] | None,
    seconds: Seconds,
    what_if: Json,
) -> Json:
    view = _view(store, draft)

    def on_progress(found: Progress) -> None:
        report(_plan_keys(view, found.plan) | {"value": found.value, "bound": found.bound, "proved": False})

    found = solve_round(
        view,
        objective,
        "search",
        time_limit=seconds,
        what_if=_what_if(what_if),
        stop=stop,
        on_progress=on_progress,
    )
    figures = {"value": found.value, "bound": found.bound, "proved": found.status == "optimal"}
    return _plan_keys(view, found) | figures
