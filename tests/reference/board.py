"""Hexes, flights and links: all that follows from a map alone."""

from itertools import combinations
from typing import NamedTuple

# Axial offsets, each 60 degrees from the one before.
HEADINGS = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)]


class Link(NamedTuple):
    cities: tuple
    hexes: tuple

    @classmethod
    def read(cls, link):
        return cls(tuple(link["cities"]), tuple(link["hexes"]))

    def write(self):
        return {"cities": list(self.cities), "hexes": list(self.hexes)}

    def far_end(self, city):
        return self.cities[1] if city == self.cities[0] else self.cities[0]


def axial(name):
    letters = name.rstrip("0123456789")
    row = 0
    for letter in letters:
        row = row * 26 + ord(letter) - ord("A") + 1
    row -= 1
    return int(name[len(letters) :]) - row // 2, row


def distance(a, b):
    (qa, ra), (qb, rb) = axial(a), axial(b)
    return max(abs(qa - qb), abs(ra - rb), abs(qa + ra - qb - rb))


class Board:
    def __init__(self, written):
        self.written = written
        self.cities = written["cities"]
        self.factories = written.get("factories", {})
        self.links = [Link.read(link) for link in written.get("links", [])]
        self.city_hexes = {city["at"] for city in self.cities.values()}
        self.hexes = [
            f"{row}{column}"
            for row, (first, last) in written["rows"].items()
            for column in range(first, last + 1)
            if f"{row}{column}" not in written.get("holes", [])
        ]
        names = {axial(name): name for name in self.hexes}
        # The neighbour in each heading, or None off the board.
        self.around = {
            name: [names.get((q + dq, r + dr)) for dq, dr in HEADINGS] for (q, r), name in names.items()
        }
        self._landings = {}
        self._networks = {}

    def neighbours(self, at):
        return [name for name in self.around[at] if name]

    def landings(self, start, speed, bend):
        """Where a flight of exactly `speed` hexes may end, turning at most `bend` x 60 degrees a step."""
        if (start, speed, bend) not in self._landings:
            airborne = {(start, heading) for heading in range(6)}
            for _ in range(speed):
                airborne = {
                    (self.around[at][(heading + turn) % 6], (heading + turn) % 6)
                    for at, heading in airborne
                    for turn in range(-bend, bend + 1)
                    if self.around[at][(heading + turn) % 6]
                }
            self._landings[start, speed, bend] = {at for at, _ in airborne} - self.city_hexes
        return self._landings[start, speed, bend]

    def can_follow(self, start, path, bend):
        at, last = start, None
        for name in path:
            if name not in self.around[at]:
                return False
            heading = self.around[at].index(name)
            if last is not None and min((heading - last) % 6, (last - heading) % 6) > bend:
                return False
            at, last = name, heading
        return True

    def network(self, tracks):
        if tracks not in self._networks:
            self._networks[tracks] = Network(self, [*self.links, *tracks])
        return self._networks[tracks]


class Network:
    """The map's links together with those that Eva has laid."""

    def __init__(self, board, links):
        self.board = board
        self.links = links
        self.link_at = {name: link for link in links for name in link.hexes}
        self.links_from = {city: [link for link in links if city in link.cities] for city in board.cities}
        self._new_links = {}

    def new_links(self, longest):
        """Every link of up to `longest` hexes that could still be laid."""
        if longest not in self._new_links:
            found = []
            for a, b in combinations(self.board.cities, 2):
                start, end = self.board.cities[a]["at"], self.board.cities[b]["at"]
                joined = any(b in link.cities for link in self.links_from[a])
                if not joined and 1 <= distance(start, end) - 1 <= longest:
                    found += [Link((a, b), hexes) for hexes in self._open_paths(start, end)]
            self._new_links[longest] = found
        return self._new_links[longest]

    def _open_paths(self, at, end):
        left = distance(at, end)
        if left == 1:
            return [()]
        return [
            (name, *rest)
            for name in self.board.neighbours(at)
            if self._is_open(name) and distance(name, end) == left - 1
            for rest in self._open_paths(name, end)
        ]

    def _is_open(self, name):
        return not (name in self.board.city_hexes or name in self.board.factories or name in self.link_at)
