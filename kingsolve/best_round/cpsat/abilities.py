"""The abilities that are choices of their own: theft, Aurelia's, Corey's and Ezekiel's.

The others change a slot, a price or a link, and live with those.
"""

from collections import Counter
from dataclasses import dataclass

from kingsolve.best_round.cpsat.builder import Builder, Lit, Sum, no, total
from kingsolve.best_round.cpsat.depots import Depot, Depots
from kingsolve.best_round.cpsat.goods import Goods, Lot, Place
from kingsolve.best_round.cpsat.timeline import Action, Move, Theft
from kingsolve.game.names import GOODS, HOLD, TEAM_OF
from kingsolve.game.round_problem import RoundProblem
from kingsolve.game.step import Step


def loot(round: RoundProblem) -> dict[str, dict[str, Step]]:
    """By hex and good, one way to steal it. There is one theft a round, so the victim does not matter."""
    found: dict[str, dict[str, Step]] = {}
    if TEAM_OF.get(round.player.character or "") != "godfather":
        return found
    for seat, rival in enumerate(round.position.players):
        if seat == round.seat or rival.ship is None:
            continue
        stores = [(rival.ship, HOLD, rival.hold), *((at, "depot", held) for at, held in rival.depots.items())]
        for at, source, held in stores:
            for good in (good for good in GOODS if held.get(good)):
                found.setdefault(at, {}).setdefault(good, Step("steal", good=good, rival=seat, source=source))
    return found


def add_theft(
    build: Builder, goods: Goods, slot: Theft, stops: dict[str, Lit], on_offer: dict[str, dict[str, Step]]
) -> dict[str, Lit]:
    """Whether each good is stolen."""
    stolen = {}
    for good in GOODS:
        if places := [here for at, here in stops.items() if good in on_offer[at]]:
            stolen[good] = build.flag()
            build.needs(stolen[good], *places)
            goods.gain(good, stolen[good], 1)
            goods.change(None, good, added=stolen[good], most_added=1)
    build.at_most_one((no(slot.allowed), *stolen.values()))
    goods.fit_hold(slot.hold)
    return stolen


def tributes(round: RoundProblem, ability: str | None) -> dict[str, int]:
    """What Ezekiel takes when a move of his ends on a hex."""
    if ability != "ezekiel":
        return {}
    ships = Counter(rival.ship for seat, rival in enumerate(round.position.players) if seat != round.seat)
    return {at: count * round.position.edition.money.ezekiel for at, count in ships.items() if at}


def add_tribute(build: Builder, move: Move, ends: dict[str, Lit], sums: dict[str, int]) -> tuple[Sum, int]:
    """Ezekiel's income from a move, and the most that it can be."""
    paid = {at: build.both(move.moves, ends[at]) for at in sums if at in ends}
    return total(sums[at] * lit for at, lit in paid.items()), max((sums[at] for at in paid), default=0)


@dataclass(frozen=True)
class Transformation:
    taken: dict[tuple[Place, str], Lit]
    made: dict[tuple[Place, str], Lit]


def add_transformation(build: Builder, goods: Goods, depots: Depots, action: Action) -> Transformation:
    taken: dict[tuple[Place, str], Lit] = {}
    made: dict[tuple[Place, str], Lit] = {}
    places = []
    for place in (None, *depots.all):
        old = {good: build.flag() for good in GOODS if goods.most(place, good)}
        new = {good: build.flag() for good in GOODS if old.keys() - {good}}
        places.append(build.one_of(old.values()))
        build.split(places[-1], new.values())
        for good in (good for good in old if good in new):
            build.clause((no(old[good]), no(new[good])))
        taken |= {(place, good): lit for good, lit in old.items()}
        made |= {(place, good): lit for good, lit in new.items()}
    build.split(action.does("transform"), places)
    for good in GOODS:
        goods.gain(good, 2 * total(lit for (_, kind), lit in made.items() if kind == good), 2)
        goods.lost[good] += [lit for (_, kind), lit in taken.items() if kind == good]
    for key in taken | made:
        goods.change(*key, taken.get(key, 0), 2 * made.get(key, 0), 2 * (key in made))
    goods.fit_hold(action.hold)
    return Transformation(taken, made)


class Disguises:
    """Corey's choice in one shipment: one of the lot's goods is really of another kind."""

    def __init__(self, build: Builder, goods: Goods, departures: list[Lot], sales: list[Lot]) -> None:
        self.really: dict[tuple[Depot, str], Lit] = {}
        self._passed_as: dict[tuple[Depot, str], Lit] = {}
        uses = []
        for depot in dict.fromkeys(out.place for out in departures):
            assert isinstance(depot, Depot)
            lots = {out.good: out.chosen for out in departures if out.place is depot}
            really = {good: build.flag() for good in GOODS if goods.most(depot, good)}
            uses.append(build.one_of(really.values()))
            build.needs(uses[-1], *lots.values())
            for good, lit in really.items():
                build.needs(lit, no(lots.get(good, False)))
                self.really[depot, good] = lit
            self._passed_as |= {(depot, good): build.both(uses[-1], lit) for good, lit in lots.items()}
        self.used = build.one_of(uses)
        build.needs(self.used, *(sale.chosen for sale in sales))

    def net_loss(self, good: str, depot: Depot | None = None) -> Sum:
        """How many more of this good leave the depot, or any depot, than the lot says."""

        def among(choices: dict[tuple[Depot, str], Lit]) -> Sum:
            return total(lit for (at, kind), lit in choices.items() if kind == good and depot in (None, at))

        return among(self.really) - among(self._passed_as)
