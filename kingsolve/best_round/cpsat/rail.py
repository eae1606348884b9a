"""The rail network as one player sees it, and what a train could reach on it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

from kingsolve.game.map import distance
from kingsolve.game.names import DEPOTS, LEVELS
from kingsolve.game.round_problem import RoundProblem


@dataclass(frozen=True, eq=False)
class Line:
    """A link, or one that Eva could lay."""

    cities: tuple[str, str]
    sites: tuple[str, ...]  # the hexes on which the player could put a depot
    own: str | None = None  # the hex of the player's depot
    rival: str | None = None  # and of a rival's
    layers: tuple[tuple[str, ...], ...] = ()  # for a link yet to be laid, the choices for each of its hexes

    def beyond(self, city: str) -> str:
        return self.cities[city == self.cities[0]]


# For each city, the fewest tolls on the way there after at most 0, 1, 2... actions spent on depots and the
# train; None while it is out of reach.
Reach = dict[str, list[int | None]]


class Network:
    def __init__(self, round: RoundProblem, building: bool, ability: str | None) -> None:
        position, player = round.position, round.player
        self._round = round
        self.toll = 0 if ability == "thaddeus" else position.edition.money.toll
        building = building and len(player.depots) < DEPOTS
        taken = {at for anyone in position.players for at in anyone.depots}
        self.lines: list[Line] = []
        for link in (*position.map.links, *position.tracks):
            own = next((at for at in link.hexes if at in player.depots), None)
            rival = next((at for at in link.hexes if at in taken and at != own), None)
            sites = tuple(at for at in link.hexes if at not in taken) if building and not own else ()
            if own or rival or sites:
                self.lines.append(Line(link.cities, sites, own, rival))
        if building and ability == "eva":
            self.lines += self._possible_tracks()
        self.from_city: dict[str, list[Line]] = {city: [] for city in position.cities}
        self.with_site: dict[str, list[Line]] = defaultdict(list)
        for line in self.lines:
            for city in line.cities:
                self.from_city[city].append(line)
            for at in line.sites:
                self.with_site[at].append(line)
        self._reaches: dict[tuple[frozenset[str], int], Reach] = {}

    def _possible_tracks(self) -> Iterator[Line]:
        map, neighbours = self._round.position.map, self._round.board.neighbours
        links = (*map.links, *self._round.position.tracks)
        joined = {frozenset(link.cities) for link in links}
        blocked = {at for link in links for at in link.hexes}
        blocked |= {city.at for city in map.cities} | {factory.at for factory in map.factories}
        for one, other in combinations(map.cities, 2):
            length = distance(one.at, other.at) - 1
            if not 1 <= length <= self._round.player.tokens or {one.name, other.name} in joined:
                continue
            layers = [{one.at}]
            for left in range(length, 0, -1):
                near = {at for last in layers[-1] for at in neighbours[last]} - blocked
                layers.append({at for at in near if distance(at, other.at) == left})
            for index in range(length - 1, 0, -1):
                layers[index] = {at for at in layers[index] if layers[index + 1].intersection(neighbours[at])}
            if layers[-1]:
                choices = tuple(tuple(sorted(layer)) for layer in layers[1:])
                yield Line((one.name, other.name), tuple(at for c in choices for at in c), layers=choices)

    def reach(self, lines: Iterable[Line], actions: int) -> Reach:
        """What a train from any of these links could reach, given that many actions to prepare."""
        key = frozenset(city for line in lines for city in line.cities), actions
        if key not in self._reaches:
            self._reaches[key] = self._explore(*key)
        return self._reaches[key]

    def _explore(self, starts: Collection[str], actions: int) -> Reach:
        train = self._round.player.train
        reach: Reach = {}
        best = {(city, 0): 0 for city in starts}  # tolls by city and depots built
        front = dict(best)
        for stops in range(LEVELS):
            upgrades = max(0, stops + 1 - train)
            onward: dict[tuple[str, int], int] = {}
            for (city, built), tolls in front.items():
                if built + upgrades > actions:
                    continue
                row = reach.setdefault(city, [None] * (actions + 1))
                for spent in range(built + upgrades, actions + 1):
                    known = row[spent]
                    row[spent] = tolls if known is None else min(known, tolls)
                for line in self.from_city[city]:
                    for builds, pays in self._crossings(line):
                        state = line.beyond(city), built + builds
                        if tolls + pays < best.get(state, LEVELS):
                            best[state] = onward[state] = tolls + pays
            front = onward
        return reach

    def _crossings(self, line: Line) -> Iterator[tuple[int, int]]:
        """The ways over a link, as depots to build and tolls to pay."""
        if line.own or (line.rival and not self.toll):
            yield 0, 0
            return
        if line.rival:
            yield 0, 1
        if line.sites:
            yield 1, 0

    def route(
        self, source: Line, goals: Collection[str], level: int, own: dict[Line, str]
    ) -> tuple[str, ...]:
        """The stops of the cheapest route. Being also the shortest such, it repeats no link or city."""
        front: dict[str, tuple[int, tuple[str, ...]]] = dict.fromkeys(source.cities, (0, ()))
        found = []
        for _ in range(level):
            found += [way for city, way in front.items() if city in goals]
            onward: dict[str, tuple[int, tuple[str, ...]]] = {}
            for city, (tolls, via) in front.items():
                for line in self.from_city[city]:
                    if stop := own.get(line, line.rival):
                        way = tolls + (line not in own), (*via, stop)
                        onward[line.beyond(city)] = min(way, onward.get(line.beyond(city), way))
            front = onward
        return min(found, key=lambda way: (way[0], len(way[1])))[1]
