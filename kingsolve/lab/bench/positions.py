"""The positions to measure: a seeded sample, the fixed suite, and the user's own.

The first two come from games of ``greedy``, which reads neither value nor clock, so they never change.
"""

import hashlib
import json
import math
import os
import random
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product, takewhile
from typing import Any, NamedTuple, TypeVar

from kingsolve.bots.greedy import Greedy
from kingsolve.bots.protocol import Limits
from kingsolve.formats.errors import fault
from kingsolve.formats.read import Source
from kingsolve.formats.states import as_state, new_game
from kingsolve.formats.values import read_value
from kingsolve.game.arguments import check_choice, check_count, check_flag, check_players, seed_bits
from kingsolve.game.errors import BadInput
from kingsolve.game.names import ROUNDS, SET_UP, TURNS
from kingsolve.game.state import State
from kingsolve.game.text import hint, show
from kingsolve.search.budget import Budget
from kingsolve.search.decision import Decision, deciding_seat

SAMPLE = 10
MAX_SAMPLE = 10_000
DECISIONS = ("planning", "turn", "last-turn", "opening", "characters")

_TRIES = 100  # games played to find one position

Item = TypeVar("Item")
Positions = Sequence[State | Source] | Mapping[str, State | Source]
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
            due = (
                each
                for each in _played(state, spec.seed)
                if each.phase in ("planning", "turn") and (each.round, _turn(each)) >= (spec.round, spec.turn)
            )
            self._made[name] = _case(name, next(due, state))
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

    def chosen(self, positions: Positions) -> list[Case]:
        """The cases for these positions, or names in the suite."""
        if isinstance(positions, Mapping):
            return [self._open(source, str(name)) for name, source in positions.items()]
        if isinstance(positions, str) or not isinstance(positions, Sequence):
            raise BadInput(f"positions: must be a list, not {show(positions)}")
        named = {
            os.fspath(source) if isinstance(source, str | os.PathLike) else f"position {number}": source
            for number, source in enumerate(positions, 1)
        }
        return self.chosen(named)

    def _open(self, source: State | Source, name: str) -> Case:
        if isinstance(source, str) and source in SUITE:
            return Case(name, self.case(source).state)
        if isinstance(source, str) and not os.path.exists(source):
            raise fault(source, "", f"is neither a file nor a position of the suite{hint(source, SUITE)}")
        return _case(name, as_state(source))


def _case(name: str, state: State) -> Case:
    try:
        case = Case(name, state.view(deciding_seat(state, None)))
        case.decision(Budget())  # also builds the board's tables, so that no search is timed on that
    except BadInput as error:
        raise fault(name, "", str(error)) from None
    return case


def _turn(state: State) -> int:
    return (state.position.turn or 0) if state.phase == "turn" else 0


def _played(state: State, seed: int) -> Iterator[State]:
    """Play the game in place, and pause at each player's decision."""
    rng, bots = random.Random(seed), [Greedy() for _ in state.players]
    while not state.is_over:
        if (seat := state.to_move) is None:
            outcomes, odds = zip(*state.chances(), strict=True)
            state.apply(rng.choices(outcomes, odds)[0])
        else:
            yield state
            state.apply(bots[seat].choose(state.view(seat), Limits()))


def suite_positions(*, map: Source | None = None, edition: Source | None = None) -> dict[str, State]:
    """The six fixed positions of the benchmark, by name, each as the seat that decides sees it.

    Args:
        map: A bundled map's name, a path or a dict. Positions that it does not allow are left out.
        edition: An edition, given likewise.
    """
    return {case.name: case.state for case in Suite(map, edition).cases()}


