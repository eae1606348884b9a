"""The legal steps of a state: all of them, or only those that a caller can use."""

from collections.abc import Mapping
from typing import Any

from kingsolve._kernels.listing import list_steps
from kingsolve._kernels.native import Game
from kingsolve.game import limits
from kingsolve.game.board import Board
from kingsolve.game.errors import BadInput
from kingsolve.game.step import Step
from kingsolve.game.step_packing import decode, encode_part, kinds_of


def too_many_steps() -> BadInput:
    return BadInput(
        f"position: a decision has more than {limits.LISTED_STEPS:,} legal steps, too many to list"
    )


def legal_steps(
    board: Board,
    game: Game,
    do: str | None = None,
    said: Mapping[str, Any] | None = None,
    *,
    few_counts: bool = False,
    one_way: bool = False,
) -> list[Step]:
    """With ``do``, the steps of that kind; loads and shipments that cannot fit what was ``said`` are skipped.

    ``few_counts`` gives each shipment only with its least and greatest count. ``one_way`` gives it only by
    one cheapest route, and a load with only one way to jettison.
    """
    kinds = None if do is None else kinds_of(do)
    like = encode_part(board, said) if said and do in ("load", "ship") else None
    found = list_steps(game, limits.LISTED_STEPS + 1, kinds, like, few_counts, one_way)
    if len(found) > limits.LISTED_STEPS:
        raise too_many_steps()
    return [decode(board, fields) for fields in found]
