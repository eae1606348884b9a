"""A shipment's route, as one unit of flow between two cities.

The flow may loop or cross the source's own link. Such a walk holds a legal route with no more stops and
no more tolls, which is the one that is read back.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from kingsolve.best_round.cpsat.builder import Builder, Lit, no, total
from kingsolve.best_round.cpsat.depots import Depot, Depots
from kingsolve.best_round.cpsat.rail import Network, Reach
from kingsolve.best_round.cpsat.timeline import Action
from kingsolve.game.names import LEVELS


@dataclass(frozen=True)
class Source:
    chosen: Lit
    reach: Reach


class Route:
    def __init__(
        self, build: Builder, network: Network, depots: Depots, action: Action, sources: dict[Depot, Source]
    ) -> None:
        self._build, self._network, self._action = build, network, action
        reached = [city for city in network.from_city if any(city in s.reach for s in sources.values())]
        homes = {city for depot in sources for line in depot.stocked_on for city in line.cities}
        starts = {city: build.flag() for city in reached if city in homes}
        self.ends = {city: build.flag() for city in reached}
        build.split(action.does("ship"), starts.values())
        build.split(action.does("ship"), self.ends.values())
        for depot, source in sources.items():
            self.touch(depot, source.chosen, starts, stocked=True)
        self.crossed: list[Lit] = []  # whether it stops on each link that it could
        self.tolls = self._add_flow(depots, starts)  # whether there are at least 1, 2...
        self._add_shortest_paths(sources)

    def touch(self, depot: Depot, chosen: Lit, cities: dict[str, Lit], stocked: bool = False) -> None:
        """If chosen, the depot's link has an end at the one of these cities that holds."""
        links = defaultdict(list)
        for line in depot.stocked_on if stocked else depot.on:
            for city in line.cities:
                if city in cities:
                    links[city].append(depot.on[line])
        self._build.needs(chosen, depot.stands)
        self._build.needs(chosen, *(cities[city] for city in links))
        for city, lits in links.items():
            self._build.clause((no(chosen), no(cities[city]), *lits))

    def _add_flow(self, depots: Depots, starts: dict[str, Lit]) -> list[Lit]:
        build, train, ships = self._build, self._action.train, self._action.does("ship")
        arrive = {city: [starts.get(city, False)] for city in self.ends}
        leave = {city: [end] for city, end in self.ends.items()}
        paid = []
        for line in self._network.lines if train.most > 1 else ():
            one, other = line.cities
            owned = depots.serves(line)
            if one not in self.ends or other not in self.ends or (owned is False and not line.rival):
                continue
            there, back = build.flag(), build.flag()
            leave[one].append(there)
            arrive[other].append(there)
            leave[other].append(back)
            arrive[one].append(back)
            crosses = build.one_of((there, back))
            self.crossed.append(crosses)
            build.needs(crosses, ships)
            if not line.rival:
                build.needs(crosses, owned)
            elif self._network.toll and owned is not True:
                paid.append(build.both(crosses, no(owned)))
        for city in self.ends:
            build.split(build.one_of(arrive[city]), leave[city])
        build.add(total(self.crossed) + 1 <= train.look_up(range(1, LEVELS + 1)).value)
        tolls = [build.flag() for _ in range(min(len(paid), train.most - 1))]
        build.add(total(paid) == total(tolls))
        for fewer, more in pairwise(tolls):
            build.needs(more, fewer)
        return tolls

    def _add_shortest_paths(self, sources: dict[Depot, Source]) -> None:
        """Redundant: what the flow would find out by search, the network's shortest paths say at once."""
        build, earlier = self._build, self._action.earlier
        prepared = [build.flag() for _ in earlier]  # at least 1, 2... actions went on depots and the train
        build.add(
            total(prepared) == total(a.does(what) for a in earlier for what in ("build", "track", "train"))
        )
        for fewer, more in pairwise(prepared):
            build.needs(more, fewer)
        for depot, source in sources.items():
            build.needs(source.chosen, *(end for city, end in self.ends.items() if city in source.reach))
            helped = [*prepared[depot.new :], False]  # a new depot's own building opens no way
            for city, end in self.ends.items():
                row = source.reach.get(city, ())
                for spent, tolls in enumerate(row):
                    if tolls != 0 and (spent + 1 == len(row) or row[spent + 1] != tolls):
                        pays = tolls is not None and tolls <= len(self.tolls) and self.tolls[tolls - 1]
                        build.clause((no(source.chosen), no(end), helped[spent], pays))
