"""What ``solve`` and ``check`` are asked: a file's position, with the objective that the options select."""

import sys
from dataclasses import dataclass

import click

from kingsolve.formats import read_puzzle
from kingsolve.formats.plan_input import GivenPlan, open_piped_plan, open_plan
from kingsolve.game.state import State, state_at


@dataclass(frozen=True)
class Question:
    state: State
    seat: int
    objective: str | dict[str, int]
    optimum: int | None  # the puzzle's, if this is the question that the puzzle asks

    def falls_short(self, value: int) -> bool:
        return self.optimum is not None and value < self.optimum

    def grade(self, value: int) -> list[str]:
        """A line on how the value compares with the puzzle's optimum, if there is one."""
        if self.optimum is None:
            return []
        verb = "falls short of" if value < self.optimum else "beats" if value > self.optimum else "reaches"
        return [f"This {verb} the puzzle's optimum, {self.optimum}."]

    def keys(self) -> dict[str, int]:
        return {} if self.optimum is None else {"optimum": self.optimum}


def given_plan(argument: str) -> GivenPlan:
    return open_piped_plan(sys.stdin.buffer) if argument == "-" else open_plan(argument)


def read_question(
    path: str, player: int | str | GivenPlan | None, objective: str | None, weights: dict[str, int]
) -> Question:
    if objective and weights:
        raise click.UsageError("Give --objective or --weight, not both.")
    position, stated, optimum = read_puzzle(path)
    state = state_at(position)
    seat = state.seat(player.player(state) if isinstance(player, GivenPlan) else player)
    chosen = weights or objective or ("score" if stated is None else stated)
    return Question(state, seat, chosen, optimum if (seat, chosen) == (state.to_plan, stated) else None)
