"""What the cities take: their room, Bishop's withheld goods and Flora's tiles."""

from collections import defaultdict

from kingsolve.best_round.cpsat.builder import Builder, Lit, Sum, no, total
from kingsolve.best_round.cpsat.goods import Lot, lot
from kingsolve.game.names import GOODS
from kingsolve.game.round_problem import RoundProblem


class Cities:
    def __init__(self, build: Builder, round: RoundProblem, ability: str | None) -> None:
        self._build, self._position = build, round.position
        # Withholding costs nothing and leaves more room, so Bishop always does.
        self.withholds = ability == "bishop"
        self._pile = round.position.market.discard if ability == "flora" else {}
        self._printed = {city.name: city.wants for city in round.position.map.cities}
        self._sales: dict[tuple[str, str | None], list[Lot]] = defaultdict(list)  # by city and Flora's tile
        self._tiles: dict[tuple[str, str], Lit] = {}  # that Flora has picked by now
        self._picks: list[dict[str, Lit]] = []
        self.deliveries: dict[tuple[str, str], list[Lit]] = defaultdict(list)

    def shows(self, city: str, good: str) -> Lit:
        """Whether the city takes this good in the final delivery."""
        if good in (self._printed[city], self._position.cities[city].tile):
            return True
        return self._tiles.get((city, good), False)

    def add_sales(self, offers: dict[str, dict[str, int]]) -> tuple[list[Lot], dict[str, Lit]]:
        """One action's sales, given the most of each good that could reach each city; and Flora's pick."""
        sales, fills = [], {}
        for city, offer in offers.items():
            demand = self._position.cities[city]
            wanted = demand.tile or self._printed[city]
            if most := min(demand.room, offer.get(wanted, 0)):
                sales.append(self._sell(city, None, wanted, most, demand.room))
                if demand.tile is None and any(self._pile.values()):
                    fills[city] = self._fills(sales[-1], self._sales[city, None], demand.room)
            room = self._position.edition.tile_demand
            for good, most in offer.items():
                if most and room and (city, good) in self._tiles:
                    sales.append(self._sell(city, good, good, min(most, room), room))
                    self._build.needs(sales[-1].chosen, self._tiles[city, good])
        return sales, self._pick({city: lit for city, lit in fills.items() if lit is not False})

    def _sell(self, city: str, tile: str | None, good: str, most: int, room: int) -> Lot:
        sale, earlier = lot(self._build, city, good, most), self._sales[city, tile]
        if sum(other.most for other in earlier) + most > room:
            used: Sum = total(other.count for other in earlier)
            if self.withholds:
                used -= total(other.chosen for other in earlier)
            self._build.add(used + sale.count <= room)
        earlier.append(sale)
        self.deliveries[city, good].append(sale.chosen)
        return sale

    def _fills(self, sale: Lot, so_far: list[Lot], room: int) -> Lit:
        if sum(other.most for other in so_far) < room:
            return False
        build, fills, sold = self._build, self._build.flag(), total(other.count for other in so_far)
        build.needs(fills, sale.chosen)
        build.add(sold == room, fills)
        build.add(sold <= room - 1, sale.chosen, no(fills))
        return fills

    def _pick(self, fills: dict[str, Lit]) -> dict[str, Lit]:
        if not fills:
            return {}
        build = self._build
        pick = {good: build.flag() for good in GOODS if self._pile.get(good)}
        picks, filled = build.one_of(pick.values()), build.one_of(fills.values())
        build.needs(picks, filled)
        gone = total(lit for earlier in self._picks for lit in earlier.values())
        build.add(gone >= sum(self._pile.values()), filled, no(picks))
        self._picks.append(pick)
        for good, lit in pick.items():
            build.add(total(each[good] for each in self._picks) <= self._pile[good])
            for city, full in fills.items():
                had = self._tiles.get((city, good), False)
                self._tiles[city, good] = build.one_of((had, build.both(full, lit)))
        return pick
