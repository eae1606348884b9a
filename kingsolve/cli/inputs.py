"""The positions and plans that a command's arguments name, where ``-`` is standard input."""

import click

from kingsolve.best_round.request import RoundRequest, read_request
from kingsolve.formats.read import STANDARD_INPUT, Piped, Source, read_standard_input, table_from
from kingsolve.notation.inputs import GivenPlan, open_piped_plan, open_plan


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
) -> RoundRequest:
    if objective and weights:
        raise click.UsageError("Give --objective or --weight, not both.")
    return read_request(given_position(path), player, weights or objective)
