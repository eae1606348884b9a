"""The whole picture: a heading, the map, and rows of cards."""

from kingsolve.draw.board import HEX_HEIGHT, HEX_WIDTH, centre, draw_ground, draw_pieces
from kingsolve.draw.canvas import FONT, Canvas, number, symbols, wrap
from kingsolve.draw.cards import Card, key_cards, market_card, player_cards, turn_cards
from kingsolve.draw.palette import BORDER, INK, PAPER, WHITE
from kingsolve.draw.trace import trace
from kingsolve.game.names import ROUNDS, SET_UP, TURNS
from kingsolve.game.plan import Plan
from kingsolve.game.state import State

_MARGIN, _GAP, _CARD = 16, 10, 200
_MOST_ZOOM = 1.6  # a small map grows towards the width of the cards


def board_svg(state: State, plan: Plan | None = None) -> str:
    """The position as an SVG document, as the plan's player sees it, or else the state's viewer."""
    view, found = state.view(None if plan is None else plan.player), trace(state, plan)
    board = Canvas()
    draw_ground(board, view, found)
    draw_pieces(board, view, view.to_plan, found)
    xs, ys = zip(*map(centre, view.map.hexes), strict=True)
    width = max(max(xs) - min(xs) + HEX_WIDTH, TURNS * (_CARD + _GAP) - _GAP)

    page, title = Canvas(), _title(view, plan)
    y: float = _MARGIN
    for line in wrap(title, 17, width, bold=True):
        page.text((_MARGIN, y + 9), line, 17, bold=True, left=True)
        y += 24
    zoom = min(_MOST_ZOOM, 10 * width // (max(xs) - min(xs) + HEX_WIDTH) / 10)
    left = _MARGIN + (width - zoom * (max(xs) + min(xs))) / 2
    page.place(board, (left, y + _GAP + zoom * (HEX_HEIGHT / 2 - min(ys))), zoom)
    y += zoom * (max(ys) - min(ys) + HEX_HEIGHT) + _GAP + _MARGIN
    if plan is not None:
        y = _lay_out(page, turn_cards(view, plan, _share(width, TURNS)), TURNS, y)
    count = len(view.players) + 2 + (plan is not None)
    rows = -(-count // int((width + _GAP) // (_CARD + _GAP)))
    columns = -(-count // rows)
    each = _share(width, columns)
    cards = [*player_cards(view, each), market_card(view, each), *key_cards(view, plan is not None, each)]
    y = _lay_out(page, cards, columns, y)
    return _document(page, title, width + 2 * _MARGIN, y - _GAP + _MARGIN)


def _title(state: State, plan: Plan | None) -> str:
    turn = state.position.turn
    if state.is_over:
        when = f"Game over, won by {' and '.join(state.players[seat].name for seat in state.winners())}"
    elif state.phase in SET_UP:
        when = "Set-up"
    else:
        when = f"Round {state.round} of {ROUNDS}, {f'turn {turn}' if turn else state.phase}"
    return when if plan is None else f"{when}: {state.players[plan.player].name}'s plan"


def _share(width: float, columns: int) -> float:
    return (width + _GAP) / columns - _GAP


def _lay_out(page: Canvas, cards: list[Card], columns: int, y: float) -> float:
    """Put the cards in rows from ``y`` down, and return where the next row would start."""
    for first in range(0, len(cards), columns):
        row = cards[first : first + columns]
        height = max(card.height for card in row)
        for index, card in enumerate(row):
            x = _MARGIN + index * (card.width + _GAP)
            page.box(
                (x + card.width / 2, y + height / 2), card.width, height, rx=6, fill=WHITE, stroke=BORDER
            )
            page.place(card, (x, y))
        y += height + _GAP
    return y


def _document(page: Canvas, title: str, width: float, height: float) -> str:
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
