"""The model's shipments: sales to cities, routes and tolls, relays between depots, and the final delivery."""

from collections import defaultdict
from itertools import pairwise

from kingsolve.best_round.cpsat.builder import Bounded, Builder, Expr, Lit, Number, neg, total
from kingsolve.best_round.cpsat.goods import Goods, Lot, count_of, lot
from kingsolve.best_round.cpsat.rail import Depot, Depots, Reach
from kingsolve.best_round.cpsat.timeline import Action, Level
from kingsolve.game.names import GOODS, LEVELS
from kingsolve.game.round_problem import RoundProblem


class Cities:
    """Sales to cities: their remaining demand, Bishop's withheld goods and Flora's choice of tiles."""

    def __init__(self, build: Builder, problem: RoundProblem, ability: str | None) -> None:
        self._build, self._position = build, problem.position
        self.prices = problem.position.market.prices
        # Withholding costs nothing and leaves more room, so Bishop always does.
        self.withholds = ability == "bishop"
        self._discard = problem.position.market.discard if ability == "flora" else {}
        self._printed = {city.name: city.wants for city in problem.position.map.cities}
        self._sales: dict[tuple[str, str | None], list[Lot]] = defaultdict(list)  # by city and Flora's tile
        self._tiles: dict[tuple[str, str], Lit] = {}  # by city and good, whether Flora has picked it by now
        self._picks: list[dict[str, Lit]] = []
        self.deliveries: dict[tuple[str, str], list[Lit]] = defaultdict(list)

    def shows(self, city: str, good: str) -> Lit:
        """Whether the city takes this good in the final delivery."""
        if good in (self._printed[city], self._position.cities[city].tile):
            return True
        return self._tiles.get((city, good), False)

    def add_sales(self, offers: dict[str, dict[str, int]]) -> tuple[list[Lot], dict[str, Lit]]:
        """Add one action's sales, given the most of each good that can reach each city.

        Return the sales, and for each good whether Flora picks its tile.
        """
        sales, fills = [], {}
        for city, offer in offers.items():
            demand = self._position.cities[city]
            wanted = demand.tile or self._printed[city]
            if most := min(demand.room, offer.get(wanted, 0)):
                sales.append(self._sell(city, None, wanted, most, demand.room))
                if demand.tile is None and any(self._discard.values()):
                    fills[city] = self._fills(sales[-1], self._sales[city, None], demand.room)
            room = self._position.edition.tile_demand
            for good, most in offer.items():
                if most and room and (city, good) in self._tiles:
                    sales.append(self._sell(city, good, good, min(most, room), room))
                    self._build.implies(sales[-1].chosen, self._tiles[city, good])
        return sales, self._pick({city: lit for city, lit in fills.items() if lit is not False})

    def _sell(self, city: str, tile: str | None, good: str, most: int, room: int) -> Lot:
        sale, earlier = lot(self._build, city, good, most), self._sales[city, tile]
        if sum(other.most for other in earlier) + most > room:
            used: Expr = total(other.count for other in earlier)
            if self.withholds:
                used -= total(other.chosen for other in earlier)
            self._build.add(used + sale.count <= room)
        earlier.append(sale)
        self.deliveries[city, good].append(sale.chosen)
        return sale

    def _fills(self, sale: Lot, so_far: list[Lot], room: int) -> Lit:
        if sum(other.most for other in so_far) < room:
            return False
        build, fills, sold = self._build, self._build.new_bool(), total(other.count for other in so_far)
        build.implies(fills, sale.chosen)
        build.add(sold == room, fills)
        build.add(sold <= room - 1, sale.chosen, neg(fills))
        return fills

    def _pick(self, fills: dict[str, Lit]) -> dict[str, Lit]:
        if not fills:
            return {}
        build = self._build
        pick = {good: build.new_bool() for good in GOODS if self._discard.get(good)}
        picks, filled = build.one_of(pick.values()), build.one_of(fills.values())
        build.implies(picks, filled)
        gone = total(lit for earlier in self._picks for lit in earlier.values())
        build.add(gone >= sum(self._discard.values()), filled, neg(picks))
        self._picks.append(pick)
        for good, lit in pick.items():
            build.add(total(each[good] for each in self._picks) <= self._discard[good])
            for city, full in fills.items():
                had = self._tiles.get((city, good), False)
                self._tiles[city, good] = build.one_of((had, build.both(full, lit)))
        return pick


