"""The player's depots: those that stand, and one for each action that could build.

A new depot has a price, but takes a link only when a route needs it, and a hex only when the airship calls.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from kingsolve.best_round.cpsat.builder import Builder, Lit, Sum, no, total
from kingsolve.best_round.cpsat.rail import Line, Network
from kingsolve.best_round.cpsat.timeline import Action
from kingsolve.game.names import DEPOTS
from kingsolve.game.round_problem import RoundProblem


@dataclass(eq=False)
class Depot:
    stands: Lit
    on: dict[Line, Lit]
    sites: dict[str, Lit]
    stocked_on: dict[Line, None]  # the links on which it could hold goods by now, as an ordered set
    new: bool = False
    shared: Lit = False  # a new one is built beside a rival's


class Depots:
    def __init__(
        self, build: Builder, round: RoundProblem, network: Network, ability: str | None, stops_at_new: bool
    ) -> None:
        self._build, self._round, self._network = build, round, network
        self._stops_at_new = stops_at_new
        self.all = [
            Depot(True, {line: True}, {line.own: True}, {line: None}) for line in network.lines if line.own
        ]
        self.built: dict[Action, Depot] = {}
        self.tracks: dict[Line, dict[str, Lit]] = {}  # the hexes of each link that Eva lays
        self._owned: dict[Line, Lit] = {line: True for line in network.lines if line.own}
        self._open = [line for line in network.lines if line.sites]
        money = round.position.edition.money
        discount = money.victor_discount if ability == "victor" else 0
        self.prices = max(0, money.depot - discount), max(0, money.shared_depot - discount)

    def owns(self, line: Line) -> Lit:
        """Whether the player has a depot on the link by now."""
        return self._owned.get(line, False)

    def serves(self, line: Line) -> Lit:
        """Whether a shipment can stop at a depot of the player's on the link."""
        return self.owns(line) if self._stops_at_new or line.own or line.layers else False

    def add(self, action: Action) -> tuple[Sum, Sum]:
        """Let the action build a depot or lay a link. Gives the money and the tokens that it spends."""
        build, money = self._build, self._round.position.edition.money
        if not self._open:
            build.clause([no(action.does("build"))])
            build.clause([no(action.does("track"))])
            return 0, 0
        on = {line: build.flag() for line in self._open}
        alone, shared = build.flag(), build.flag()
        build.split(action.does("build"), (alone, shared))
        for price, beside in ((alone, False), (shared, True)):
            links = [lit for line, lit in on.items() if not line.layers and bool(line.rival) == beside]
            build.at_most_one((no(price), *links))
        build.split(action.does("track"), (lit for line, lit in on.items() if line.layers))
        for line, lit in on.items():
            self._owned[line] = build.one_of((self.owns(line), lit))
        stands = build.one_of((action.does("build"), action.does("track")))
        self.built[action] = Depot(stands, on, {}, {}, new=True, shared=shared)
        self.all.append(self.built[action])

        hexes = total(len(line.layers) * lit for line, lit in on.items() if line.layers)
        return self.prices[0] * alone + self.prices[1] * shared + money.track_hex * hexes, hexes

    def could_be_at(self, depot: Depot, at: str) -> bool:
        return at in (self._network.with_site if depot.new else depot.sites)

    def site(self, depot: Depot, at: str) -> Lit:
        """Whether the depot stands on this hex, where it could be."""
        if at not in depot.sites:
            depot.sites[at] = self._build.flag()
            lines = self._network.with_site[at]
            self._build.needs(depot.sites[at], *(depot.on[line] for line in lines))
        return depot.sites[at]

    def finish(self) -> None:
        build, new = self._build, list(self.built.values())
        build.add(total(depot.stands for depot in self.all) <= DEPOTS)
        # Depots that took no link must still find one each, at the price that they paid.
        shared = total(depot.shared for depot in new)
        links = [line for line in self._open if not line.layers]
        build.add(shared <= sum(bool(line.rival) for line in links))
        alone = total(action.does("build") for action in self.built) - shared
        build.add(alone <= sum(not line.rival for line in links))
        if new:
            self._lay_tracks()
        for depot in new:
            build.at_most_one(depot.sites.values())
            for at, site in depot.sites.items():
                for line in self._network.with_site[at]:
                    if line.layers:
                        build.clause((no(site), no(depot.on[line]), self.tracks[line][at]))

    def _lay_tracks(self) -> None:
        build, neighbours = self._build, self._round.board.neighbours
        claims = defaultdict(list)
        for line in self._open:
            if not line.layers:
                continue
            laid = self.tracks[line] = {}
            for layer in line.layers:
                if len(layer) == 1:
                    laid[layer[0]] = self.owns(line)
                else:
                    laid |= {at: build.flag() for at in layer}
                    build.split(self.owns(line), (laid[at] for at in layer))
            for layer, following in pairwise(line.layers):
                for at in layer:
                    build.needs(laid[at], *(laid[to] for to in following if to in neighbours[at]))
            for at, lit in laid.items():
                claims[at].append(lit)
        for lits in claims.values():
            build.at_most_one(lits)
