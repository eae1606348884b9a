"""The slots of a round: every flight, transfer, theft and action that could still happen, in order."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from kingsolve.best_round.cpsat.builder import Builder, Lit, Sum, no, total
from kingsolve.best_round.cpsat.cards import Cards, Kind, Limit
from kingsolve.best_round.what_if import WhatIf
from kingsolve.game.names import LEVELS, SPECIAL, STAGES, TEAM_OF, TURNS
from kingsolve.game.round_problem import RoundProblem


@dataclass(frozen=True)
class Level:
    """The airship's or the train's level at one moment."""

    start: int
    reached: dict[int, Lit] = field(default_factory=dict)  # the higher levels that it may be at

    @property
    def most(self) -> int:
        return self.start + len(self.reached)

    def at_least(self, level: int) -> Lit:
        return True if level <= self.start else self.reached.get(level, False)

    def look_up(self, by_level: Sequence[int]) -> Limit:
        rises = ((by_level[level - 1] - by_level[level - 2]) * lit for level, lit in self.reached.items())
        span = by_level[self.start - 1 : self.most]
        return Limit(span[0] + total(rises), min(span), max(span))


@dataclass(eq=False)
class Move:
    """The airship flies by one of ``cards``, or adjusts, or stays where it is."""

    turn: int
    do: str  # the step that a card makes here: fly or refly
    cards: dict[Kind, Lit]
    adjusts: Lit
    moves: Lit


@dataclass(eq=False)
class Transfer:
    turn: int
    allowed: Lit
    hold: Limit


@dataclass(eq=False)
class Theft:
    turn: int
    allowed: Lit
    hold: Limit


@dataclass(eq=False)
class Action:
    turn: int
    choices: dict[str, Lit]  # by the step's name, with airship and train for the upgrades
    hold: Limit
    train: Level
    earlier: tuple["Action", ...]
    upgrades: dict[str, dict[int, Lit]]  # for airship and train, whether it buys each level
    price: Sum  # of an upgrade
    tokens: Sum  # that the slot itself costs

    def does(self, choice: str) -> Lit:
        return self.choices.get(choice, False)


Slot = Move | Transfer | Theft | Action


class Timeline:
    def __init__(self, build: Builder, round: RoundProblem, what_if: WhatIf, ability: str | None) -> None:
        self._build, self._round, self._what_if, self._ability = build, round, what_if, ability
        player = round.player
        self._team = TEAM_OF.get(player.character or "")
        ship = round.position.edition.ship(self._team)
        assert ship is not None
        self._ship = ship
        self.cards = Cards(build, round, what_if)
        self.airship, self.train = Level(player.airship), Level(player.train)
        self.slots: list[Slot] = []
        self.actions: list[Action] = []
        for turn in range(round.turn, TURNS):
            self._add_turn(turn, round.stage if turn == round.turn else None)
        self.cards.finish()

    @property
    def _hold(self) -> Limit:
        return self.airship.look_up(self._ship.hold)

    def _add_turn(self, turn: int, stage: str | None) -> None:
        def ahead(part: str) -> bool:
            return stage is None or STAGES.index(stage) <= STAGES.index(part)

        played, flown = True, self.cards.laid[turn]
        if stage is None:
            played, flown = self.cards.begin_turn(turn, self.airship.look_up(self._ship.diamonds))
        specials = {kind: lit for kind, lit in flown.items() if kind[0].id == SPECIAL}
        special = next(iter(specials.values()), False)

        if ahead("takeoff") and self._ability == "clint":
            self._add_transfer(turn, played)
        if ahead("flight"):
            self.slots.append(Move(turn, "fly", flown, False, played))
        if self._team == "rose-throne" and special is not False:
            if ahead("layover"):
                self._add_transfer(turn, special)
            if ahead("second_flight"):
                self.slots.append(Move(turn, "fly", specials, False, special))
        if self._team == "godfather" and special is not False and ahead("theft"):
            self.slots.append(Theft(turn, special, self._hold))
        if ahead("transfer"):
            self._add_transfer(turn, played)
        shipped: Lit = True
        if ahead("action"):
            shipped = self._add_action(turn, played).does("ship")
        if stage in ("second_transfer", "last_transfer"):
            self._add_transfer(turn, True)
        if ahead("second_action"):
            self._add_second_action(turn, played, special, shipped)

    def _add_second_action(self, turn: int, played: Lit, special: Lit, shipped: Lit) -> None:
        player = self._round.player
        if self._team == "imperial" and special is not False:
            self._add_action(turn, special)
        elif self._team == "sphinx" and special is not False:
            taken = self._build.flag()
            self._build.needs(taken, special)
            self._build.needs(taken, shipped)
            self._add_action(turn, taken)
        elif self._ability == "isaac" and player.tokens:
            taken = self._build.flag()
            self._build.needs(taken, played)
            self._add_action(turn, taken, tokens=taken)

    def _add_transfer(self, turn: int, allowed: Lit) -> None:
        self.slots.append(Transfer(turn, allowed, self._hold))

    def _add_action(self, turn: int, taken: Lit, tokens: Sum = 0) -> Action:
        """An action, with the move and the transfer that may come of it."""
        build, player, edition = self._build, self._round.player, self._round.position.edition
        names = ["funds", "ship", "adjust"]
        if not self._what_if.no_building:
            names += ["build", "track"] if self._ability == "eva" and player.tokens else ["build"]
        if self._ability == "aurelia" and player.tokens:
            names.append("transform")
        if self._ability == "eli":
            names.append("refly")
        choices = {name: build.flag() for name in names}
        hold, train, diamonds = self._hold, self.train, self.airship.look_up(self._ship.diamonds)
        upgrades = {}
        upgrades["airship"], self.airship = self._upgrade(self.airship)
        upgrades["train"], self.train = self._upgrade(self.train)
        choices |= {what: build.one_of(steps.values()) for what, steps in upgrades.items()}
        build.split(taken, choices.values())
        prices = {"airship": edition.airship_prices, "train": edition.train_prices}
        price = total(
            prices[what][level - 2] * lit for what in prices for level, lit in upgrades[what].items()
        )
        action = Action(turn, choices, hold, train, tuple(self.actions), upgrades, price, tokens)
        self.actions.append(action)

        cards = self.cards.extra_flight(choices["refly"], diamonds) if "refly" in choices else {}
        moves = build.one_of((choices["adjust"], action.does("refly")))
        self.slots += [
            action,
            Move(turn, "refly", cards, choices["adjust"], moves),
            Transfer(turn, moves, hold),
        ]
        return action

    def _upgrade(self, before: Level) -> tuple[dict[int, Lit], Level]:
        """Whether this action buys each level, and the level afterwards."""
        build = self._build
        steps = {level: build.flag() for level in range(before.start + 1, min(before.most + 1, LEVELS) + 1)}
        for level, step in steps.items():
            build.needs(step, before.at_least(level - 1))
            build.needs(step, no(before.at_least(level)))
        after = {level: build.one_of((before.at_least(level), step)) for level, step in steps.items()}
        return steps, Level(before.start, after)