class Route:
    """A shipment's route, as one unit of flow between two cities.

    The flow may loop or cross the source's own link. Such a walk contains a legal route with no more stops
    and no more tolls, which ``Network.route`` finds when the solution is read back.
    """

    def __init__(
        self,
        build: Builder,
        depots: Depots,
        action: Action,
        sources: dict[Depot, Lit],
        reach: dict[Depot, Reach],
    ) -> None:
        self._build, self._network, self._action = build, depots.network, action
        reached = [city for city in depots.network.from_city if any(city in reach[s] for s in sources)]
        origins = {city for depot in sources for link in depot.stocked_on for city in link.cities}
        starts = {city: build.new_bool() for city in reached if city in origins}
        self.ends = {city: build.new_bool() for city in reached}
        build.exactly_one_if(action.does("ship"), starts.values())
        build.exactly_one_if(action.does("ship"), self.ends.values())
        for depot, source in sources.items():
            self.touch(depot, source, starts, stocked=True)
        self.crossed: list[Lit] = []  # for each usable link, whether the route stops on it
        self.tolls = self._add_flow(depots, starts)  # whether at least 1, 2... tolls are due
        self._add_shortest_paths(sources, reach)

    def touch(self, depot: Depot, chosen: Lit, cities: dict[str, Lit], stocked: bool = False) -> None:
        """If ``chosen``, the depot's link must end at the city whose literal is true."""
        touching = defaultdict(list)
        for link in depot.stocked_on if stocked else depot.on:
            for city in link.cities:
                if city in cities:
                    touching[city].append(depot.on[link])
        self._build.implies(chosen, depot.exists)
        self._build.implies(chosen, *(cities[city] for city in touching))
        for city, lits in touching.items():
            self._build.clause((neg(chosen), neg(cities[city]), *lits))

    def _add_flow(self, depots: Depots, starts: dict[str, Lit]) -> list[Lit]:
        build, train, ships = self._build, self._action.train, self._action.does("ship")
        arrive = {city: [starts.get(city, False)] for city in self.ends}
        leave = {city: [end] for city, end in self.ends.items()}
        paid = []
        for link in self._network.links if train.most > 1 else ():
            one, other = link.cities
            owned = depots.can_stop_on(link)
            if one not in self.ends or other not in self.ends or (owned is False and not link.rival):
                continue
            there, back = build.new_bool(), build.new_bool()
            leave[one].append(there)
            arrive[other].append(there)
            leave[other].append(back)
            arrive[one].append(back)
            crosses = build.one_of((there, back))
            self.crossed.append(crosses)
            build.implies(crosses, ships)
            if not link.rival:
                build.implies(crosses, owned)
            elif self._network.toll and owned is not True:
                paid.append(build.both(crosses, neg(owned)))
        for city in self.ends:
            build.exactly_one_if(build.one_of(arrive[city]), leave[city])
        build.add(total(self.crossed) + 1 <= train.look_up(range(1, LEVELS + 1)).value)
        tolls = [build.new_bool() for _ in range(min(len(paid), train.most - 1))]
        build.add(total(paid) == total(tolls))
        for fewer, more in pairwise(tolls):
            build.implies(more, fewer)
        return tolls

    def _add_shortest_paths(self, sources: dict[Depot, Lit], reach: dict[Depot, Reach]) -> None:
        """Redundant clauses: the fewest tolls from each source to each city, known without search."""
        build, earlier = self._build, self._action.earlier
        prepared = [
            build.new_bool() for _ in earlier
        ]  # at least 1, 2... actions went on depots and the train
        build.add(
            total(prepared) == total(a.does(what) for a in earlier for what in ("build", "track", "train"))
        )
        for fewer, more in pairwise(prepared):
            build.implies(more, fewer)
        for depot, source in sources.items():
            build.implies(source, *(end for city, end in self.ends.items() if city in reach[depot]))
            helped = [*prepared[depot.new :], False]  # building the source itself opens no route
            for city, end in self.ends.items():
                row = reach[depot].get(city, ())
                for spent, tolls in enumerate(row):
                    if tolls != 0 and (spent + 1 == len(row) or row[spent + 1] != tolls):
                        pays = tolls is not None and tolls <= len(self.tolls) and self.tolls[tolls - 1]
                        build.clause((neg(source), neg(end), helped[spent], pays))


