"""What goods are worth to ``greedy``, by where they lie. Frozen: other bots are measured against it."""

from kingsolve.game.hexes import distance
from kingsolve.game.names import GOODS, ROUNDS, TURNS
from kingsolve.game.state import State

# The shares of a sale that count before it is made.
IN_DEPOT = 0.6
IN_HOLD = 0.45
WITHOUT_OUTLET = 0.25  # a city wants the good, but no own depot reaches it yet
PER_HEX = 0.04  # lost for each hex between a load and the depot that sells it


class Trade:
    """One player's outlets, with a train of the given level."""

    def __init__(self, state: State, seat: int, train: int) -> None:
        position = state.position
        self._me = position.players[seat]
        self._money = state.edition.money
        self._prices = position.market.prices
        self._upkeep = self._money.upkeep * (ROUNDS - position.round + 1)
        self.turns_left = TURNS * (ROUNDS - position.round + 1) - (position.turn or 0)
        self.links = (*state.map.links, *position.tracks)
        self.toll = 0 if self._me.character == "thaddeus" else self._money.toll
        self.rooms: dict[str, dict[str, int]] = {good: {} for good in GOODS}
        self._shown = {}
        for city in state.map.cities:
            demand = position.cities[city.name]
            self._shown[city.name] = (city.wants, demand.tile)
            if demand.room:
                self.rooms[demand.tile or city.wants][city.name] = demand.room
        taken = {at for player in position.players for at in player.depots}
        self._crossings = [
            (*link.cities, self.toll if self._me.depots.keys().isdisjoint(link.hexes) else 0)
            for link in self.links
            if not taken.isdisjoint(link.hexes)
        ]
        self.ends = {at: link.cities for link in self.links for at in link.hexes}
        self._tolls = {at: self._reach(at, train) for at in self._me.depots}

    def _reach(self, depot: str, train: int) -> dict[str, int]:
        """The least toll on one good to each city within the train's range."""
        tolls = dict.fromkeys(self.ends[depot], 0)
        for _ in range(train - 1):
            before = dict(tolls)
            for one, other, toll in self._crossings:
                for here, there in ((one, other), (other, one)):
                    if here in before and (there not in tolls or before[here] + toll < tolls[there]):
                        tolls[there] = before[here] + toll
        return tolls

    def sale(self, depot: str, good: str, count: int) -> int:
        """The most that one shipment of these goods brings in."""
        tolls, best = self._tolls[depot], 0
        for city, room in self.rooms[good].items():
            if city in tolls:
                best = max(best, min(count, room) * (self._prices[good] - tolls[city]))
        return best

    def in_depot(self, depot: str, good: str, count: int) -> float:
        """Goods are shipped while there is time, or else kept for the final delivery."""
        if not count:
            return 0
        tolls = [toll for city, toll in self._tolls[depot].items() if good in self._shown[city]]
        kept = count * (max(0, self._money.final_delivery - min(tolls)) if tolls else 0)
        kept -= count * min(self._upkeep, 2 * self._money.upkeep)
        sale = self.sale(depot, good, count) if self.turns_left else 0
        return max(kept, IN_DEPOT * sale) if sale else kept

    def in_hold(self, at: str, good: str, count: int) -> float:
        """Goods in an airship on this hex."""
        if not count or not self.turns_left:
            return -count * self._money.upkeep
        best = 0.0
        if self.turns_left > 1:
            room = max(self.rooms[good].values(), default=0)
            best = WITHOUT_OUTLET * self._prices[good] * min(count, room)
        for depot in self._tolls:
            if sale := self.sale(depot, good, count):
                best = max(best, IN_HOLD * sale * (1 - PER_HEX * distance(at, depot)))
        return best - count * self._money.upkeep / TURNS

    def stock(self) -> float:
        """All of the player's goods."""
        me = self._me
        return sum(self.in_hold(me.ship or "", *goods) for goods in me.hold.items()) + sum(
            self.in_depot(at, *goods) for at, depot in me.depots.items() for goods in depot.items()
        )
