"""The four cards, Eli's extra ones, their diamonds, and forfeited turns."""

from collections import defaultdict
from dataclasses import dataclass

from kingsolve.best_round.cpsat.builder import Builder, Lit, Sum, no, total
from kingsolve.best_round.what_if import WhatIf
from kingsolve.game.edition import Card, likeness
from kingsolve.game.names import TURNS
from kingsolve.game.round_problem import RoundProblem

Kind = tuple[Card, ...]  # cards that nothing in the problem tells apart


@dataclass(frozen=True)
class Limit:
    """A number that upgrades may have raised."""

    value: Sum
    least: int
    most: int


class Cards:
    def __init__(self, build: Builder, round: RoundProblem, what_if: WhatIf) -> None:
        self._build = build
        player = round.player
        named = {*player.cards, *what_if.fix_cards.values(), *what_if.require_cards}
        groups = defaultdict(list)
        for card in round.board.hand(player.team):
            if card.id in player.cards or card.id not in (*player.extra_cards, *what_if.forbid_cards):
                groups[likeness(card), card.id if card.id in named else None].append(card)
        kinds = [tuple(cards) for cards in groups.values()]
        self._free = [kind for kind in kinds if kind[0].id not in player.cards]
        self.laid: list[dict[Kind, Lit]] = [
            {kind: True for kind in kinds if kind[0].id == card} for card in player.cards
        ]
        for _ in range(len(player.cards), TURNS):
            self.laid.append({kind: build.flag() for kind in self._free})
            build.split(True, self.laid[-1].values())
        self._extra: list[dict[Kind, Lit]] = []
        self.diamonds: Sum = player.diamonds
        self._most_diamonds = player.diamonds

    def is_laid(self, card: str, turn: int) -> Lit:
        """Whether the turn's card is of this card's kind."""
        return next((lit for kind, lit in self.laid[turn].items() if any(c.id == card for c in kind)), False)

    def begin_turn(self, turn: int, limit: Limit) -> tuple[Lit, dict[Kind, Lit]]:
        """Whether the turn is played and not forfeited, and by which card if so."""
        build, laid = self._build, self.laid[turn]
        risky = [kind for kind in laid if self._most_diamonds + kind[0].diamonds > limit.least]
        played: Lit = True
        flown = dict(laid)
        if risky:
            played = build.flag()
            wanted = self.diamonds + total(kind[0].diamonds * lit for kind, lit in laid.items())
            build.add(wanted <= limit.value, played)
            build.add(wanted >= limit.value + 1, no(played))
            build.needs(no(played), *(laid[kind] for kind in risky))
            flown |= {kind: build.both(laid[kind], played) for kind in risky}
        self._count(flown, limit)
        return played, flown

    def extra_flight(self, taken: Lit, limit: Limit) -> dict[Kind, Lit]:
        """The card by which Eli flies again."""
        flown = {kind: self._build.flag() for kind in self._free}
        self._build.split(taken, flown.values())
        self._count(flown, limit)
        self._build.add(self.diamonds <= limit.value, taken)
        self._extra.append(flown)
        return flown

    def _count(self, flown: dict[Kind, Lit], limit: Limit) -> None:
        added = max((kind[0].diamonds for kind in flown), default=0)
        self._most_diamonds = min(self._most_diamonds + added, max(self._most_diamonds, limit.most))
        diamonds = self.diamonds + total(kind[0].diamonds * lit for kind, lit in flown.items())
        self.diamonds = self._build.named(diamonds, 0, self._most_diamonds)

    def finish(self) -> None:
        """No card is used twice."""
        for kind in self._free:
            uses = (choice.get(kind, False) for choice in (*self.laid, *self._extra))
            self._build.add(total(uses) <= len(kind))