class Disguises:
    """Corey's choice in one shipment: one good in the lot is really of another kind."""

    def __init__(self, build: Builder, goods: Goods, departures: list[Lot], sales: list[Lot]) -> None:
        self.actual: dict[tuple[Depot, str], Lit] = {}
        self._passed_as: dict[tuple[Depot, str], Lit] = {}
        uses = []
        for depot in dict.fromkeys(out.place for out in departures):
            assert isinstance(depot, Depot)
            lots = {out.good: out.chosen for out in departures if out.place is depot}
            actual = {good: build.new_bool() for good in GOODS if goods.most(depot, good)}
            uses.append(build.one_of(actual.values()))
            build.implies(uses[-1], *lots.values())
            for good, lit in actual.items():
                build.implies(lit, neg(lots.get(good, False)))
                self.actual[depot, good] = lit
            self._passed_as |= {(depot, good): build.both(uses[-1], lit) for good, lit in lots.items()}
        self.used = build.one_of(uses)
        build.implies(self.used, *(sale.chosen for sale in sales))

    def net_loss(self, good: str, depot: Depot | None = None) -> Expr:
        """The correction to the lot's count of this good, for one depot or for all."""

        def among(choices: dict[tuple[Depot, str], Lit]) -> Expr:
            return total(lit for (at, kind), lit in choices.items() if kind == good and depot in (None, at))

        return among(self.actual) - among(self._passed_as)


