"""Judging one decision by the advice's search, from what its player could see."""

import threading
from typing import NamedTuple

from kingsolve.advice.choices import Worth, lead_against, worth_of
from kingsolve.advice.explain import why_better
from kingsolve.advice.planner import Planner, PlanSearch, Request
from kingsolve.formats.values import read_value
from kingsolve.game.value import Value
from kingsolve.notation.syntax import write_steps
from kingsolve.search.budget import Budget
from kingsolve.search.decision import outcome_of
from kingsolve.session.review.choices import Choice
from kingsolve.session.review.results import Mark, ReviewedDecision

QUICK_WORK = 100_000
LONGER = 10  # the second search, over the first

# The least loss for each mark, in units. In an even game they are about 5, 10 and 15 points of chance.
_MARKS: tuple[tuple[float, Mark], ...] = ((1.6, "blunder"), (1.0, "mistake"), (0.5, "inaccuracy"))
_ERRORS = 2  # standard errors by which a marked loss must be above 0
_RIVAL_CHOICES = 2  # the search's best that are measured again, as the played one is
_WORK_A_SECOND = 3e6
_WORK_A_WIDTH, _WIDTHS = 5000, (4, 128)  # of the beams that continue a choice
_SEARCH_SHARE = 0.6  # of a time limit; those beams take the rest


class Effort(NamedTuple):
    """For a turn; one of ``work`` and ``seconds`` is None."""

    work: int | None
    seconds: float | None
    seed: int
    threads: int = 1
    value: Value | None = None


class Judgement(NamedTuple):
    decision: ReviewedDecision  # with no mark
    lead: float  # expected after the played steps
    unit: float
    surprise: float | None  # at planning: what the rivals' real cards add to that lead

    @property
    def is_suspect(self) -> bool:
        return self.decision.points_lost + self.decision.error >= _MARKS[-1][0] * self.unit

    @property
    def mark(self) -> Mark | None:
        lost, error = self.decision.points_lost, self.decision.error
        marks = (mark for units, mark in _MARKS if lost >= max(units * self.unit, _ERRORS * error))
        return next(marks, None)


def weight(choice: Choice) -> int:
    """The multiple of a turn's effort that it gets."""
    return 1 if choice.view.phase in ("turn", "upkeep") else 3


def judge(choice: Choice, effort: Effort, stop: threading.Event | None = None) -> Judgement:
    work = effort.work and effort.work * weight(choice)
    seconds = None if effort.seconds is None else effort.seconds * weight(choice)
    width = int((work or (seconds or 0) * _WORK_A_SECOND) // _WORK_A_WIDTH)
    width = _WIDTHS[0] if stop and stop.is_set() else min(max(width, _WIDTHS[0]), _WIDTHS[1])
    # Without CP-SAT, which adds little, so that no process has to import it.
    planner = Planner(threads=effort.threads, value=read_value(effort.value), cpsat=False)
    budget = Budget(seconds and seconds * _SEARCH_SHARE, work, stop)
    search = planner.run(Request(choice.view, choice.seat, best=_RIVAL_CHOICES), budget, effort.seed)
    played = worth_of(search, choice.steps, width)
    others = dict.fromkeys(search.decision.steps(each.line) for each in search.ranking.estimates)
    worths = [worth_of(search, steps, width) for steps in others if steps != choice.steps]
    best = max([played, *worths], key=lambda each: (round(each.win, 3), each.lead))
    surprise = None
    if choice.table_cards:
        surprise = lead_against(search, played.estimate, choice.table_cards, width)
    decision = _decision(choice, search, played, best if best.lead > played.lead else played)
    return Judgement(decision, played.lead, search.decision.evaluator.unit, surprise)


def _decision(choice: Choice, search: PlanSearch, played: Worth, best: Worth) -> ReviewedDecision:
    view, better, plan, reason = choice.view, None, None, None
    if best is not played:
        better = write_steps(view, search.decision.steps(best.estimate.line))
        reason = why_better(search, best, played)
        if not search.decision.single:
            plan = outcome_of(search.problem, best.estimate.line).plan.to_dict()
    return ReviewedDecision(
        player=choice.seat,
        round=view.round,
        turn=view.position.turn,
        entry=choice.entry,
        played=write_steps(view, choice.steps),
        points_lost=round(best.lead - played.lead, 2),
        error=round(search.ranking.difference(best.estimate, played.estimate)[1], 2),
        win_lost=round(max(0.0, best.win - played.win), 3),
        win_chances=tuple(round(chance, 3) for chance in played.estimate.wins),
        better=better,
        better_plan=plan,
        reason=reason,
    )
