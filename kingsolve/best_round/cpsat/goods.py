"""The goods in the hold and the depots, and the transfers that move them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from kingsolve.best_round.cpsat.builder import Builder, Lit, Number, Sum, no, total
from kingsolve.best_round.cpsat.cards import Limit
from kingsolve.best_round.cpsat.depots import Depot, Depots
from kingsolve.best_round.cpsat.rail import Network
from kingsolve.best_round.cpsat.timeline import Transfer
from kingsolve.game.names import GOODS
from kingsolve.game.round_problem import RoundProblem

Place = Depot | None  # None is the hold


@dataclass(frozen=True, eq=False)
class Lot:
    """Goods of one kind that a slot may move to or from one place: a depot, a factory's hex or a city."""

    place: Depot | str
    good: str
    chosen: Lit
    count: Number
    most: int


@dataclass(frozen=True)
class Handling:
    """The choices of one transfer."""

    loads: list[Lot]
    unloads: list[Lot]
    jettison: dict[str, Number]


def lot(build: Builder, place: Depot | str, good: str, most: int) -> Lot:
    chosen = build.flag()
    return Lot(place, good, chosen, build.amount(chosen, most), most)


class Goods:
    """The piles as they stand after the slots added so far."""

    def __init__(self, build: Builder, round: RoundProblem, network: Network, depots: Depots) -> None:
        self._build, self._round, self._network, self._depots = build, round, network, depots
        player = round.player
        self._makes = {factory.at: factory.good for factory in round.position.map.factories}
        self.piles: dict[tuple[Place, str], Number] = {(None, good): n for good, n in player.hold.items()}
        for depot in depots.all:
            self.piles |= {(depot, good): n for at in depot.sites for good, n in player.depots[at].items()}
        self._most: dict[tuple[Place, str], int] = dict(self.piles)
        # The most of each good that can have come into the player's hands.
        self.supply = {good: sum(n for (_, g), n in self.piles.items() if g == good) for good in GOODS}
        self.gained: dict[str, list[Sum]] = {good: [count] for good, count in self.supply.items()}
        self.lost: dict[str, list[Sum]] = {good: [] for good in GOODS}
        # For the piles that shipments can add to, claims that they are empty after a later slot.
        self.runs_out: dict[tuple[Place | str, str], list[Lit]] = {}
        self.fetched: dict[str, list[Lot]] = defaultdict(list)  # by factory
        self.handlings: dict[Transfer, Handling] = {}
        self.aboard: list[Sum] = []  # after each slot that can add to the hold

    def most(self, place: Place, good: str) -> int:
        return self._most.get((place, good), 0)

    def count(self, place: Place, good: str) -> Number:
        return self.piles.get((place, good), 0)

    def change(self, place: Place, good: str, taken: Sum = 0, added: Sum = 0, most_added: int = 0) -> None:
        """One slot takes from a pile or adds to it, but never both."""
        if isinstance(taken, int) and isinstance(added, int) and not taken and not added:
            return
        most = min(self.most(place, good) + most_added, self.supply[good])
        if not isinstance(taken, int) and not isinstance(added, int):
            self._build.add(taken <= self.count(place, good))
        self.piles[place, good] = self._build.named(self.count(place, good) - taken + added, 0, most)
        self._most[place, good] = most
        if (place, good) in self.runs_out and not isinstance(taken, int):
            self.runs_out[place, good].append(self._build.flag())
            self._build.add(self.piles[place, good] == 0, self.runs_out[place, good][-1])

    def gain(self, good: str, count: Sum, most: int) -> None:
        """Goods come into the player's hands."""
        self.gained[good].append(count)
        self.supply[good] += most

    def fit_hold(self, hold: Limit) -> Sum:
        """Keep the hold within its size, and give what is in it."""
        for good in GOODS:
            if self.most(None, good) > hold.most:
                self._most[None, good] = hold.most
        aboard = total(self.count(None, good) for good in GOODS)
        self._build.add(aboard <= hold.value)
        self.aboard.append(aboard)
        return aboard

    def add_transfer(self, slot: Transfer, stops: dict[str, Lit]) -> None:
        build, size = self._build, slot.hold.most
        loads, unloads = self._from_factories(stops, size), []
        for depot in self._depots.all:
            calls = {at: here for at, here in stops.items() if self._depots.could_be_at(depot, at)}
            if not calls:
                continue
            out = self._lots(depot, ((good, min(size, self.most(depot, good))) for good in GOODS))
            into = self._lots(depot, ((good, self.most(None, good)) for good in GOODS))
            if not out and not into:
                continue
            used = build.one_of(lot.chosen for lot in (*out, *into))
            build.needs(used, *calls.values())
            if depot.new:
                build.needs(used, depot.stands)
                for at, here in calls.items():
                    build.clause((no(used), no(here), self._depots.site(depot, at)))
                    depot.stocked_on |= dict.fromkeys(self._network.with_site[at])
            for good in GOODS:
                most_added = sum(lot.most for lot in into if lot.good == good)
                self.change(depot, good, counted(out, good), counted(into, good), most_added)
            loads += out
            unloads += into
        if not loads and not unloads:
            return
        build.at_most_one((no(slot.allowed), *(lot.chosen for lot in (*loads, *unloads))))

        jettison = self._jettison(loads, slot.hold)
        for good in GOODS:
            most_added = max((lot.most for lot in loads if lot.good == good), default=0)
            most_added = min(most_added, size - self.most(None, good))
            taken = counted(unloads, good) + jettison.get(good, 0)
            self.change(None, good, taken, counted(loads, good), most_added)
        aboard = self.fit_hold(slot.hold)
        if jettison:
            overfull = build.flag()
            build.add(total(jettison.values()) == 0, no(overfull))
            build.add(total(jettison.values()) >= 1, overfull)
            build.add(aboard == slot.hold.value, overfull)
            build.needs(overfull, *(lot.chosen for lot in loads))
        self.handlings[slot] = Handling(loads, unloads, jettison)

    def _lots(self, depot: Depot, sizes: Iterable[tuple[str, int]]) -> list[Lot]:
        return [lot(self._build, depot, good, most) for good, most in sizes if most]

    def _from_factories(self, stops: dict[str, Lit], size: int) -> list[Lot]:
        stock, lots = self._round.position.factories, []
        for at, here in stops.items():
            if most := min(size, stock.get(at, 0)):
                lots.append(lot(self._build, at, self._makes[at], most))
                self._build.needs(lots[-1].chosen, here)
                self.fetched[at].append(lots[-1])
        for good in GOODS:
            if sizes := [lot.most for lot in lots if lot.good == good]:
                self.gain(good, counted(lots, good), max(sizes))
        return lots

    def _jettison(self, loads: list[Lot], hold: Limit) -> dict[str, Number]:
        build, jettison = self._build, {}
        aboard = sum(self.most(None, good) for good in GOODS)
        for good in GOODS:
            largest = max((lot.most for lot in loads if lot.good != good), default=0)
            if (most := min(self.most(None, good), largest, aboard + largest - hold.least)) > 0:
                jettison[good] = build.number(0, most)
                self.lost[good].append(jettison[good])
                same = build.one_of(lot.chosen for lot in loads if lot.good == good)
                build.add(jettison[good] == 0, same)
        return jettison

    def finish(self) -> None:
        for at, lots in self.fetched.items():
            if sum(lot.most for lot in lots) > self._round.position.factories[at]:
                self._build.add(total(lot.count for lot in lots) <= self._round.position.factories[at])


def counted(lots: Iterable[Lot], good: str) -> Sum:
    return total(lot.count for lot in lots if lot.good == good)
