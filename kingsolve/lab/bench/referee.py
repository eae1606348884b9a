"""The points that a game search's choice loses, to the proved optimum or else to a much longer search."""

from collections.abc import Sequence
from typing import NamedTuple

from kingsolve._kernels.search import expectimax as kernels
from kingsolve.game.step import Step
from kingsolve.lab.bench.suite import Case
from kingsolve.search.budget import Budget
from kingsolve.search.expectimax import TABLE_SLOTS, Expectimax
from kingsolve.search.mcts import Mcts, compare
from kingsolve.search.params import MAX_LINES
from kingsolve.search.results import Option, kernel_line

LONGER = 8  # a reference's time, over that of the longest search that it judges
PROVED = "proved optimum"

_SEED = 0  # no judged search has it
_WORK_PER_SECOND = 4_000_000  # of the judged search, for valuing the choices anew

Choice = tuple[Step, ...]


class Ruling(NamedTuple):
    reference: str
    lost: dict[Choice, float]


def judge(case: Case, options: Sequence[Option], seconds: float) -> Ruling:
    """``seconds`` is the time of the longest search among those that gave the options."""
    return _by_proof(case, options, seconds) or _by_longer_search(case, options, seconds)


def _by_proof(case: Case, options: Sequence[Option], seconds: float) -> Ruling | None:
    """In the game's last turn no card is hidden, and every step of every player can be searched."""
    decision = case.decision(Budget(LONGER * seconds))
    if case.state.phase != "turn" or decision.turns_left != 1:
        return None
    exact = Expectimax(lines=None, width=None, rival_width=None, cards=None)
    optimum = exact.search(case.state, time_limit=decision.budget.left)
    if optimum.selective or not optimum.iterations[-1].complete:
        return None
    choices = {option.steps: kernel_line(option) for option in options}
    decision.kernel.set_lines(list(choices.values()))
    kernel = kernels.Expectimax(decision.kernel, 0, 0, 0, True, TABLE_SLOTS)
    decision.bind(kernel, None)
    lost = {}
    for line, steps in enumerate(choices):
        if (found := kernel.deepen(decision.horizon(1), [line])) is None:
            return None
        # The optimum is that of the utility, which can give up a little lead for a safer win.
        lost[steps] = max(0.0, optimum.best.lead - found[1]["lead"])
    return Ruling(PROVED, lost)


def _by_longer_search(case: Case, options: Sequence[Option], seconds: float) -> Ruling:
    longer = Mcts().search(case.state, time_limit=LONGER * seconds, seed=_SEED)
    choices = {option.steps: option for option in (longer.best, *options)}
    # A choice commits only to its steps, so it is worth the best line that any search found after them.
    follow_ups = [option for option in (*longer.options, *options) if option.steps in choices]
    lines = {kernel_line(option).key: option for option in (*choices.values(), *follow_ups)}
    work = max(1, round(seconds * _WORK_PER_SECOND))
    asked = list(lines.values())[:MAX_LINES]
    leads: dict[Choice, float] = {}
    for option, valued in zip(asked, compare(case.state, case.seat, asked, work, _SEED), strict=True):
        leads[option.steps] = max(valued.lead, leads.get(option.steps, valued.lead))
    best = max(leads.values())
    return Ruling(f"mcts for {LONGER * seconds:g} s", {steps: best - lead for steps, lead in leads.items()})
