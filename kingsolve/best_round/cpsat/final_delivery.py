"""Round 5's final delivery, over the network and the train as the round leaves them.

A good's *grade* at a city counts the tolls that it could still pay and gain something: the top grade at a
city that shows it, one less for each toll on the way, and 0 if it is not worth sending.
"""

from dataclasses import dataclass

from kingsolve.best_round.cpsat.builder import Builder, Lit, Number, Sum, no, total
from kingsolve.best_round.cpsat.cities import Cities
from kingsolve.best_round.cpsat.depots import Depot, Depots
from kingsolve.best_round.cpsat.rail import Network
from kingsolve.best_round.cpsat.timeline import Level
from kingsolve.game.round_problem import RoundProblem


@dataclass(frozen=True)
class Grade:
    value: Number
    least: int
    most: int


class FinalDelivery:
    def __init__(
        self,
        build: Builder,
        round: RoundProblem,
        network: Network,
        depots: Depots,
        cities: Cities,
        train: Level,
    ) -> None:
        self._build, self._network, self._depots = build, network, depots
        self._cities, self._train = cities, train
        price, toll = round.position.edition.money.final_delivery, network.toll
        gains = [price - toll * tolls for tolls in range(train.most if toll else 1)]
        self._pays = [0, *sorted(gain for gain in gains if gain > 0)]  # by grade
        self._grades: dict[tuple[str, str, int], Grade] = {}
        self.top = len(self._pays) - 1
        self._assured: dict[tuple[Depot | str, str], int] = {}
        self._reached: dict[tuple[Depot | str, str, int], Lit] = {}

    def assured(self, depot: Depot | str, good: str) -> int:
        """The grade that a pile has whatever the plan, once its income has been asked for."""
        return self._assured.get((depot, good), 0)

    def reaches(self, depot: Depot | str, good: str, grade: int) -> Lit:
        """Whether it is delivered at this grade or better."""
        return grade <= self.assured(depot, good) or self._reached.get((depot, good, grade), False)

    def income(self, depot: Depot, good: str, count: Number, most: int) -> Sum:
        """What ``count`` goods in this depot fetch."""
        build = self._build
        ends = {city: self._grade(good, city, 0) for line in depot.stocked_on for city in line.cities}
        least = min((max(ends[c].least for c in line.cities) for line in depot.stocked_on), default=0)
        best = max((grade.most for grade in ends.values()), default=0)
        self._assured[depot, good] = least
        income = [self._pays[least] * count]
        if best == least:
            return income[0]
        ways = []
        for city, grade in ends.items():
            if grade.most > least:
                lines = (line for line in self._network.from_city[city] if line in depot.stocked_on)
                ways.append((grade, build.flag()))
                build.needs(ways[-1][1], *(depot.on[line] for line in lines))
        build.at_most_one(chosen for _, chosen in ways)
        fewer = count
        for level in range(least + 1, best + 1):
            sent = build.number(0, most)
            reached = self._reached[depot, good, level] = build.flag()
            build.add(sent <= fewer)
            build.add(sent == count, reached)
            build.add(sent == 0, no(reached))
            build.add(count >= 1, reached)
            build.needs(reached, *(chosen for grade, chosen in ways if grade.most >= level))
            for grade, chosen in ways:
                if grade.least < level <= grade.most:
                    build.add(grade.value >= level, reached, chosen)
            income.append((self._pays[level] - self._pays[level - 1]) * sent)
            fewer = sent
        return total(income)

    def _grade(self, good: str, city: str, stops: int) -> Grade:
        """At most the grade of a good that has come to this city after that many stops."""
        key = good, city, stops
        if key not in self._grades:
            self._grades[key] = self._work_out(good, city, stops)
        return self._grades[key]

    def _work_out(self, good: str, city: str, stops: int) -> Grade:
        build, top = self._build, self.top
        shows, may_stop = self._cities.shows(city, good), self._train.at_least(stops + 2)
        if shows is True:
            return Grade(top, top, top)
        options: list[tuple[list[Lit], Sum, int]] = []  # conditions, grade, the most that it can be
        least = 0
        if shows is not False:
            options.append(([shows], top, top))
        for line in self._network.from_city[city] if may_stop is not False else ():
            owned = self._depots.owns(line)
            if owned is False and not line.rival:
                continue
            onward = self._grade(good, line.beyond(city), stops + 1)
            passable = True if line.rival else owned
            toll = no(owned) if line.rival and self._network.toll else False
            if passable is True and may_stop is True:
                least = max(least, onward.least - (toll is not False))
            options.append(([may_stop, passable], onward.value - toll, onward.most - (toll is True)))
        options = [option for option in options if option[2] > least]
        most = max((option[2] for option in options), default=least)
        grade = build.number(least, most)
        taken = [build.flag() for _ in options]
        for chosen, (conditions, value, _) in zip(taken, options, strict=True):
            for condition in conditions:
                build.needs(chosen, condition)
            build.add(grade <= value, chosen)
        build.add(grade <= least, *map(no, taken))
        return Grade(grade, least, most)
