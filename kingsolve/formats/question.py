"""What a best-round call is asked: a position, a seat, and the objective and optimum that then apply."""

from collections.abc import Mapping
from dataclasses import dataclass

from kingsolve.formats.plan_input import GivenPlan
from kingsolve.formats.positions import read_puzzle
from kingsolve.formats.sources import Source
from kingsolve.game.state import State, state_at

Wanted = str | Mapping[str, int]  # an objective's name, or weights


@dataclass(frozen=True)
class Question:
    state: State
    seat: int
    objective: Wanted
    is_stated: bool = False  # this is the question that a puzzle asks
    optimum: int | None = None  # and then its optimum, if it gives one

    def falls_short(self, value: int) -> bool:
        return self.optimum is not None and value < self.optimum

    def grade(self, value: int) -> list[str]:
        """A line on how the value compares with the puzzle's optimum, if there is one."""
        if self.optimum is None:
            return []
        verb = "falls short of" if value < self.optimum else "beats" if value > self.optimum else "reaches"
        return [f"This {verb} the puzzle's optimum, {self.optimum}."]

    def optimum_keys(self) -> dict[str, int]:
        return {} if self.optimum is None else {"optimum": self.optimum}


def read_question(
    source: State | Source, player: int | str | GivenPlan | None = None, objective: Wanted | None = None
) -> Question:
    """By default the seat is the plan's or else the asker's, and the objective a puzzle's or else score."""
    if isinstance(source, State):
        state, stated, optimum = source, None, None
    else:
        position, stated, optimum = read_puzzle(source)
        state = state_at(position)
    seat = state.seat(player.player(state) if isinstance(player, GivenPlan) else player)
    chosen = next(wanted for wanted in (objective, stated, "score") if wanted is not None)
    is_stated = (seat, chosen) == (state.to_plan, stated)
    return Question(state, seat, chosen, is_stated, optimum if is_stated else None)
