"""An action's shipment: a lot leaves one depot, and arrives at a city or another depot."""

from dataclasses import dataclass

from kingsolve.best_round.cpsat.abilities import Disguises
from kingsolve.best_round.cpsat.builder import Builder, Lit, Sum, no, total
from kingsolve.best_round.cpsat.cities import Cities
from kingsolve.best_round.cpsat.depots import Depot, Depots
from kingsolve.best_round.cpsat.goods import Goods, Lot, counted, lot
from kingsolve.best_round.cpsat.rail import Network, Reach
from kingsolve.best_round.cpsat.routes import Route, Source
from kingsolve.best_round.cpsat.timeline import Action
from kingsolve.game.names import GOODS
from kingsolve.game.round_problem import RoundProblem


@dataclass(frozen=True)
class Shipment:
    departures: list[Lot]
    sales: list[Lot]
    arrivals: list[Lot]  # at own depots
    relays: Lit  # whether it goes to one
    since: list[int]  # for each arrival, how many of its pile's claims to run out came before
    disguises: Disguises
    picks: dict[str, Lit]  # Flora's tile
    stops: Sum
    fee: Sum
    income: Sum
    most_income: int


class Shipping:
    def __init__(
        self,
        build: Builder,
        round: RoundProblem,
        network: Network,
        depots: Depots,
        goods: Goods,
        cities: Cities,
        ability: str | None,
    ) -> None:
        self._build, self._round, self._network = build, round, network
        self._depots, self._goods, self._cities = depots, goods, cities
        self._disguising = ability == "corey" and round.player.tokens > 0
        self.shipments: dict[Action, Shipment] = {}

    def add(self, action: Action, may_relay: bool) -> Shipment | None:
        build, goods = self._build, self._goods
        stocks = {depot: stock for depot in self._depots.all if (stock := self._stock(depot))}
        if not stocks:
            build.clause([no(action.does("ship"))])
            return None
        reaches = {d: self._network.reach(d.stocked_on, len(action.earlier) - d.new) for d in stocks}
        offers: dict[str, dict[str, int]] = {city: {} for city in self._network.from_city}
        for depot, stock in stocks.items():
            for city in reaches[depot]:
                offers[city] |= {good: max(most, offers[city].get(good, 0)) for good, most in stock.items()}
        sales, picks = self._cities.add_sales(offers)
        arrivals = self._arrivals(reaches) if may_relay else []

        departures = []
        for depot, stock in stocks.items():
            outlets = [sale for sale in sales if sale.place in reaches[depot]]
            outlets += [arrival for arrival in arrivals if arrival.place is not depot]
            for good, held in stock.items():
                if most := min(held, max((out.most for out in outlets if out.good == good), default=0)):
                    departures.append(lot(build, depot, good, most))
        sources = {
            depot: Source(build.one_of(chosen), reaches[depot])
            for depot in stocks
            if (chosen := [out.chosen for out in departures if out.place is depot])
        }
        build.split(action.does("ship"), (source.chosen for source in sources.values()))
        sells, relays = (build.one_of(each.chosen for each in lots) for lots in (sales, arrivals))
        build.split(action.does("ship"), (sells, relays))
        loads = []
        for good in GOODS:
            leaving = [out for out in departures if out.good == good]
            coming = [out for out in (*sales, *arrivals) if out.good == good]
            build.split(build.one_of(out.chosen for out in leaving), (out.chosen for out in coming))
            loads.append(
                build.named(counted(leaving, good), 0, max((out.most for out in leaving), default=0))
            )
            build.add(loads[-1] == counted(coming, good))
        route = Route(build, self._network, self._depots, action, sources)
        for sale in sales:
            build.needs(sale.chosen, route.ends.get(str(sale.place), False))
        fee = self._fee(route, total(loads), max((out.most for out in departures), default=0))

        disguises = Disguises(build, goods, departures if self._disguising else [], sales)
        for depot in self._depots.all:
            self._settle(depot, sources.get(depot), route, departures, arrivals, disguises)
        for good in GOODS:
            goods.lost[good].append(counted(sales, good) + disguises.net_loss(good))
        prices = self._round.position.market.prices
        most = max((prices[sale.good] * sale.most for sale in sales), default=0)
        income = build.named(total(prices[sale.good] * sale.count for sale in sales), 0, most)
        since = [len(goods.runs_out.setdefault((each.place, each.good), [])) for each in arrivals]
        self.shipments[action] = Shipment(
            departures,
            sales,
            arrivals,
            relays,
            since,
            disguises,
            picks,
            total(route.crossed),
            fee,
            income,
            most,
        )
        return self.shipments[action]

    def _stock(self, depot: Depot) -> dict[str, int]:
        """The most that one shipment could take from the depot, by the good that it travels as."""
        held = {good: self._goods.most(depot, good) for good in GOODS}
        if self._disguising:
            held = {good: most + (sum(held.values()) > most) for good, most in held.items()}
        return {good: most for good, most in held.items() if most}

    def _arrivals(self, reaches: dict[Depot, Reach]) -> list[Lot]:
        arrivals = []
        for depot in self._depots.all:
            most = dict.fromkeys(GOODS, 0)
            for source, reach in reaches.items():
                if source is not depot and any(city in reach for line in depot.on for city in line.cities):
                    most = {good: max(n, self._goods.most(source, good)) for good, n in most.items()}
            arrivals += [lot(self._build, depot, good, n) for good, n in most.items() if n]
        return arrivals

    def _fee(self, route: Route, count: Sum, most: int) -> Sum:
        if not route.tolls:
            return 0
        build = self._build
        count = build.named(count, 0, most)
        fees = [build.number(0, most) for _ in route.tolls]
        for fee, due in zip(fees, route.tolls, strict=True):
            build.add(fee == count, due)
            build.add(fee == 0, no(due))
        return self._network.toll * total(fees)

    def _settle(
        self,
        depot: Depot,
        source: Source | None,
        route: Route,
        departures: list[Lot],
        arrivals: list[Lot],
        disguises: Disguises,
    ) -> None:
        build = self._build
        out = [each for each in departures if each.place is depot]
        into = [each for each in arrivals if each.place is depot]
        if into:
            receives = build.one_of(each.chosen for each in into)
            route.touch(depot, receives, route.ends)
            if source:
                build.clause((no(source.chosen), no(receives)))
            depot.stocked_on |= {
                line: None for line in depot.on if not route.ends.keys().isdisjoint(line.cities)
            }
        for good in GOODS:
            taken = counted(out, good) + disguises.net_loss(good, depot)
            most_added = sum(each.most for each in into if each.good == good)
            self._goods.change(depot, good, taken, counted(into, good), most_added)
