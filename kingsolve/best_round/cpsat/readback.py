"""A solution read back as turns, with everything that the model left open filled in."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from kingsolve.best_round.cpsat.builder import Lit, Number
from kingsolve.best_round.cpsat.cards import Kind
from kingsolve.best_round.cpsat.depots import Depot
from kingsolve.best_round.cpsat.goods import Lot
from kingsolve.best_round.cpsat.model import RoundModel
from kingsolve.best_round.cpsat.rail import Line
from kingsolve.best_round.cpsat.timeline import Action, Move, Theft, Transfer
from kingsolve.game.names import HOLD
from kingsolve.game.plan import Turn
from kingsolve.game.step import Step

_Key = TypeVar("_Key")


def read_turns(model: RoundModel, solution: Sequence[int]) -> tuple[Turn, ...]:
    """``solution`` holds each variable's value, by its index."""
    return _Reader(model, solution).turns()


class _Reader:
    def __init__(self, model: RoundModel, solution: Sequence[int]) -> None:
        self._model, self._solution = model, solution
        self._at = model.flights.start
        self._train = model.round.player.train
        self._used: set[str] = set()
        self._cards = [self._draw(self._the(laid)) for laid in model.timeline.cards.laid]
        self._lines = self._place_depots()
        self._hexes = {depot: self._site(depot, line) for depot, line in self._lines.items()}
        self._own = {line: self._hexes[depot] for depot, line in self._lines.items() if not depot.new}

    def _value(self, number: Number) -> int:
        if isinstance(number, int):
            return number
        index: int = number.index
        return self._solution[index] if index >= 0 else 1 - self._solution[~index]

    def _chosen(self, choices: Mapping[_Key, Lit]) -> _Key | None:
        return next((key for key, lit in choices.items() if self._value(lit)), None)

    def _the(self, choices: Mapping[_Key, Lit]) -> _Key:
        (key,) = (key for key, lit in choices.items() if self._value(lit))
        return key

    def _lot(self, lots: Iterable[Lot]) -> Lot | None:
        return next((lot for lot in lots if self._value(lot.chosen)), None)

    def _draw(self, kind: Kind) -> str:
        card = next(card.id for card in kind if card.id not in self._used)
        self._used.add(card)
        return card

    def _place_depots(self) -> dict[Depot, Line]:
        standing = [depot for depot in self._model.depots.all if self._value(depot.stands)]
        lines = {depot: line for depot in standing if (line := self._chosen(depot.on))}
        for depot in standing:
            if depot not in lines:
                shared = self._value(depot.shared)
                free = (line for line in depot.on if not line.layers and line not in lines.values())
                lines[depot] = next(line for line in free if bool(line.rival) == shared)
        return lines

    def _track(self, line: Line) -> tuple[str, ...]:
        return tuple(at for at, lit in self._model.depots.tracks[line].items() if self._value(lit))

    def _site(self, depot: Depot, line: Line) -> str:
        return self._chosen(depot.sites) or (self._track(line) if line.layers else line.sites)[0]

    def turns(self) -> tuple[Turn, ...]:
        steps: list[list[Step]] = [[] for _ in self._cards]
        for slot in self._model.timeline.slots:
            if isinstance(slot, Move):
                steps[slot.turn] += self._move(slot)
            elif isinstance(slot, Transfer):
                steps[slot.turn] += self._transfer(slot)
            elif isinstance(slot, Theft):
                if good := self._chosen(self._model.thefts[slot]):
                    steps[slot.turn].append(self._model.loot[self._at][good])
            else:
                steps[slot.turn] += self._action(slot)
        return tuple(Turn(card, tuple(played)) for card, played in zip(self._cards, steps, strict=True))

    def _move(self, move: Move) -> Iterator[Step]:
        if not self._value(move.moves):
            return
        round, claims = self._model.round, self._model.flights.at[move]
        if self._value(move.adjusts):
            self._at = self._the(claims)
            yield Step("adjust", to=self._at)
            return
        extra = self._draw(self._the(move.cards)) if move.do == "refly" else None
        anywhere = round.board.flights(round.player.character, extra or self._cards[move.turn], self._at)[0]
        self._at = self._chosen(claims) or anywhere
        yield Step(move.do, card=extra, to=self._at)

    def _transfer(self, slot: Transfer) -> Iterator[Step]:
        handling = self._model.goods.handlings.get(slot)
        if handling is None:
            return
        if lot := self._lot(handling.loads):
            dropped = tuple(
                (good, n) for good, count in handling.jettison.items() if (n := self._value(count))
            )
            yield Step("load", good=lot.good, count=self._value(lot.count), jettison=dropped or None)
        elif lot := self._lot(handling.unloads):
            yield Step("unload", good=lot.good, count=self._value(lot.count))

    def _action(self, action: Action) -> Iterator[Step]:
        """An adjustment or an extra flight is read from the move that follows."""
        choice = self._chosen(action.choices)
        if choice == "funds":
            yield Step("funds")
        elif choice in ("airship", "train"):
            self._train += choice == "train"
            yield Step("upgrade", what=choice)
        elif choice in ("build", "track"):
            depot = self._model.depots.built[action]
            line, at = self._lines[depot], self._hexes[depot]
            self._own[line] = at
            if choice == "build":
                yield Step("build", at=at)
            else:
                yield Step("track", cities=line.cities, hexes=self._track(line), at=at)
        elif choice == "transform":
            change = self._model.transformations[action]
            (place, good), (_, into) = self._the(change.taken), self._the(change.made)
            yield Step("transform", at=HOLD if place is None else self._hexes[place], good=good, into=into)
        elif choice == "ship":
            yield self._shipment(action)

    def _shipment(self, action: Action) -> Step:
        shipment = self._model.shipping.shipments[action]
        out, arrival = self._lot(shipment.departures), self._lot((*shipment.sales, *shipment.arrivals))
        assert out is not None and arrival is not None and isinstance(out.place, Depot)
        goal, sold = arrival.place, isinstance(arrival.place, str)
        cities = (goal,) if isinstance(goal, str) else self._lines[goal].cities
        disguise = self._chosen(shipment.disguises.really)
        return Step(
            "ship",
            source=self._hexes[out.place],
            good=out.good,
            count=self._value(out.count),
            via=self._model.network.route(self._lines[out.place], cities, self._train, self._own),
            to=goal if isinstance(goal, str) else self._hexes[goal],
            disguise=disguise[1] if disguise else None,
            withhold=(sold and self._model.cities.withholds) or None,
            new_demand=self._chosen(shipment.picks),
        )
