"""What ``solve`` and ``check`` are asked: a file's position, with the objective that the options select."""

from dataclasses import dataclass

import click

from kingsolve.formats import read_puzzle
from kingsolve.formats.files import STANDARD_INPUT, read_standard_input
from kingsolve.formats.parsing import table_from
from kingsolve.formats.plan_input import GivenPlan, open_piped_plan, open_plan
from kingsolve.formats.sources import Piped, Source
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


def given_position(argument: str) -> Source:
    """A file's name as it is, or for ``-`` the keys on standard input."""
    if argument != "-":
        return argument
    _claim_standard_input()
    return Piped(table_from(read_standard_input(), STANDARD_INPUT))


def given_plan(argument: str) -> GivenPlan:
    if argument != "-":
        return open_plan(argument)
    _claim_standard_input()
    return open_piped_plan()


def _claim_standard_input() -> None:
    notes = click.get_current_context().meta
    if notes.get(STANDARD_INPUT):
        raise click.UsageError("Only one file can be -, which is standard input.")
    notes[STANDARD_INPUT] = True


def read_question(
    path: str, player: int | str | GivenPlan | None, objective: str | None, weights: dict[str, int]
) -> Question:
    if objective and weights:
        raise click.UsageError("Give --objective or --weight, not both.")
    position, stated, optimum = read_puzzle(given_position(path))
    state = state_at(position)
    seat = state.seat(player.player(state) if isinstance(player, GivenPlan) else player)
    chosen = weights or objective or ("score" if stated is None else stated)
    return Question(state, seat, chosen, optimum if (seat, chosen) == (state.to_plan, stated) else None)
