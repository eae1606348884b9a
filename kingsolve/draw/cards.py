"""The cards below the map: the plan's turns, the players, the market and the key."""

from collections.abc import Callable
from functools import partial

from kingsolve.draw.board import CLOSED, draw_factory, name_lines
from kingsolve.draw.canvas import Canvas, Point, text_width, wrap
from kingsolve.draw.palette import FAINT, FLIGHT, GOOD_LOOKS, INK, WHITE, Look, seat_letters, seat_looks
from kingsolve.game.names import GOODS
from kingsolve.game.plan import Plan
from kingsolve.game.position import Goods
from kingsolve.game.state import State
from kingsolve.game.step import told

_PAD, _LINE, _SIZE, _ICON = 12, 19, 12, 34

Icon = Callable[[Point], None]


class Card(Canvas):
    """Lines of text that wrap, from the top down."""

    def __init__(self, width: float) -> None:
        super().__init__()
        self.width, self._y = width, _PAD + _LINE / 2 - 2

    @property
    def height(self) -> float:
        return self._y - _LINE / 2 + _PAD - 2

    def write(self, text: str, icon: Icon | None = None, *, bold: bool = False, fill: str = INK) -> None:
        x = _PAD + (_ICON + 8 if icon else 0)
        if icon:
            icon((_PAD + _ICON / 2, self._y))
        for line in wrap(text, _SIZE, self.width - _PAD - x, bold):
            self.text((x, self._y), line, _SIZE, bold=bold, fill=fill, left=True)
            self._y += _LINE

    def skip(self, height: float) -> None:
        self._y += height

    def store(self, label: str, goods: Goods) -> None:
        """A label, followed by goods as symbols with counts."""
        self.text((_PAD, self._y), label, _SIZE, left=True)
        x = _PAD + text_width(label, _SIZE) + 6
        for good, count in goods.items():
            width = 15 + text_width(str(count), _SIZE)
            if x + width > self.width - _PAD:
                x, self._y = 2 * _PAD, self._y + _LINE
            self.good((x + 6, self._y), good, 13)
            self.text((x + 15, self._y), str(count), _SIZE, left=True)
            x += width + 6
        self._y += _LINE


def turn_cards(state: State, plan: Plan, width: float) -> list[Card]:
    cards = []
    for number, turn in enumerate(plan.turns, 1):
        card = Card(width)
        card.write(
            f"Card {turn.card}", partial(card.badge, text=str(number), fill=FLIGHT, size=18), bold=True
        )
        for step in turn.steps:
            words = told(step, state.players)
            card.write(words[:1].upper() + words[1:] + ".")
        if not turn.steps:
            card.write("No steps.", fill=FAINT)
        cards.append(card)
    return cards


def player_cards(state: State, width: float) -> list[Card]:
    cards = []
    seats = zip(state.players, seat_looks(state), seat_letters(state), state.scores(), strict=True)
    for player, look, letter, score in seats:
        card, role = Card(width), player.character or player.team
        title = player.name + (f" ({role.title()})" if role else "")
        card.write(title, partial(card.airship, look=look, letter=letter), bold=True)
        tokens = f", tokens {player.tokens}" * bool(player.tokens)
        card.write(f"${player.cash}, score {score}{tokens}" + f", owes {player.owes}" * bool(player.owes))
        card.write(f"Airship {player.airship}, train {player.train}")
        if ship := state.edition.ship(player.team):
            card.write(f"Diamonds {player.diamonds} of {ship.diamonds[player.airship - 1]}")
            card.store(f"Hold {sum(player.hold.values())} of {ship.hold[player.airship - 1]}", player.hold)
        if player.depots:
            card.write(f"Depots {' '.join(player.depots)}")
        for at, goods in player.depots.items():
            if goods:
                card.store(f"At {at}", goods)
        if player.cards:
            extra = f", also {' '.join(player.extra_cards)}" * bool(player.extra_cards)
            card.write(f"Cards {' '.join(player.cards)}{extra}")
        cards.append(card)
    return cards


def market_card(state: State, width: float) -> Card:
    card = Card(width)
    card.write("Market", bold=True)
    for good in GOODS:
        tiles = state.market.face_up.get(good, 0)
        drawn = f", {tiles} tile{'s' * (tiles > 1)}" * bool(tiles)
        card.write(f"${state.market.prices[good]} {good}{drawn}", partial(card.good, good=good, size=16))
    return card


def key_cards(state: State, planned: bool, width: float) -> list[Card]:
    card, nobody = Card(width), Look(CLOSED, INK, 0)

    def city(at: Point) -> None:
        look = GOOD_LOOKS["food"]
        corners = f"M{at[0]:g} {at[1] - 13:g}l11.5 6.5v13l-11.5 6.5-11.5-6.5v-13z"
        card.add("path", d=corners, fill=look.second, stroke=look.fill)
        card.good(at, "food", 13)

    card.write("Key", bold=True)
    card.skip(3)
    pieces: list[tuple[str, Icon]] = [
        ("city, with its room", city),
        ("factory, with stock", partial(draw_factory, card, good="food", stock=3)),
        ("depot", partial(card.depot, look=nobody, letter="", size=18)),
        ("airship", partial(card.airship, look=nobody, letter="")),
    ]
    for words, icon in pieces:
        card.skip(3)
        card.write(words, icon)
        card.skip(6)
    for long in (city for city in state.map.cities if name_lines(city.name) is None):
        card.write(f"{long.at}: {long.name}")
    if not planned:
        return [card]
    marks = Card(width)
    marks.write("Key to the plan", bold=True)
    marks.skip(3)
    for words, icon in (
        ("stop in turn 1", partial(marks.badge, text="1", fill=FLIGHT)),
        ("delivery in turn 2", partial(marks.badge, text="2", fill=INK, square=True)),
        ("built in turn 3", partial(marks.depot, look=Look(INK, WHITE, 0), letter="+3", planned=True)),
        ("route adjustment", partial(_dots, marks)),
    ):
        marks.skip(3)
        marks.write(words, icon)
        marks.skip(6)
    return [card, marks]


def _dots(card: Card, at: Point) -> None:
    card.line([(at[0] - 12, at[1]), (at[0] + 13, at[1])], FLIGHT, 2.8, stroke_dasharray="1 5")
