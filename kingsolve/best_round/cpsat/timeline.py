"""The model's time axis: the cards, the slots of the round, and where the airship is in each slot."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from kingsolve.best_round.cpsat.builder import Bounded, Builder, Expr, Lit, neg, total
from kingsolve.best_round.shortlist import Shortlist
from kingsolve.best_round.what_if import WhatIf
from kingsolve.game.edition import Card, card_class
from kingsolve.game.names import LEVELS, SPECIAL, STAGES, TEAM_OF, TURNS
from kingsolve.game.round_problem import RoundProblem

CardKind = tuple[Card, ...]  # interchangeable cards: same speed and diamonds, not laid or named

# One option for a move: the literal that selects it, and the destinations from each hex.
MoveOption = tuple[Lit, dict[str, Collection[str]]]
SlotHexes = Mapping[type, Collection[str]]  # for each class of slot, the hexes where it can do something


class Cards:
    """The card of each turn, Eli's extra cards, and the running sum of diamonds."""

    def __init__(self, build: Builder, problem: RoundProblem, what_if: WhatIf) -> None:
        self._build = build
        player = problem.player
        named = {*player.cards, *what_if.fix_cards.values(), *what_if.require_cards}
        groups = defaultdict(list)
        for card in problem.board.hand(player.team):
            if card.id in player.cards or card.id not in (*player.extra_cards, *what_if.forbid_cards):
                groups[card_class(card), card.id if card.id in named else None].append(card)
        kinds = [tuple(cards) for cards in groups.values()]
        self._free = [kind for kind in kinds if kind[0].id not in player.cards]
        self.laid: list[dict[CardKind, Lit]] = [
            {kind: True for kind in kinds if kind[0].id == card} for card in player.cards
        ]
        for _ in range(len(player.cards), TURNS):
            self.laid.append({kind: build.new_bool() for kind in self._free})
            build.exactly_one_if(True, self.laid[-1].values())
        self._extra: list[dict[CardKind, Lit]] = []
        self.diamonds: Expr = player.diamonds
        self._most_diamonds = player.diamonds

    def is_laid(self, card: str, turn: int) -> Lit:
        """Whether the turn's card is this card, or one interchangeable with it."""
        return next((lit for kind, lit in self.laid[turn].items() if any(c.id == card for c in kind)), False)

    def begin_turn(self, turn: int, limit: Bounded) -> tuple[Lit, dict[CardKind, Lit]]:
        """Whether the turn is played rather than forfeited, and for each card whether it is flown."""
        build, laid = self._build, self.laid[turn]
        risky = [kind for kind in laid if self._most_diamonds + kind[0].diamonds > limit.least]
        played: Lit = True
        flown = dict(laid)
        if risky:
            played = build.new_bool()
            wanted = self.diamonds + total(kind[0].diamonds * lit for kind, lit in laid.items())
            build.add(wanted <= limit.value, played)
            build.add(wanted >= limit.value + 1, neg(played))
            build.implies(neg(played), *(laid[kind] for kind in risky))
            flown |= {kind: build.both(laid[kind], played) for kind in risky}
        self._add_diamonds(flown, limit)
        return played, flown

    def extra_flight(self, taken: Lit, limit: Bounded) -> dict[CardKind, Lit]:
        """For each card, whether Eli uses it for an extra flight."""
        flown = {kind: self._build.new_bool() for kind in self._free}
        self._build.exactly_one_if(taken, flown.values())
        self._add_diamonds(flown, limit)
        self._build.add(self.diamonds <= limit.value, taken)
        self._extra.append(flown)
        return flown

    def _add_diamonds(self, flown: dict[CardKind, Lit], limit: Bounded) -> None:
        added = max((kind[0].diamonds for kind in flown), default=0)
        self._most_diamonds = min(self._most_diamonds + added, max(self._most_diamonds, limit.most))
        diamonds = self.diamonds + total(kind[0].diamonds * lit for kind, lit in flown.items())
        self.diamonds = self._build.define(diamonds, 0, self._most_diamonds)

    def finish(self) -> None:
        """Forbid using a card twice."""
        for kind in self._free:
            uses = (choice.get(kind, False) for choice in (*self.laid, *self._extra))
            self._build.add(total(uses) <= len(kind))


