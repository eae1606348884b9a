"""The SVG picture: a title, the map, and panels for the plan's turns, the players, the market and the key."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from kingsolve.draw import board
from kingsolve.draw.board import BORDER, CLOSED, FAINT, FLIGHT, HEX_HEIGHT, HEX_WIDTH, PAPER
from kingsolve.draw.canvas import FONT, Canvas, Point, number, polyline, symbols, text_width, wrap
from kingsolve.draw.scene import GOOD_COLOURS, INK, WHITE, Colours, Scene, view_and_plan
from kingsolve.formats.read import Source
from kingsolve.formats.states import as_state
from kingsolve.game.names import GOODS, ROUNDS, SET_UP, TURNS
from kingsolve.game.plan import Plan
from kingsolve.game.position import Goods
from kingsolve.game.state import State
from kingsolve.game.step import describe_step
from kingsolve.notation.describe import counted

# Lengths are in pixels.
_MARGIN, _GAP, _PANEL_WIDTH, _NOTE_WIDTH = 16, 10, 200, 260
_PAD, _LINE, _SIZE, _ICON = 12, 19, 12, 34
_MAX_ZOOM = 1.6  # how far a small map may grow to match the width of the panels

Icon = Callable[[Point], None]


class Panel(Canvas):
    """A box below the map, filled from the top down with text that wraps."""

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

    def legend(self, title: str, *entries: tuple[str, Icon]) -> None:
        self.write(title, bold=True)
        self._y += 6
        for words, icon in entries:
            self.write(words, icon)
            self._y += 9
        self._y -= 3

    def write_goods(self, label: str, goods: Goods) -> None:
        """Write a label, followed by goods as symbols with counts."""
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


def _turn_panels(state: State, plan: Plan, width: float) -> list[Panel]:
    panels = []
    for index, turn in enumerate(plan.turns, 1):
        panel = Panel(width)
        badge = partial(panel.badge, text=str(index), fill=FLIGHT, size=18)
        panel.write(f"Card {turn.card}", badge, bold=True)
        for step in turn.steps:
            words = describe_step(step, state.players)
            panel.write(words[:1].upper() + words[1:] + ".")
        if not turn.steps:
            panel.write("No steps.", fill=FAINT)
        panels.append(panel)
    return panels


def _player_panels(state: State, scene: Scene, width: float) -> list[Panel]:
    panels = []
    seats = zip(state.players, scene.colours, scene.letters, state.scores(), strict=True)
    for player, colours, letter, score in seats:
        panel, role = Panel(width), player.character or player.team
        title = player.name + (f" ({role.title()})" if role else "")
        panel.write(title, partial(panel.airship, colours=colours, letter=letter), bold=True)
        tokens = f", tokens {player.tokens}" * bool(player.tokens)
        panel.write(f"${player.cash}, score {score}{tokens}" + f", owes {player.owes}" * bool(player.owes))
        panel.write(f"Airship {player.airship}, train {player.train}")
        if ship := state.edition.ship(player.team):
            panel.write(f"Diamonds {player.diamonds} of {ship.diamonds[player.airship - 1]}")
            label = f"Hold {sum(player.hold.values())} of {ship.hold[player.airship - 1]}"
            panel.write_goods(label, player.hold)
        if player.depots:
            panel.write(f"Depots {' '.join(player.depots)}")
        for at, goods in player.depots.items():
            if goods:
                panel.write_goods(f"At {at}", goods)
        if player.cards:
            extra = f", also {' '.join(player.extra_cards)}" * bool(player.extra_cards)
            panel.write(f"Cards {' '.join(player.cards)}{extra}")
        panels.append(panel)
    return panels


def _market_panel(state: State, width: float) -> Panel:
    panel = Panel(width)
    panel.write("Market", bold=True)
    for good in GOODS:
        tiles = state.market.face_up.get(good, 0)
        drawn = f", {counted(tiles, 'tile')}" if tiles else ""
        panel.write(f"${state.market.prices[good]} {good}{drawn}", partial(panel.good, good=good, size=16))
    return panel


def _write_long_names(key: Panel, scene: Scene) -> None:
    """List the cities whose names do not fit their hexes."""
    for city in scene.map.cities:
        if board.name_lines(city.name) is None:
            key.write(f"{city.at}: {city.name}")


def _key_panels(scene: Scene, width: float) -> list[Panel]:
    key, marks, nobody = Panel(width), Panel(width), Colours(CLOSED, INK, 0)

    def city(at: Point) -> None:
        colours = GOOD_COLOURS["food"]
        corners = f"M{at[0]:g} {at[1] - 13:g}l11.5 6.5v13l-11.5 6.5-11.5-6.5v-13z"
        key.add("path", d=corners, fill=colours.second, stroke=colours.fill)
        key.good(at, "food", 13)

    def dots(at: Point) -> None:
        path = polyline([(at[0] - 12, at[1]), (at[0] + 13, at[1])])
        marks.stroke(path, FLIGHT, 2.8, stroke_dasharray="1 5")

    key.legend(
        "Key",
        ("city, with its room", city),
        ("factory, with stock", partial(board.draw_factory, key, good="food", stock=3)),
        ("depot", partial(key.depot, colours=nobody, letter="", size=18)),
        ("airship", partial(key.airship, colours=nobody, letter="")),
    )
    _write_long_names(key, scene)
    marks.legend(
        "Key to the plan",
        ("stop in turn 1", partial(marks.badge, text="1", fill=FLIGHT)),
        ("delivery in turn 2", partial(marks.badge, text="2", fill=INK, square=True)),
        ("built in turn 3", partial(marks.depot, colours=Colours(INK, WHITE, 0), letter="+3", planned=True)),
        ("route adjustment", dots),
    )
    return [key] if scene.plan is None else [key, marks]


def to_svg(
    state: State | Source, plan: Plan | Source | None = None, *, player: int | str | None = None
) -> str:
    """Draw a position, and optionally a plan, as a self-contained SVG document.

    In Jupyter a ``State``, a ``Solution`` and a ``Suggestion`` draw themselves without this call.

    Args:
        state: A ``State``, or a position as a dict or the path of a file.
        plan: A plan for this round, in any form that ``check_plan`` takes.
        player: The seat or name of the only player whose face-down cards are shown. The default is the
            plan's player, or else the state's ``viewer``.

    Returns:
        The text of the document.

    Raises:
        BadInput: An input is malformed, the plan is not ``player``'s, or it names no player and would
            reveal face-down cards.
        IllegalMove: The plan breaks a rule or was made for another round.
    """
    return board_svg(*view_and_plan(as_state(state), plan, player))


def _note_panel(heading: str, lines: Sequence[str], width: float) -> Panel:
    panel = Panel(width)
    panel.write(heading, bold=True)
    for line in lines:
        panel.write(line)
    return panel


def board_svg(
    state: State, plan: Plan | None = None, title: str = "", notes: Mapping[str, Sequence[str]] | None = None
) -> str:
    """Draw the position as the plan's player sees it, or else the state's viewer. The plan is complete.

    ``notes`` are further panels, by heading.
    """
    view = state.view(None if plan is None else plan.player)
    scene, title = Scene(view.position, plan), title or _title(view, plan)
    page, width, y = _title_and_map(scene, title, TURNS * (_PANEL_WIDTH + _GAP) - _GAP)
    if plan is not None:
        y = _lay_out(page, _turn_panels(view, plan, _column_width(width, TURNS)), TURNS, y)
    if notes:
        columns = _columns(width, len(notes), _NOTE_WIDTH)
        each = _column_width(width, columns)
        y = _lay_out(page, [_note_panel(*note, each) for note in notes.items()], columns, y)
    columns = _columns(width, len(view.players) + 2 + (plan is not None), _PANEL_WIDTH)
    each = _column_width(width, columns)
    panels = [*_player_panels(view, scene, each), _market_panel(view, each), *_key_panels(scene, each)]
    y = _lay_out(page, panels, columns, y)
    return document(page, title, width + 2 * _MARGIN, y - _GAP + _MARGIN)


def map_svg(scene: Scene, title: str) -> str:
    """Draw a board or a map without pieces, and a key to the goods."""
    page, width, y = _title_and_map(scene, title, 2 * _PANEL_WIDTH + _GAP)
    key = Panel(width)
    key.write("A factory makes its good. A city wants its good, and has room for so many.")
    for good in GOODS:
        key.write(good, partial(key.good, good=good, size=16))
    _write_long_names(key, scene)
    return document(page, title, width + 2 * _MARGIN, _lay_out(page, [key], 1, y) - _GAP + _MARGIN)


def _title_and_map(scene: Scene, title: str, least_width: float) -> tuple[Canvas, float, float]:
    """The top of a picture, its width, and where the panels start."""
    xs, ys = zip(*map(board.centre, scene.map.hexes), strict=True)
    page, width = Canvas(), max(max(xs) - min(xs) + HEX_WIDTH, least_width)
    y: float = _MARGIN
    for line in wrap(title, 17, width, bold=True):
        page.text((_MARGIN, y + 9), line, 17, bold=True, left=True)
        y += 24
    zoom = min(_MAX_ZOOM, 10 * width // (max(xs) - min(xs) + HEX_WIDTH) / 10)
    left = _MARGIN + (width - zoom * (max(xs) + min(xs))) / 2
    page.place(board.draw_map(scene), (left, y + _GAP + zoom * (HEX_HEIGHT / 2 - min(ys))), zoom)
    return page, width, y + zoom * (max(ys) - min(ys) + HEX_HEIGHT) + _GAP + _MARGIN


def _title(state: State, plan: Plan | None) -> str:
    turn = state.position.turn
    if state.is_over:
        when = f"Game over, won by {' and '.join(state.players[seat].name for seat in state.winners())}"
    elif state.phase in SET_UP:
        when = "Set-up"
    else:
        when = f"Round {state.round} of {ROUNDS}, {f'turn {turn}' if turn else state.phase}"
    return when if plan is None else f"{when}: {state.players[plan.player].name}'s plan"


def _columns(width: float, panels: int, least_width: float) -> int:
    """As many as make the fewest rows, and those evenly filled."""
    rows = -(-panels // int((width + _GAP) // (least_width + _GAP)))
    return -(-panels // rows)


def _column_width(width: float, columns: int) -> float:
    return (width + _GAP) / columns - _GAP


def _lay_out(page: Canvas, panels: list[Panel], columns: int, y: float) -> float:
    """Place the panels in rows from ``y`` down, and return where the next row would start."""
    for first in range(0, len(panels), columns):
        row = panels[first : first + columns]
        height = max(panel.height for panel in row)
        for index, panel in enumerate(row):
            x = _MARGIN + index * (panel.width + _GAP)
            middle = (x + panel.width / 2, y + height / 2)
            page.box(middle, panel.width, height, rx=6, fill=WHITE, stroke=BORDER)
            page.place(panel, (x, y))
        y += height + _GAP
    return y


def document(page: Canvas, title: str, width: float, height: float) -> str:
    head = Canvas()
    head.add("title", title)
    head.add("rect", width=width, height=height, rx=8, fill=PAPER)
    across, down = number(width), number(height)
    root = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{across}" height="{down}" role="img"'
        f' viewBox="0 0 {across} {down}" style="max-width:100%" font-family="{FONT}"'
        f' fill="{INK}" text-anchor="middle" stroke-linejoin="round" stroke-linecap="round">'
    )
    return "\n".join([root, *head.parts, symbols(), *page.parts, "</svg>", ""])
