"""The model's goods: the piles in the hold and the depots, and transfers, thefts and transformations."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from kingsolve.best_round.cpsat.builder import Bounded, Builder, Expr, Lit, Number, neg, total
from kingsolve.best_round.cpsat.rail import Depot, Depots
from kingsolve.best_round.cpsat.timeline import Action, Theft, Transfer
from kingsolve.game.names import GOODS, HOLD, TEAM_OF
from kingsolve.game.round_problem import RoundProblem
from kingsolve.game.step import Step

Place = Depot | None  # None is the hold
Pile = tuple[Place, str]  # a place and a good
PileChoice = dict[Pile, Lit]


@dataclass(frozen=True, eq=False)
class Lot:
    """Goods of one kind that a slot may move to or from one place: a depot, a factory's hex or a city."""

    place: Depot | str
    good: str
    chosen: Lit
    count: Number
    most: int


@dataclass(frozen=True)
class TransferVars:
    """The variables of one transfer."""

    loads: list[Lot]
    unloads: list[Lot]
    jettison: dict[str, Number]


def lot(build: Builder, place: Depot | str, good: str, most: int) -> Lot:
    chosen = build.new_bool()
    return Lot(place, good, chosen, build.amount(chosen, most), most)


class Goods:
    """A count for each place and good (a pile), as of the last slot added."""

    def __init__(self, build: Builder, problem: RoundProblem, depots: Depots, ability: str | None) -> None:
        self._build, self._problem, self.depots = build, problem, depots
        player = problem.player
        self._makes = {factory.at: factory.good for factory in problem.position.map.factories}
        self.piles: dict[Pile, Number] = {(None, good): n for good, n in player.hold.items()}
        for depot in depots.all:
            self.piles |= {(depot, good): n for at in depot.sites for good, n in player.depots[at].items()}
        self._most: dict[Pile, int] = dict(self.piles)
        # An upper bound on how many of each good the player has owned so far.
        self.supply = {good: sum(n for (_, g), n in self.piles.items() if g == good) for good in GOODS}
        self.gained: dict[str, list[Expr]] = {good: [count] for good, count in self.supply.items()}
        self.lost: dict[str, list[Expr]] = {good: [] for good in GOODS}
        # For each pile that a relay can add to, literals that imply that it is empty after a later slot.
        self.runs_out: dict[tuple[Place | str, str], list[Lit]] = {}
        self.fetched: dict[str, list[Lot]] = defaultdict(list)  # by factory
        self.transfers: dict[Transfer, TransferVars] = {}
        self.thefts: dict[Theft, dict[str, Lit]] = {}  # whether each good is stolen
        self.transformations: dict[Action, tuple[PileChoice, PileChoice]] = {}  # the good taken, and made
        self.aboard: list[Expr] = []  # the goods in the hold after each slot that can add to it
        self.stealable = _stealable(problem)
        self.can_disguise = ability == "corey" and player.tokens > 0

    def most(self, place: Place, good: str) -> int:
        return self._most.get((place, good), 0)

    def count(self, place: Place, good: str) -> Number:
        return self.piles.get((place, good), 0)

    def change(self, place: Place, good: str, taken: Expr = 0, added: Expr = 0, most_added: int = 0) -> None:
        """Update a pile. In a solution, one slot either takes from it or adds to it, never both."""
        if isinstance(taken, int) and isinstance(added, int) and not taken and not added:
            return
        most = min(self.most(place, good) + most_added, self.supply[good])
        if not isinstance(taken, int) and not isinstance(added, int):
            self._build.add(taken <= self.count(place, good))
        self.piles[place, good] = self._build.define(self.count(place, good) - taken + added, 0, most)
        self._most[place, good] = most
        if (place, good) in self.runs_out and not isinstance(taken, int):
            self.runs_out[place, good].append(self._build.new_bool())
            self._build.add(self.piles[place, good] == 0, self.runs_out[place, good][-1])

    def gain(self, good: str, count: Expr, most: int) -> None:
        """Record goods that the player acquires, at most ``most`` of them."""
        self.gained[good].append(count)
        self.supply[good] += most

    def fit_hold(self, hold: Bounded) -> Expr:
        """Constrain the hold to its capacity, and return the number of goods in it."""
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
        for depot in self.depots.all:
            visits = {at: here for at, here in stops.items() if self.depots.could_be_at(depot, at)}
            if not visits:
                continue
            out = self._lots(depot, ((good, min(size, self.most(depot, good))) for good in GOODS))
            into = self._lots(depot, ((good, self.most(None, good)) for good in GOODS))
            if not out and not into:
                continue
            used = build.one_of(lot.chosen for lot in (*out, *into))
            build.implies(used, *visits.values())
            if depot.new:
                build.implies(used, depot.exists)
                for at, here in visits.items():
                    build.clause((neg(used), neg(here), self.depots.site(depot, at)))
                    depot.stocked_on |= dict.fromkeys(self.depots.network.with_site[at])
            for good in GOODS:
                most_added = sum(lot.most for lot in into if lot.good == good)
                self.change(depot, good, count_of(out, good), count_of(into, good), most_added)
            loads += out
            unloads += into
        if not loads and not unloads:
            return
        build.at_most_one((neg(slot.allowed), *(lot.chosen for lot in (*loads, *unloads))))

        jettison = self._jettison(loads, slot.hold)
        for good in GOODS:
            most_added = max((lot.most for lot in loads if lot.good == good), default=0)
            most_added = min(most_added, size - self.most(None, good))
            taken = count_of(unloads, good) + jettison.get(good, 0)
            self.change(None, good, taken, count_of(loads, good), most_added)
        aboard = self.fit_hold(slot.hold)
        if jettison:
            overfull = build.new_bool()
            build.add(total(jettison.values()) == 0, neg(overfull))
            build.add(total(jettison.values()) >= 1, overfull)
            build.add(aboard == slot.hold.value, overfull)
            build.implies(overfull, *(lot.chosen for lot in loads))
        self.transfers[slot] = TransferVars(loads, unloads, jettison)

    def _lots(self, depot: Depot, sizes: Iterable[tuple[str, int]]) -> list[Lot]:
        return [lot(self._build, depot, good, most) for good, most in sizes if most]

    def _from_factories(self, stops: dict[str, Lit], size: int) -> list[Lot]:
        stock, lots = self._problem.position.factories, []
        for at, here in stops.items():
            if most := min(size, stock.get(at, 0)):
                lots.append(lot(self._build, at, self._makes[at], most))
                self._build.implies(lots[-1].chosen, here)
                self.fetched[at].append(lots[-1])
        for good in GOODS:
            if sizes := [lot.most for lot in lots if lot.good == good]:
                self.gain(good, count_of(lots, good), max(sizes))
        return lots

    def _jettison(self, loads: list[Lot], hold: Bounded) -> dict[str, Number]:
        build, jettison = self._build, {}
        aboard = sum(self.most(None, good) for good in GOODS)
        for good in GOODS:
            largest = max((lot.most for lot in loads if lot.good != good), default=0)
            if (most := min(self.most(None, good), largest, aboard + largest - hold.least)) > 0:
                jettison[good] = build.new_int(0, most)
                self.lost[good].append(jettison[good])
                same = build.one_of(lot.chosen for lot in loads if lot.good == good)
                build.add(jettison[good] == 0, same)
        return jettison

    def add_theft(self, slot: Theft, stops: dict[str, Lit]) -> None:
        build, stolen = self._build, {}
        for good in GOODS:
            if places := [here for at, here in stops.items() if good in self.stealable[at]]:
                stolen[good] = build.new_bool()
                build.implies(stolen[good], *places)
                self.gain(good, stolen[good], 1)
                self.change(None, good, added=stolen[good], most_added=1)
        build.at_most_one((neg(slot.allowed), *stolen.values()))
        self.fit_hold(slot.hold)
        self.thefts[slot] = stolen

    def add_transformation(self, action: Action) -> None:
        """Aurelia's action: one good becomes two of another kind, in the same place."""
        taken: PileChoice = {}
        made: PileChoice = {}
        build, places = self._build, []
        for place in (None, *self.depots.all):
            old = {good: build.new_bool() for good in GOODS if self.most(place, good)}
            new = {good: build.new_bool() for good in GOODS if old.keys() - {good}}
            places.append(build.one_of(old.values()))
            build.exactly_one_if(places[-1], new.values())
            for good in (good for good in old if good in new):
                build.clause((neg(old[good]), neg(new[good])))
            taken |= {(place, good): lit for good, lit in old.items()}
            made |= {(place, good): lit for good, lit in new.items()}
        build.exactly_one_if(action.does("transform"), places)
        for good in GOODS:
            self.gain(good, 2 * total(lit for (_, kind), lit in made.items() if kind == good), 2)
            self.lost[good] += [lit for (_, kind), lit in taken.items() if kind == good]
        for key in taken | made:
            self.change(*key, taken.get(key, 0), 2 * made.get(key, 0), 2 * (key in made))
        self.fit_hold(action.hold)
        self.transformations[action] = taken, made

    def shippable(self) -> dict[Depot, dict[str, int]]:
        """For each depot with goods, the most that one shipment can take, by the good that it ships as."""
        stocks = {}
        for depot in self.depots.all:
            held = {good: self.most(depot, good) for good in GOODS}
            if self.can_disguise:
                held = {good: most + (sum(held.values()) > most) for good, most in held.items()}
            if any(held.values()):
                stocks[depot] = {good: most for good, most in held.items() if most}
        return stocks

    def finish(self) -> None:
        for at, lots in self.fetched.items():
            if sum(lot.most for lot in lots) > self._problem.position.factories[at]:
                self._build.add(total(lot.count for lot in lots) <= self._problem.position.factories[at])


def count_of(lots: Iterable[Lot], good: str) -> Expr:
    return total(lot.count for lot in lots if lot.good == good)


def _stealable(problem: RoundProblem) -> dict[str, dict[str, Step]]:
    """One steal step for each hex and good. There is one theft a round, so the victim does not matter."""
    found: dict[str, dict[str, Step]] = {}
    if TEAM_OF.get(problem.player.character or "") != "godfather":
        return found
    for seat, rival in enumerate(problem.position.players):
        if seat == problem.seat or rival.ship is None:
            continue
        stores = [(rival.ship, HOLD, rival.hold), *((at, "depot", held) for at, held in rival.depots.items())]
        for at, source, held in stores:
            for good in (good for good in GOODS if held.get(good)):
                found.setdefault(at, {}).setdefault(good, Step("steal", good=good, rival=seat, source=source))
    return found