def sample_positions(
    count: int = SAMPLE,
    *,
    seed: int = 0,
    players: Collection[int] | None = None,
    standard: bool | None = None,
    rounds: Collection[int] | None = None,
    decisions: Collection[str] | None = None,
    map: Source | None = None,
    edition: Source | None = None,
) -> dict[str, State]:
    """Positions from played games, one from each game, spread evenly over the choices below.

    Args:
        count: How many, at most 10,000. A larger sample starts with the smaller one.
        seed: The same seed gives the same positions.
        players: The numbers of players. By default 2 and, if the map allows it, 4.
        standard: True for the standard game only, False for the basic game only. By default both.
        rounds: The rounds, of 1 to 5. By default all. Set-up and the last turn ignore them.
        decisions: Of ``planning``, ``turn``, ``last-turn``, ``opening`` (the depot) and ``characters``.
            By default the first two.
        map: A bundled map's name, a path or a dict.
        edition: An edition, given likewise.

    Returns:
        The positions by name, each as the seat that decides sees it.
    """
    count, seed = check_count("sample", count, MAX_SAMPLE), seed_bits(seed)
    is_kind = partial(check_choice, "decisions", what="a kind of decision", choices=DECISIONS)
    kinds = checked_list("decisions", decisions, is_kind) or DECISIONS[:2]
    numbers = checked_list("rounds", rounds, partial(check_count, "rounds", most=ROUNDS))
    numbers = numbers or list(range(1, ROUNDS + 1))
    games = (False, True) if standard is None else (check_flag("standard", standard),)
    start = partial(new_game, map=map, edition=edition)
    tables = _tables(start, checked_list("players", players, check_players), games)
    cells = [(*table, kind) for table, kind in product(tables, kinds) if table[1] or kind != "characters"]
    if not cells:
        raise BadInput("decisions: only the standard game has characters")
    sample = {}
    for number in range(count):
        seats, is_standard, kind = cells[number % len(cells)]
        # The shift after each full period lets every cell meet every round.
        round = numbers[(number + number // math.lcm(len(cells), len(numbers))) % len(numbers)]
        round = ROUNDS if kind == "last-turn" else round
        when = kind if kind in (*SET_UP, "last-turn") else f"round{round}-{kind}"
        name = f"{number + 1}-{seats}p-{'standard' if is_standard else 'basic'}-{when}"
        table = start(seats, standard=is_standard, setup=False)
        sample[name] = _drawn(table, kind, round, random.Random(f"{seed} {number}"))
    return sample


def checked_list(name: str, given: Any, check: Callable[[object], Item]) -> list[Item]:
    """The different items of a list, each checked; none for None."""
    if given is None:
        return []
    items = given.tolist() if hasattr(given, "tolist") else given
    if isinstance(items, str) or not isinstance(items, Collection) or not items:
        raise BadInput(f"{name}: must be a list of at least one, not {show(given)}")
    return list(dict.fromkeys(check(item) for item in items))


def _tables(start: Callable[..., State], players: list[int], games: Sequence[bool]) -> list[tuple[int, bool]]:
    """Each number of players with each game. One that cannot be set up is an error if it was asked for."""
    tables: list[tuple[int, bool]] = []
    for seats, standard in product(players or (2, 4), games):
        try:
            start(seats, 0, standard=standard)
            tables.append((seats, standard))
        except BadInput:
            if standard == games[0] and (players or not tables):
                raise
    return tables


def _drawn(table: State, kind: str, round: int, rng: random.Random) -> State:
    """The view of a random seat, at the start of such a decision."""

    def is_early(state: State) -> bool:
        return state.phase in SET_UP or (kind not in SET_UP and state.round <= round)

    for _ in range(_TRIES):
        views: dict[tuple[int, int], State] = {}
        for state in takewhile(is_early, _played(table.copy(), rng.getrandbits(64))):
            if state.phase == kind.removeprefix("last-") and (kind in SET_UP or state.round == round):
                seat, turn = state.to_move or 0, _turn(state)
                if kind != "last-turn" or turn == TURNS:
                    views.setdefault((seat, turn), state.view(seat))
        if views:
            return rng.choice(list(views.values()))
    raise BadInput(f"decisions: {_TRIES} games had no {kind} decision in round {round}")
