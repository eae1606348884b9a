"""The positions to measure: the fixed suite, and the user's own."""

import hashlib
import json
import os
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from kingsolve.bots.greedy import Greedy
from kingsolve.bots.protocol import Limits
from kingsolve.formats.errors import fault
from kingsolve.formats.read import Source
from kingsolve.formats.states import as_state, new_game
from kingsolve.formats.values import read_value
from kingsolve.game.errors import BadInput
from kingsolve.game.state import State
from kingsolve.game.text import hint, show
from kingsolve.search.budget import Budget
from kingsolve.search.decision import Decision, deciding_seat

Row = dict[str, Any]


class Recipe(NamedTuple):
    players: int
    standard: bool
    round: int
    turn: int  # 0 is planning
    seed: int


SUITE = {
    "2p-planning": Recipe(2, False, 2, 0, 1),
    "2p-turn": Recipe(2, False, 3, 2, 2),
    "2p-standard-planning": Recipe(2, True, 3, 0, 3),
    "2p-last-turn": Recipe(2, False, 5, 4, 6),
    "4p-turn": Recipe(4, False, 2, 2, 4),
    "4p-standard-planning": Recipe(4, True, 4, 0, 5),
}


@dataclass(frozen=True)
class Case:
    """``state`` is the view of the seat that decides."""

    name: str
    state: State

    @property
    def seat(self) -> int:
        return self.state.to_plan

    def decision(self, budget: Budget) -> Decision:
        return Decision(self.state, self.seat, read_value(None), budget)

    def to_dict(self) -> Row:
        state = self.state
        text = json.dumps([state.to_dict(), state.edition.to_dict(), state.map.to_dict()], sort_keys=True)
        return {
            "name": self.name,
            "players": len(state.players),
            "map": state.map.name,
            "hexes": len(state.map.hexes),
            "round": state.round,
            "phase": state.phase,
            "digest": hashlib.sha256(text.encode()).hexdigest()[:16],
        }


class Suite:
    """The fixed positions on one map and edition. ``skipped`` says why these do not allow some."""

    def __init__(self, map: Source | None = None, edition: Source | None = None) -> None:
        self._map, self._edition = map, edition
        self._made: dict[str, Case] = {}
        self.skipped: dict[str, str] = {}

    def case(self, name: str) -> Case:
        if name not in self._made:
            recipe = SUITE[name]
            state = new_game(
                recipe.players, recipe.seed, standard=recipe.standard, map=self._map, edition=self._edition
            )
            self._made[name] = _case(name, _play_to(recipe, state))
        return self._made[name]

    def cases(self) -> list[Case]:
        first, *others = SUITE
        cases = [self.case(first)]  # components that allow no game at all are the user's fault
        for name in others:
            try:
                cases.append(self.case(name))
            except BadInput as error:
                self.skipped[name] = str(error)
        return cases

    def chosen(self, positions: Sequence[State | Source]) -> list[Case]:
        """Each is a name in the suite, or a position. With none, the whole suite."""
        if isinstance(positions, str) or not isinstance(positions, Sequence):
            raise BadInput(f"positions: must be a list, not {show(positions)}")
        cases = [self._open(source, number) for number, source in enumerate(positions, 1)]
        return list({case.name: case for case in cases}.values()) or self.cases()

    def _open(self, source: State | Source, number: int) -> Case:
        if isinstance(source, str) and source in SUITE:
            return self.case(source)
        if isinstance(source, str) and not os.path.exists(source):
            raise fault(source, "", f"is neither a file nor a position of the suite{hint(source, SUITE)}")
        name = os.fspath(source) if isinstance(source, str | os.PathLike) else f"position {number}"
        return _case(name, as_state(source))


def _case(name: str, state: State) -> Case:
    try:
        case = Case(name, state.view(deciding_seat(state, None)))
        case.decision(Budget())  # also builds the board's tables, which no search should be charged for
    except BadInput as error:
        raise fault(name, "", str(error)) from None
    return case


def _play_to(recipe: Recipe, state: State) -> State:
    """``greedy`` is frozen and reads neither the fitted value nor the clock, so the positions stay put."""
    dice, bots = random.Random(recipe.seed), [Greedy() for _ in state.players]
    while not state.is_over:
        if (seat := state.to_move) is None:
            outcomes, odds = zip(*state.chances(), strict=True)
            state.apply(dice.choices(outcomes, odds)[0])
            continue
        turn = state.position.turn if state.phase == "turn" else 0
        if state.phase in ("planning", "turn") and (state.round, turn) >= (recipe.round, recipe.turn):
            break
        state.apply(bots[seat].choose(state.view(seat), Limits()))
    return state
