"""Where the airship is after each move.

A hex's variable is a claim that needs support from the move before. No claim has to be made once nothing
depends on the airship any more, so hexes from which nothing of interest can be reached get no variable.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from kingsolve.best_round.cpsat.builder import Builder, Lit, no
from kingsolve.best_round.cpsat.timeline import Action, Move, Slot, Theft, Timeline, Transfer
from kingsolve.best_round.shortlist import Shortlist
from kingsolve.best_round.what_if import WhatIf
from kingsolve.game.names import SPECIAL
from kingsolve.game.round_problem import RoundProblem

# One way to make a move: the literal that chooses it, and from each hex the hexes that it may end on.
Way = tuple[Lit, dict[str, Collection[str]]]


class Flights:
    def __init__(
        self,
        build: Builder,
        round: RoundProblem,
        timeline: Timeline,
        shortlist: Shortlist | None,
        what_if: WhatIf,
        uses: Mapping[type, Collection[str]],
        ability: str | None,
    ) -> None:
        """``uses`` gives, for each class of slot, the hexes at which such a slot can do something."""
        self._build, self._round, self._shortlist, self._uses = build, round, shortlist, uses
        # Without his ability, Clint flies as his teammate does.
        self._pilot = "eli" if round.player.character == "clint" and not ability else round.player.character
        self._forbidden = frozenset(what_if.forbid_stops)
        self._cities = {city.at for city in round.position.map.cities}
        self._order = {label: index for index, label in enumerate(round.position.map.hexes)}
        assert round.player.ship is not None
        self.start = round.player.ship
        self.moves = [slot for slot in timeline.slots if isinstance(slot, Move)]
        # If some hexes are ruled out, even an idle flight has to show that it can end somewhere.
        self._to_the_end = bool(self._forbidden) or (shortlist is not None and shortlist.places is not None)

        ways, reached = self._look_ahead()
        wanted = self._wanted(timeline.slots, reached, what_if)
        kept = self._look_back(ways, reached, wanted)
        self.at: dict[Slot, dict[str, Lit]] = {}  # for a move, where it ends
        here: dict[str, Lit] = {self.start: True}
        for slot in timeline.slots:
            if isinstance(slot, Move):
                here = self._add_move(slot, ways[slot], here, kept[slot])
            self.at[slot] = here
        if self._to_the_end:
            build.clause(here.values())

    def stops(self, slot: Transfer | Theft) -> dict[str, Lit]:
        """The hexes at which this slot may be used."""
        return {at: self.at[slot][at] for at in self._usable(slot, self.at[slot])}

    def neighbours(self, at: str) -> list[str]:
        return [other for other in self._round.board.neighbours[at] if other not in self._cities]

    def _usable(self, slot: Transfer | Theft, hexes: Iterable[str]) -> Iterator[str]:
        uses = self._uses[type(slot)]
        listed = uses if self._shortlist is None else self._shortlist.stops[slot.turn]
        return (at for at in hexes if at in uses and at in listed)

    def _look_ahead(self) -> tuple[dict[Move, list[Way]], dict[Move, set[str]]]:
        ways, reached = {}, {}
        here = {self.start}
        for move in self.moves:
            ways[move] = list(self._ways(move, here))
            here = reached[move] = set().union(*(ends for _, table in ways[move] for ends in table.values()))
        return ways, reached

    def _ways(self, move: Move, starts: set[str]) -> Iterator[Way]:
        round, places = self._round, self._shortlist.places if self._shortlist else None
        allowed = (places[move.turn] if places else frozenset(self._order)) - self._forbidden
        alike = defaultdict(list)
        for kind, lit in move.cards.items():
            alike[kind[0].id == SPECIAL, kind[0].speed].append((kind[0].id, lit))
        for cards in alike.values():
            self._build.poll()
            ends = ((at, round.board.flights(self._pilot, cards[0][0], at)) for at in starts)
            chosen = self._build.one_of(lit for _, lit in cards)
            yield chosen, {at: allowed.intersection(hexes) for at, hexes in ends}
        if move.adjusts is not False:
            yield move.adjusts, {at: allowed.intersection(self.neighbours(at)) for at in starts}
        if move.moves is not True:
            yield no(move.moves), {at: (at,) for at in starts}

    def _wanted(
        self, slots: list[Slot], reached: dict[Move, set[str]], what_if: WhatIf
    ) -> dict[Move, set[str]]:
        """After each move, the hexes at which something can happen."""
        wanted: dict[Move, set[str]] = {}
        last = None
        for slot in slots:
            if isinstance(slot, Move):
                last = slot
                wanted[last] = reached[last] & {*self._uses[Move], *what_if.require_stops}
            elif last is not None and not isinstance(slot, Action):
                wanted[last].update(self._usable(slot, reached[last]))
        if last is not None and self._to_the_end:
            wanted[last] = reached[last]
        return wanted

    def _look_back(
        self, ways: dict[Move, list[Way]], reached: dict[Move, set[str]], wanted: dict[Move, set[str]]
    ) -> dict[Move, set[str]]:
        kept = {}
        leads_on: set[str] = set()
        for move in reversed(self.moves):
            self._build.poll()
            ends = kept[move] = wanted[move] | leads_on
            leads_on = {at for _, table in ways[move] for at, to in table.items() if not ends.isdisjoint(to)}
        return kept

    def _add_move(
        self, move: Move, ways: list[Way], before: dict[str, Lit], ends: set[str]
    ) -> dict[str, Lit]:
        build = self._build
        after = {at: build.flag() for at in sorted(ends, key=self._order.__getitem__)}
        build.at_most_one(after.values())
        arrivals: dict[str, list[Lit]] = {at: [] for at in after}
        for chosen, table in ways:
            origins = defaultdict(list)
            for start, lit in before.items():
                for end in table[start]:
                    origins[end].append(lit)
            other = no(chosen)
            for end, lit in after.items():
                if end in origins:
                    build.clause((other, ~lit, *origins[end]))
                    arrivals[end].append(chosen)
        for end, lit in after.items():
            if len(arrivals[end]) < len(ways):
                build.needs(lit, *arrivals[end])
        # An adjustment to no purpose is no better than taking funds.
        build.needs(move.adjusts, *after.values())
        return after