@dataclass(frozen=True)
class Level:
    """The airship's or the train's level at one moment."""

    start: int
    reached: dict[int, Lit] = field(default_factory=dict)  # for each higher level, whether it is reached

    @property
    def most(self) -> int:
        return self.start + len(self.reached)

    def at_least(self, level: int) -> Lit:
        return True if level <= self.start else self.reached.get(level, False)

    def look_up(self, by_level: Sequence[int]) -> Bounded:
        rises = ((by_level[level - 1] - by_level[level - 2]) * lit for level, lit in self.reached.items())
        span = by_level[self.start - 1 : self.most]
        return Bounded(span[0] + total(rises), min(span), max(span))


@dataclass(eq=False)
class Move:
    """A slot in which the airship flies by one of ``cards``, adjusts its route, or stays in place."""

    turn: int
    do: str  # the kind of step if a card is flown: "fly" or "refly"
    cards: dict[CardKind, Lit]
    adjusts: Lit
    moves: Lit


@dataclass(eq=False)
class Transfer:
    turn: int
    allowed: Lit
    hold: Bounded


@dataclass(eq=False)
class Theft:
    turn: int
    allowed: Lit
    hold: Bounded


@dataclass(eq=False)
class Action:
    turn: int
    choices: dict[str, Lit]  # by the step's name, with airship and train for the upgrades
    hold: Bounded
    train: Level
    earlier: tuple["Action", ...]
    upgrades: dict[str, dict[int, Lit]]  # for airship and train, whether it buys each level
    price: Expr  # dollars paid for an upgrade
    tokens: Expr  # ISAAC's token, if this is his second action

    def does(self, choice: str) -> Lit:
        return self.choices.get(choice, False)


Slot = Move | Transfer | Theft | Action


