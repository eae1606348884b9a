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


class PositionSpec(NamedTuple):
    players: int
    standard: bool
    round: int
    turn: int  # 0 is planning
    seed: int


SUITE = {
    "2p-planning": PositionSpec(2, False, 2, 0, 1),
    "2p-turn": PositionSpec(2, False, 3, 2, 2),
    "2p-standard-planning": PositionSpec(2, True, 3, 0, 3),
    "2p-last-turn": PositionSpec(2, False, 5, 4, 6),
    "4p-turn": PositionSpec(4, False, 2, 2, 4),
    "4p-standard-planning": PositionSpec(4, True, 4, 0, 5),
}


@dataclass(frozen=True)
class Case:
    """A position to measure. ``state`` is the view of the seat that decides."""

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
    """The fixed positions on one map and edition. ``skipped`` has the cause for each one left out."""

    def __init__(self, map: Source | None = None, edition: Source | None = None) -> None:
        self._map, self._edition = map, edition
        self._made: dict[str, Case] = {}
        self.skipped: dict[str, str] = {}

    def case(self, name: str) -> Case:
        if name not in self._made:
            spec = SUITE[name]
            state = new_game(
                spec.players, spec.seed, standard=spec.standard, map=self._map, edition=self._edition
            )
            self._made[name] = _case(name, _play_to(spec, state))
        return self._made[name]

    def cases(self) -> list[Case]:
        first, *others = SUITE
        cases = [self.case(first)]  # raises if the map and edition allow no game at all
        for name in others:
            try:
                cases.append(self.case(name))
            except BadInput as error:
                self.skipped[name] = str(error)
        return cases

    def chosen(self, positions: Sequence[State | Source]) -> list[Case]:
        """The cases for these names in the suite or positions, or the whole suite if there are none."""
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
        case.decision(Budget())  # also builds the board's tables, so that no search is timed on that
    except BadInput as error:
        raise fault(name, "", str(error)) from None
    return case


def _play_to(spec: PositionSpec, state: State) -> State:
    """Play up to the wanted turn. ``greedy`` reads neither value nor clock, so the position never changes."""
    rng, bots = random.Random(spec.seed), [Greedy() for _ in state.players]
    while not state.is_over:
        if (seat := state.to_move) is None:
            outcomes, odds = zip(*state.chances(), strict=True)
            state.apply(rng.choices(outcomes, odds)[0])
            continue
        turn = state.position.turn if state.phase == "turn" else 0
        if state.phase in ("planning", "turn") and (state.round, turn) >= (spec.round, spec.turn):
            break
        state.apply(bots[seat].choose(state.view(seat), Limits()))
    return state