class FinalDelivery:
    """Round 5's final delivery, over the network and with the train level at the end of the round.

    A good's tier indexes what it earns: the top tier at a city that demands it, one less for each toll on
    the way there, and 0 if sending it earns nothing.
    """

    def __init__(self, build: Builder, price: int, depots: Depots, cities: Cities, train: Level) -> None:
        self._build, self._network, self._depots = build, depots.network, depots
        self._cities, self._train = cities, train
        toll = depots.network.toll
        gains = [price - toll * tolls for tolls in range(train.most if toll else 1)]
        self._pays = [0, *sorted(gain for gain in gains if gain > 0)]  # dollars a good, by tier
        self._tiers: dict[tuple[str, str, int], Bounded] = {}
        self.top = len(self._pays) - 1
        self._guaranteed: dict[tuple[Depot | str, str], int] = {}
        self._reached: dict[tuple[Depot | str, str, int], Lit] = {}

    def guaranteed(self, depot: Depot | str, good: str) -> int:
        """The tier that a pile reaches in every plan. Valid after ``income`` was called for that pile."""
        return self._guaranteed.get((depot, good), 0)

    def reaches(self, depot: Depot | str, good: str, tier: int) -> Lit:
        """Whether the pile is delivered at this tier or better."""
        return tier <= self.guaranteed(depot, good) or self._reached.get((depot, good, tier), False)

    def income(self, depot: Depot, good: str, count: Number, most: int) -> Expr:
        """The dollars that ``count`` goods in this depot earn."""
        build = self._build
        ends = {city: self._tier(good, city, 0) for link in depot.stocked_on for city in link.cities}
        least = min((max(ends[c].least for c in link.cities) for link in depot.stocked_on), default=0)
        best = max((tier.most for tier in ends.values()), default=0)
        self._guaranteed[depot, good] = least
        income = [self._pays[least] * count]
        if best == least:
            return income[0]
        ways = []
        for city, tier in ends.items():
            if tier.most > least:
                links = (link for link in self._network.from_city[city] if link in depot.stocked_on)
                ways.append((tier, build.new_bool()))
                build.implies(ways[-1][1], *(depot.on[link] for link in links))
        build.at_most_one(chosen for _, chosen in ways)
        fewer = count
        for level in range(least + 1, best + 1):
            sent = build.new_int(0, most)
            reached = self._reached[depot, good, level] = build.new_bool()
            build.add(sent <= fewer)
            build.add(sent == count, reached)
            build.add(sent == 0, neg(reached))
            build.add(count >= 1, reached)
            build.implies(reached, *(chosen for tier, chosen in ways if tier.most >= level))
            for tier, chosen in ways:
                if tier.least < level <= tier.most:
                    build.add(tier.value >= level, reached, chosen)
            income.append((self._pays[level] - self._pays[level - 1]) * sent)
            fewer = sent
        return total(income)

    def _tier(self, good: str, city: str, stops: int) -> Bounded:
        """A variable bounded above by the tier of a good that is at this city after that many stops."""
        key = good, city, stops
        if key not in self._tiers:
            self._tiers[key] = self._new_tier(good, city, stops)
        return self._tiers[key]

    def _new_tier(self, good: str, city: str, stops: int) -> Bounded:
        build, top = self._build, self.top
        shows, may_stop = self._cities.shows(city, good), self._train.at_least(stops + 2)
        if shows is True:
            return Bounded(top, top, top)
        options: list[tuple[list[Lit], Expr, int]] = []  # conditions, tier, its upper bound
        least = 0
        if shows is not False:
            options.append(([shows], top, top))
        for link in self._network.from_city[city] if may_stop is not False else ():
            owned = self._depots.owns(link)
            if owned is False and not link.rival:
                continue
            onward = self._tier(good, link.other_end(city), stops + 1)
            passable = True if link.rival else owned
            toll = neg(owned) if link.rival and self._network.toll else False
            if passable is True and may_stop is True:
                least = max(least, onward.least - (toll is not False))
            options.append(([may_stop, passable], onward.value - toll, onward.most - (toll is True)))
        options = [option for option in options if option[2] > least]
        most = max((option[2] for option in options), default=least)
        tier = build.new_int(least, most)
        taken = [build.new_bool() for _ in options]
        for chosen, (conditions, value, _) in zip(taken, options, strict=True):
            for condition in conditions:
                build.implies(chosen, condition)
            build.add(tier <= value, chosen)
        build.add(tier <= least, *map(neg, taken))
        return Bounded(tier, least, most)