class Timeline:
    """Every flight, transfer, theft and action that could still happen this round, in order."""

    def __init__(self, build: Builder, problem: RoundProblem, what_if: WhatIf, ability: str | None) -> None:
        self._build, self.problem, self.what_if, self.ability = build, problem, what_if, ability
        player = problem.player
        self._team = TEAM_OF.get(player.character or "")
        ship = problem.position.edition.ship(self._team)
        assert ship is not None
        self._ship = ship
        self.cards = Cards(build, problem, what_if)
        self.airship, self.train = Level(player.airship), Level(player.train)
        self.slots: list[Slot] = []
        self.actions: list[Action] = []
        for turn in range(problem.turn, TURNS):
            self._add_turn(turn, problem.stage if turn == problem.turn else None)
        self.cards.finish()

    @property
    def _hold(self) -> Bounded:
        return self.airship.look_up(self._ship.hold)

    def _add_turn(self, turn: int, stage: str | None) -> None:
        def ahead(part: str) -> bool:
            return stage is None or STAGES.index(stage) <= STAGES.index(part)

        played, flown = True, self.cards.laid[turn]
        if stage is None:
            played, flown = self.cards.begin_turn(turn, self.airship.look_up(self._ship.diamonds))
        specials = {kind: lit for kind, lit in flown.items() if kind[0].id == SPECIAL}
        special = next(iter(specials.values()), False)

        if ahead("takeoff") and self.ability == "clint":
            self.slots.append(Transfer(turn, played, self._hold))
        if ahead("flight"):
            self.slots.append(Move(turn, "fly", flown, False, played))
        if self._team == "rose-throne" and special is not False:
            if ahead("layover"):
                self.slots.append(Transfer(turn, special, self._hold))
            if ahead("second_flight"):
                self.slots.append(Move(turn, "fly", specials, False, special))
        if self._team == "godfather" and special is not False and ahead("theft"):
            self.slots.append(Theft(turn, special, self._hold))
        if ahead("transfer"):
            self.slots.append(Transfer(turn, played, self._hold))
        shipped: Lit = True
        if ahead("action"):
            shipped = self._add_action(turn, played).does("ship")
        if stage in ("second_transfer", "last_transfer"):
            self.slots.append(Transfer(turn, True, self._hold))
        if ahead("second_action"):
            self._add_second_action(turn, played, special, shipped)

    def _add_second_action(self, turn: int, played: Lit, special: Lit, shipped: Lit) -> None:
        player = self.problem.player
        if self._team == "imperial" and special is not False:
            self._add_action(turn, special)
        elif self._team == "sphinx" and special is not False:
            taken = self._build.new_bool()
            self._build.implies(taken, special)
            self._build.implies(taken, shipped)
            self._add_action(turn, taken)
        elif self.ability == "isaac" and player.tokens:
            taken = self._build.new_bool()
            self._build.implies(taken, played)
            self._add_action(turn, taken, tokens=taken)

    def _add_action(self, turn: int, taken: Lit, tokens: Expr = 0) -> Action:
        """Add an action, and the move and transfer that follow an adjustment or an extra flight."""
        build, player, edition = self._build, self.problem.player, self.problem.position.edition
        names = ["funds", "ship", "adjust"]
        if not self.what_if.no_building:
            names += ["build", "track"] if self.ability == "eva" and player.tokens else ["build"]
        if self.ability == "aurelia" and player.tokens:
            names.append("transform")
        if self.ability == "eli":
            names.append("refly")
        choices = {name: build.new_bool() for name in names}
        hold, train, diamonds = self._hold, self.train, self.airship.look_up(self._ship.diamonds)
        upgrades = {}
        upgrades["airship"], self.airship = self._upgrade(self.airship)
        upgrades["train"], self.train = self._upgrade(self.train)
        choices |= {what: build.one_of(steps.values()) for what, steps in upgrades.items()}
        build.exactly_one_if(taken, choices.values())
        prices = {"airship": edition.airship_prices, "train": edition.train_prices}
        price = total(
            prices[what][level - 2] * lit for what in prices for level, lit in upgrades[what].items()
        )
        action = Action(turn, choices, hold, train, tuple(self.actions), upgrades, price, tokens)
        self.actions.append(action)

        cards = self.cards.extra_flight(choices["refly"], diamonds) if "refly" in choices else {}
        moves = build.one_of((choices["adjust"], action.does("refly")))
        move = Move(turn, "refly", cards, choices["adjust"], moves)
        self.slots += [action, move, Transfer(turn, moves, hold)]
        return action

    def _upgrade(self, before: Level) -> tuple[dict[int, Lit], Level]:
        """For each level, whether this action buys it; and the level afterwards."""
        build = self._build
        steps = {
            level: build.new_bool() for level in range(before.start + 1, min(before.most + 1, LEVELS) + 1)
        }
        for level, step in steps.items():
            build.implies(step, before.at_least(level - 1))
            build.implies(step, neg(before.at_least(level)))
        after = {level: build.one_of((before.at_least(level), step)) for level, step in steps.items()}
        return steps, Level(before.start, after)


