"""The model's rail network: links, tolls, shortest paths, and the depots and links that the player builds."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations, pairwise

from kingsolve.best_round.cpsat.builder import Builder, Expr, Lit, neg, total
from kingsolve.best_round.cpsat.timeline import Action
from kingsolve.game.map import distance
from kingsolve.game.names import DEPOTS, LEVELS
from kingsolve.game.round_problem import RoundProblem
from kingsolve.game.state import kernel_of, state_at

# For each city, the fewest tolls on the way there after at most 0, 1, 2... actions spent on depots and train
# upgrades; None while the city is out of reach.
Reach = dict[str, list[int | None]]


@dataclass(frozen=True, eq=False)
class RailLink:
    """An existing rail link, or one that Eva could lay."""

    cities: tuple[str, str]
    sites: tuple[str, ...]  # the hexes on which the player could put a depot
    own: str | None = None  # the hex of the player's depot
    rival: str | None = None  # the hex of a rival's depot
    layers: tuple[tuple[str, ...], ...] = ()  # for a link of Eva's, the candidates for each hex in order

    def other_end(self, city: str) -> str:
        return self.cities[city == self.cities[0]]


class Network:
    """The links that the player can use, with shortest paths over them. It has no variables."""

    def __init__(self, problem: RoundProblem, building: bool, ability: str | None) -> None:
        position, player = problem.position, problem.player
        self._problem = problem
        game, seat = problem.game, problem.seat
        if ability != player.character:  # ask the kernels what a player with no character would pay
            players = (
                *position.players[:seat],
                replace(player, character=None),
                *position.players[seat + 1 :],
            )
            game = kernel_of(state_at(replace(position, players=players)))
        self.toll = game.toll_rate(seat)  # dollars for each good at each rival's depot
        self.depot_prices = game.depot_price(seat, False), game.depot_price(seat, True)  # alone, shared
        building = building and len(player.depots) < DEPOTS
        taken = {at for anyone in position.players for at in anyone.depots}
        self.links: list[RailLink] = []
        for laid in (*position.map.links, *position.tracks):
            own = next((at for at in laid.hexes if at in player.depots), None)
            rival = next((at for at in laid.hexes if at in taken and at != own), None)
            sites = tuple(at for at in laid.hexes if at not in taken) if building and not own else ()
            if own or rival or sites:
                self.links.append(RailLink(laid.cities, sites, own, rival))
        if building and ability == "eva":
            self.links += self._possible_tracks()
        self.from_city: dict[str, list[RailLink]] = {city: [] for city in position.cities}
        self.with_site: dict[str, list[RailLink]] = defaultdict(list)
        for link in self.links:
            for city in link.cities:
                self.from_city[city].append(link)
            for at in link.sites:
                self.with_site[at].append(link)
        self._reaches: dict[tuple[frozenset[str], int], Reach] = {}

    def _possible_tracks(self) -> Iterator[RailLink]:
        map, neighbours = self._problem.position.map, self._problem.board.neighbours
        links = (*map.links, *self._problem.position.tracks)
        joined = {frozenset(link.cities) for link in links}
        blocked = {at for link in links for at in link.hexes}
        blocked |= {city.at for city in map.cities} | {factory.at for factory in map.factories}
        for one, other in combinations(map.cities, 2):
            length = distance(one.at, other.at) - 1
            if not 1 <= length <= self._problem.player.tokens or {one.name, other.name} in joined:
                continue
            layers = [{one.at}]
            for left in range(length, 0, -1):
                near = {at for last in layers[-1] for at in neighbours[last]} - blocked
                layers.append({at for at in near if distance(at, other.at) == left})
            for index in range(length - 1, 0, -1):
                layers[index] = {at for at in layers[index] if layers[index + 1].intersection(neighbours[at])}
            if layers[-1]:
                choices = tuple(tuple(sorted(layer)) for layer in layers[1:])
                yield RailLink((one.name, other.name), tuple(at for c in choices for at in c), layers=choices)

    def reach(self, links: Iterable[RailLink], actions: int) -> Reach:
        """The cities that a train from these links can reach, after that many building or upgrade actions."""
        key = frozenset(city for link in links for city in link.cities), actions
        if key not in self._reaches:
            self._reaches[key] = self._shortest_paths(*key)
        return self._reaches[key]

    def _shortest_paths(self, starts: Collection[str], actions: int) -> Reach:
        train = self._problem.player.train
        reach: Reach = {}
        best = {(city, 0): 0 for city in starts}  # tolls by city and depots built
        frontier = dict(best)
        for stops in range(LEVELS):
            upgrades = max(0, stops + 1 - train)
            onward: dict[tuple[str, int], int] = {}
            for (city, built), tolls in frontier.items():
                if built + upgrades > actions:
                    continue
                row = reach.setdefault(city, [None] * (actions + 1))
                for spent in range(built + upgrades, actions + 1):
                    known = row[spent]
                    row[spent] = tolls if known is None else min(known, tolls)
                for link in self.from_city[city]:
                    for builds, pays in self._crossings(link):
                        state = link.other_end(city), built + builds
                        if tolls + pays < best.get(state, LEVELS):
                            best[state] = onward[state] = tolls + pays
            frontier = onward
        return reach

    def _crossings(self, link: RailLink) -> Iterator[tuple[int, int]]:
        """Each way to cross a link, as (depots to build, tolls to pay)."""
        if link.own or (link.rival and not self.toll):
            yield 0, 0
            return
        if link.rival:
            yield 0, 1
        if link.sites:
            yield 1, 0

    def route(
        self, source: RailLink, goals: Collection[str], level: int, own: dict[RailLink, str]
    ) -> tuple[str, ...]:
        """The stops of the route with the fewest tolls, then the fewest stops. It repeats no link or city."""
        frontier: dict[str, tuple[int, tuple[str, ...]]] = dict.fromkeys(source.cities, (0, ()))
        found = []
        for _ in range(level):
            found += [way for city, way in frontier.items() if city in goals]
            onward: dict[str, tuple[int, tuple[str, ...]]] = {}
            for city, (tolls, via) in frontier.items():
                for link in self.from_city[city]:
                    if stop := own.get(link, link.rival):
                        way = tolls + (link not in own), (*via, stop)
                        onward[link.other_end(city)] = min(way, onward.get(link.other_end(city), way))
            frontier = onward
        return min(found, key=lambda way: (way[0], len(way[1])))[1]


@dataclass(eq=False)
class Depot:
    exists: Lit
    on: dict[RailLink, Lit]
    sites: dict[str, Lit]
    stocked_on: dict[RailLink, None]  # the links on which it could hold goods by now, as an ordered set
    new: bool = False
    shared: Lit = False  # whether a new depot shares its link with a rival's


class Depots:
    """The player's depots: the existing ones, and an optional new one for each action.

    A new depot always has a price. It is assigned a link only if a route needs it, and a hex only if the
    airship transfers there.
    """

    def __init__(self, build: Builder, problem: RoundProblem, network: Network, stops_at_new: bool) -> None:
        self._build, self._problem, self.network = build, problem, network
        self._stops_at_new = stops_at_new
        self.all = [
            Depot(True, {link: True}, {link.own: True}, {link: None}) for link in network.links if link.own
        ]
        self.built: dict[Action, Depot] = {}
        self.tracks: dict[RailLink, dict[str, Lit]] = {}  # the hexes of each link that Eva lays
        self._owned: dict[RailLink, Lit] = {link: True for link in network.links if link.own}
        self._buildable = [link for link in network.links if link.sites]

    def owns(self, link: RailLink) -> Lit:
        """Whether the player has a depot on the link by now."""
        return self._owned.get(link, False)

    def can_stop_on(self, link: RailLink) -> Lit:
        """Whether a shipment can stop at a depot of the player's on the link."""
        return self.owns(link) if self._stops_at_new or link.own or link.layers else False

    def add(self, action: Action) -> tuple[Expr, Expr]:
        """Let the action build a depot or lay a link. Return the dollars and the tokens that it spends."""
        build, money = self._build, self._problem.position.edition.money
        if not self._buildable:
            build.clause([neg(action.does("build"))])
            build.clause([neg(action.does("track"))])
            return 0, 0
        on = {link: build.new_bool() for link in self._buildable}
        alone, shared = build.new_bool(), build.new_bool()
        build.exactly_one_if(action.does("build"), (alone, shared))
        for price, beside in ((alone, False), (shared, True)):
            links = [lit for link, lit in on.items() if not link.layers and bool(link.rival) == beside]
            build.at_most_one((neg(price), *links))
        build.exactly_one_if(action.does("track"), (lit for link, lit in on.items() if link.layers))
        for link, lit in on.items():
            self._owned[link] = build.one_of((self.owns(link), lit))
        exists = build.one_of((action.does("build"), action.does("track")))
        self.built[action] = Depot(exists, on, {}, {}, new=True, shared=shared)
        self.all.append(self.built[action])

        hexes = total(len(link.layers) * lit for link, lit in on.items() if link.layers)
        prices = self.network.depot_prices
        return prices[0] * alone + prices[1] * shared + money.track_hex * hexes, hexes

    def could_be_at(self, depot: Depot, at: str) -> bool:
        return at in (self.network.with_site if depot.new else depot.sites)

    def site(self, depot: Depot, at: str) -> Lit:
        """Whether the depot is on this hex. Requires ``could_be_at(depot, at)``."""
        if at not in depot.sites:
            depot.sites[at] = self._build.new_bool()
            links = self.network.with_site[at]
            self._build.implies(depot.sites[at], *(depot.on[link] for link in links))
        return depot.sites[at]

    def finish(self) -> None:
        build, new = self._build, list(self.built.values())
        build.add(total(depot.exists for depot in self.all) <= DEPOTS)
        # A depot with no link assigned still needs a free link in the price class that it paid for.
        shared = total(depot.shared for depot in new)
        links = [link for link in self._buildable if not link.layers]
        build.add(shared <= sum(bool(link.rival) for link in links))
        alone = total(action.does("build") for action in self.built) - shared
        build.add(alone <= sum(not link.rival for link in links))
        if new:
            self._lay_tracks()
        for depot in new:
            build.at_most_one(depot.sites.values())
            for at, site in depot.sites.items():
                for link in self.network.with_site[at]:
                    if link.layers:
                        build.clause((neg(site), neg(depot.on[link]), self.tracks[link][at]))

    def _lay_tracks(self) -> None:
        build, neighbours = self._build, self._problem.board.neighbours
        users = defaultdict(list)
        for link in self._buildable:
            if not link.layers:
                continue
            laid = self.tracks[link] = {}
            for layer in link.layers:
                if len(layer) == 1:
                    laid[layer[0]] = self.owns(link)
                else:
                    laid |= {at: build.new_bool() for at in layer}
                    build.exactly_one_if(self.owns(link), (laid[at] for at in layer))
            for layer, following in pairwise(link.layers):
                for at in layer:
                    build.implies(laid[at], *(laid[to] for to in following if to in neighbours[at]))
            for at, lit in laid.items():
                users[at].append(lit)
        for lits in users.values():
            build.at_most_one(lits)