class Shipment:
    """One action's shipment: a lot leaves a depot, and is sold in a city or relayed to another depot."""

    def __init__(self, build: Builder, goods: Goods, cities: Cities, action: Action, may_relay: bool) -> None:
        self._build, self._goods, self._depots = build, goods, goods.depots
        stocks = goods.shippable()
        reaches = {d: self._depots.network.reach(d.stocked_on, len(action.earlier) - d.new) for d in stocks}
        offers: dict[str, dict[str, int]] = {city: {} for city in self._depots.network.from_city}
        for depot, stock in stocks.items():
            for city in reaches[depot]:
                offers[city] |= {good: max(most, offers[city].get(good, 0)) for good, most in stock.items()}
        sales, self.picks = cities.add_sales(offers)
        arrivals = self._arrivals(reaches) if may_relay else []

        departures: list[Lot] = []
        self.departures, self.sales, self.arrivals = departures, sales, arrivals
        for depot, stock in stocks.items():
            outlets = [sale for sale in sales if sale.place in reaches[depot]]
            outlets += [arrival for arrival in arrivals if arrival.place is not depot]
            for good, held in stock.items():
                if most := min(held, max((out.most for out in outlets if out.good == good), default=0)):
                    departures.append(lot(build, depot, good, most))
        sources = {
            depot: build.one_of(chosen)
            for depot in stocks
            if (chosen := [out.chosen for out in departures if out.place is depot])
        }
        build.exactly_one_if(action.does("ship"), sources.values())
        sells, self.relays = (build.one_of(each.chosen for each in lots) for lots in (sales, arrivals))
        build.exactly_one_if(action.does("ship"), (sells, self.relays))
        loads = []
        for good in GOODS:
            leaving = [out for out in departures if out.good == good]
            coming = [out for out in (*sales, *arrivals) if out.good == good]
            build.exactly_one_if(build.one_of(out.chosen for out in leaving), (out.chosen for out in coming))
            loads.append(
                build.define(count_of(leaving, good), 0, max((out.most for out in leaving), default=0))
            )
            build.add(loads[-1] == count_of(coming, good))
        route = self.route = Route(build, self._depots, action, sources, reaches)
        for sale in sales:
            build.implies(sale.chosen, route.ends.get(str(sale.place), False))
        self.fee = self._fee(total(loads), max((out.most for out in departures), default=0))

        self.disguises = Disguises(build, goods, departures if goods.can_disguise else [], sales)
        for depot in self._depots.all:
            self._update_piles(depot, sources.get(depot))
        for good in GOODS:
            goods.lost[good].append(count_of(sales, good) + self.disguises.net_loss(good))
        self.most_income = max((cities.prices[sale.good] * sale.most for sale in sales), default=0)
        income = total(cities.prices[sale.good] * sale.count for sale in sales)
        self.income = build.define(income, 0, self.most_income)
        # For each arrival, how many of its pile's ``runs_out`` literals precede this shipment.
        self._since = [len(goods.runs_out.setdefault((each.place, each.good), [])) for each in arrivals]

    def _arrivals(self, reaches: dict[Depot, Reach]) -> list[Lot]:
        arrivals = []
        for depot in self._depots.all:
            most = dict.fromkeys(GOODS, 0)
            for source, reach in reaches.items():
                if source is not depot and any(city in reach for link in depot.on for city in link.cities):
                    most = {good: max(n, self._goods.most(source, good)) for good, n in most.items()}
            arrivals += [lot(self._build, depot, good, n) for good, n in most.items() if n]
        return arrivals

    def _fee(self, count: Expr, most: int) -> Expr:
        """The tolls in dollars: the rate, times the goods, times the rivals' depots on the route."""
        build, route = self._build, self.route
        if not route.tolls:
            return 0
        count = build.define(count, 0, most)
        fees = [build.new_int(0, most) for _ in route.tolls]
        for fee, due in zip(fees, route.tolls, strict=True):
            build.add(fee == count, due)
            build.add(fee == 0, neg(due))
        return self._depots.network.toll * total(fees)

    def _update_piles(self, depot: Depot, sends: Lit | None) -> None:
        build, route = self._build, self.route
        out = [each for each in self.departures if each.place is depot]
        into = [each for each in self.arrivals if each.place is depot]
        if into:
            receives = build.one_of(each.chosen for each in into)
            route.touch(depot, receives, route.ends)
            if sends is not None:
                build.clause((neg(sends), neg(receives)))
            depot.stocked_on |= {
                link: None for link in depot.on if not route.ends.keys().isdisjoint(link.cities)
            }
        for good in GOODS:
            taken = count_of(out, good) + self.disguises.net_loss(good, depot)
            most_added = sum(each.most for each in into if each.good == good)
            self._goods.change(depot, good, taken, count_of(into, good), most_added)

    def limit_relays(self, delivery: FinalDelivery | None) -> None:
        """Dominance rule: allow a relay only if its pile later runs out or sells better at the game's end.

        Otherwise one of its goods could stay behind: every later step still works at no more tolls, and
        with no good left to ship the action takes funds.
        """
        build, goods = self._build, self._goods
        if not self.arrivals:
            return
        for_delivery = build.new_bool() if delivery else False
        build.implies(for_delivery, self.relays)
        for arrival, since in zip(self.arrivals, self._since, strict=True):
            build.implies(arrival.chosen, for_delivery, *goods.runs_out[arrival.place, arrival.good][since:])
        if delivery is None:
            return
        beats = {tier: build.new_bool() for tier in range(delivery.top)}
        for out in self.departures:
            guaranteed = delivery.guaranteed(out.place, out.good)
            build.clause((neg(for_delivery), neg(out.chosen), beats.get(guaranteed, False)))
        for tier, lit in beats.items():
            build.implies(lit, for_delivery)
            for arrival in self.arrivals:
                better = delivery.reaches(arrival.place, arrival.good, tier + 1)
                build.clause((neg(lit), neg(arrival.chosen), better))