class Flights:
    """The airship's hex after each move: a Boolean for each hex, of which at most one is true.

    A true hex needs a true predecessor. All may be false once no later step depends on the airship,
    so a hex from which no useful hex can be reached gets no variable.
    """

    def __init__(
        self, build: Builder, timeline: Timeline, shortlist: Shortlist | None, uses: SlotHexes
    ) -> None:
        problem, what_if = timeline.problem, timeline.what_if
        self._build, self.problem, self._shortlist, self._uses = build, problem, shortlist, uses
        pilot = problem.player.character  # without his ability, Clint flies as his teammate does
        self._pilot = "eli" if pilot == "clint" and not timeline.ability else pilot
        self._forbidden = frozenset(what_if.forbid_stops)
        self._order = {label: index for index, label in enumerate(problem.position.map.hexes)}
        assert problem.player.ship is not None
        self.start = problem.player.ship
        self.moves = [slot for slot in timeline.slots if isinstance(slot, Move)]
        # If some hexes are ruled out, even an idle flight needs an allowed destination.
        self._track_to_end = bool(self._forbidden) or (shortlist is not None and shortlist.places is not None)

        options, reached = self._forward_pass()
        useful = self._useful(timeline.slots, reached, what_if)
        kept = self._backward_pass(options, useful)
        self.at: dict[Slot, dict[str, Lit]] = {}  # for a move, where it ends
        here: dict[str, Lit] = {self.start: True}
        for slot in timeline.slots:
            if isinstance(slot, Move):
                here = self._add_move(slot, options[slot], here, kept[slot])
            self.at[slot] = here
        if self._track_to_end:
            build.clause(here.values())

    def stops(self, slot: Transfer | Theft) -> dict[str, Lit]:
        """The hexes at which this slot may be used."""
        return {at: self.at[slot][at] for at in self._usable(slot, self.at[slot])}

    def _usable(self, slot: Transfer | Theft, hexes: Iterable[str]) -> Iterator[str]:
        uses = self._uses[type(slot)]
        listed = uses if self._shortlist is None else self._shortlist.stops[slot.turn]
        return (at for at in hexes if at in uses and at in listed)

    def _forward_pass(self) -> tuple[dict[Move, list[MoveOption]], dict[Move, set[str]]]:
        options, reached = {}, {}
        here = {self.start}
        for move in self.moves:
            options[move] = list(self._options(move, here))
            here = reached[move] = set().union(
                *(ends for _, table in options[move] for ends in table.values())
            )
        return options, reached

    def _options(self, move: Move, starts: set[str]) -> Iterator[MoveOption]:
        problem, places = self.problem, self._shortlist.places if self._shortlist else None
        allowed = (places[move.turn] if places else frozenset(self._order)) - self._forbidden
        alike = defaultdict(list)
        for kind, lit in move.cards.items():
            alike[kind[0].id == SPECIAL, kind[0].speed].append((kind[0].id, lit))
        for cards in alike.values():
            self._build.poll()
            ends = ((at, problem.board.flights(self._pilot, cards[0][0], at)) for at in starts)
            chosen = self._build.one_of(lit for _, lit in cards)
            yield chosen, {at: allowed.intersection(hexes) for at, hexes in ends}
        if move.adjusts is not False:
            allowed -= {city.at for city in problem.position.map.cities}
            yield move.adjusts, {at: allowed.intersection(problem.board.neighbours[at]) for at in starts}
        if move.moves is not True:
            yield neg(move.moves), {at: (at,) for at in starts}

    def _useful(
        self, slots: list[Slot], reached: dict[Move, set[str]], what_if: WhatIf
    ) -> dict[Move, set[str]]:
        """After each move, the hexes at which a slot can be used or a what-if requires a stop."""
        useful: dict[Move, set[str]] = {}
        last = None
        for slot in slots:
            if isinstance(slot, Move):
                last = slot
                useful[last] = reached[last] & {*self._uses[Move], *what_if.require_stops}
            elif last is not None and not isinstance(slot, Action):
                useful[last].update(self._usable(slot, reached[last]))
        if last is not None and self._track_to_end:
            useful[last] = reached[last]
        return useful

    def _backward_pass(
        self, options: dict[Move, list[MoveOption]], useful: dict[Move, set[str]]
    ) -> dict[Move, set[str]]:
        kept = {}
        predecessors: set[str] = set()
        for move in reversed(self.moves):
            self._build.poll()
            ends = kept[move] = useful[move] | predecessors
            predecessors = {
                at for _, table in options[move] for at, to in table.items() if not ends.isdisjoint(to)
            }
        return kept

    def _add_move(
        self, move: Move, options: list[MoveOption], before: dict[str, Lit], ends: set[str]
    ) -> dict[str, Lit]:
        build = self._build
        after = {at: build.new_bool() for at in sorted(ends, key=self._order.__getitem__)}
        build.at_most_one(after.values())
        arrivals: dict[str, list[Lit]] = {at: [] for at in after}
        for chosen, table in options:
            origins = defaultdict(list)
            for start, lit in before.items():
                for end in table[start]:
                    origins[end].append(lit)
            other = neg(chosen)
            for end, lit in after.items():
                if end in origins:
                    build.clause((other, ~lit, *origins[end]))
                    arrivals[end].append(chosen)
        for end, lit in after.items():
            if len(arrivals[end]) < len(options):
                build.implies(lit, *arrivals[end])
        # Dominance: an adjustment that ends on no useful hex is no better than taking funds.
        build.implies(move.adjusts, *after.values())
        return after
