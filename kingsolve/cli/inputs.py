"""The positions and plans that a command's arguments name, where ``-`` is standard input."""

import click

from kingsolve.formats.files import STANDARD_INPUT, read_standard_input
from kingsolve.formats.parsing import table_from
from kingsolve.formats.plan_input import GivenPlan, open_piped_plan, open_plan
from kingsolve.formats.question import Question, read_question
from kingsolve.formats.sources import Piped, Source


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


def given_question(
    path: str, player: int | str | GivenPlan | None, objective: str | None, weights: dict[str, int]
) -> Question:
    if objective and weights:
        raise click.UsageError("Give --objective or --weight, not both.")
    return read_question(given_position(path), player, weights or objective)
