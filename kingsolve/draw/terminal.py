"""Draws the board in characters, with optional ANSI colours."""

from itertools import groupby, pairwise

from kingsolve.draw.scene import GOOD_COLOURS, Scene, turns_ending
from kingsolve.formats.maps.grid import FACTORY_WORDS, neighbor
from kingsolve.game.map import axial, row_letters
from kingsolve.game.names import GOODS
from kingsolve.game.plan import Plan
from kingsolve.game.state import State
from kingsolve.game.step import describe_step
from kingsolve.game.text import plain
from kingsolve.notation.describe import overview, row

_CELL = 4  # characters for a hex
_PITCH = _CELL + 1
_MARGIN = 3
_DIM, _PLAN = "2", "1;7"  # ANSI styles: faint; bold and inverse

Span = tuple[str, str]  # text, and its ANSI style
Grid = dict[tuple[int, int], Span]  # a character by line and column


def board_text(
    state: State, plan: Plan | None = None, *, colour: bool = False, width: int | None = None
) -> str:
    """Draw the map, the overview and the plan. A map wider than ``width`` characters is cut in strips."""
    lines = overview(state, None if plan is None else plan.player)
    for number, turn in enumerate(plan.turns if plan else (), 1):
        steps = [describe_step(step, state.players) for step in turn.steps] or ["no steps"]
        lines += [""] * (number == 1) + [row(f"{number}: {turn.card}", steps)]
    words = [plain(line) for line in "\n".join(lines).split("\n")]
    return "\n".join([*map_lines(Scene(state.position, plan), colour=colour, width=width), "", *words])


def map_lines(scene: Scene, *, colour: bool = False, width: int | None = None) -> list[str]:
    """Draw the map and its key. Users' text is escaped, so the lines are safe to print."""
    grid = Grid()
    for at, parts in _cells(scene).items():
        line, column = _grid_position(*axial(at))
        letters = [(letter, style) for text, style in parts for letter in text]
        for offset, styled in enumerate(letters, column + (_CELL - len(letters)) // 2):
            grid[line, offset] = styled
    for rail in scene.rails + scene.new_rails:
        _join(grid, [*map(axial, rail)], "-", "")
    for at, sides in scene.rail_sides.items():
        q, r = axial(at)
        _join(grid, [neighbor((q, r), sides[0]), (q, r), neighbor((q, r), sides[1])], "-", "")
    for leg in scene.deliveries:
        _join(grid, [*map(axial, leg.hexes)], "=", _PLAN)
    first = min(start for _, start, _ in scene.map.rows)
    last = max(end for _, _, end in scene.map.rows)
    most = last - first + 1 if width is None else max(4, (width - _MARGIN - 2) // _PITCH)
    strips = -(-(last - first + 1) // most)
    each = -(-(last - first + 1) // strips)
    lines = []
    for start in range(first, last + 1, each):
        lines += [*_strip(grid, range(start, min(start + each, last + 1)), colour), ""]
    return [*lines, *_key(scene, colour)]


def _grid_position(q: int, r: int) -> tuple[int, int]:
    return 2 * r, _PITCH * (q + r // 2) + 2 * (r % 2)


def _ansi_colour(number: int, bold: bool = False) -> str:
    return "1;" * bold + f"38;5;{number}"


def _cells(scene: Scene) -> dict[str, list[Span]]:
    letters = scene.letters
    ground: dict[str, Span] = dict.fromkeys(scene.map.hexes, (".", _DIM))
    for rail in scene.rails + scene.new_rails:
        ground |= {at: (at, _DIM) for at in rail[1:-1]}
    ground |= {at: (at, _DIM) for at in scene.rail_sides}
    for factory in scene.map.factories:
        stock = scene.stock.get(factory.at)
        text = FACTORY_WORDS[factory.good]
        if stock is not None:
            text = f"{factory.good[0]}{stock if stock < 100 else '+'}"
        ground[factory.at] = text, _ansi_colour(GOOD_COLOURS[factory.good].terminal)
    for city in scene.map.cities:
        demand = scene.demands[city.name]
        good = demand.tile or city.wants
        text = f"[{good[0]}{demand.room if demand.room < 10 else '+'}]"
        ground[city.at] = text, _ansi_colour(GOOD_COLOURS[good].terminal, bold=True) if demand.room else _DIM
    ground |= dict.fromkeys(scene.new_depots, ("#+", _PLAN))
    marks: dict[str, Span] = {at: (f"~{leg.turn}", "1") for leg in scene.flights for at in leg.hexes[1:-1]}
    marks = {at: mark for at, mark in marks.items() if ground[at][0] == "."}
    for seat, player in enumerate(scene.players):
        style = _ansi_colour(scene.colours[seat].terminal, bold=True)
        ground |= dict.fromkeys(player.depots, (f"#{letters[seat]}", style))
        if player.ship:
            alone = sum(other.ship == player.ship for other in scene.players) == 1
            marks[player.ship] = (f"@{letters[seat]}", style) if alone else ("@@", "1")
    for at in {leg.hexes[-1] for leg in scene.flights}:
        marks[at] = (">" + "".join(map(str, turns_ending(scene.flights, at))))[-_CELL:], _PLAN
    cells = {at: [styled] for at, styled in ground.items()}
    for at, mark in marks.items():
        (text, style), room = ground[at], _CELL - len(mark[0])
        # Half a number would mislead, so text that does not fit is cut to its first character.
        kept = "" if text in (".", at) else text if len(text) <= room else text[: min(1, room)]
        cells[at] = [(kept, style), mark]
    return cells


def _join(grid: Grid, hexes: list[tuple[int, int]], level: str, style: str) -> None:
    """Draw the connectors between neighbouring hexes; ``level`` is the character to use along a row."""
    for pair in pairwise(hexes):
        (line, column), (other_line, other_column) = sorted(_grid_position(*point) for point in pair)
        if (other_line, other_column) == (line, column + _PITCH):
            for between in range(column + 2, other_column + 2):
                if grid.get((line, between), ("-", ""))[0] == "-":
                    grid[line, between] = level, style
        elif other_line == line + 2 and abs(other_column - column) < _PITCH:
            right = other_column > column
            grid[line + 1, column + 3 * right] = "\\" if right else "/", style


def _strip(grid: Grid, columns: range, colour: bool) -> list[str]:
    def span(line: int) -> range:
        # Shifted rows are cut further right, so that no cell is cut in two.
        shift = 2 * (line // 2 % 2)
        return range(_PITCH * columns.start + shift, _PITCH * columns.stop + shift)

    used = [line for line, column in grid if column in span(line)]
    if not used:
        return []
    numbers = "".join(f"{column:^{_CELL}} " for column in columns).rstrip()
    lines = [_paint([(" " * _MARGIN + numbers, _DIM)], colour)]
    for line in range(min(used), max(used) + 1):
        name = "" if line % 2 else row_letters(line // 2)
        spans = [(name.ljust(_MARGIN + span(line).start % _PITCH), "")]
        spans += [grid.get((line, column), (" ", "")) for column in span(line)]
        lines.append(_paint(spans, colour).rstrip())
    return [*lines, _paint([(" " * (_MARGIN + 2) + numbers, _DIM)], colour)]


def _paint(spans: list[Span], colour: bool) -> str:
    runs = [
        ("".join(text for text, _ in run), style) for style, run in groupby(spans, lambda styled: styled[1])
    ]
    return "".join(f"\x1b[{style}m{text}\x1b[0m" if colour and style else text for text, style in runs)


def _key(scene: Scene, colour: bool) -> list[str]:
    goods = [(f"{good[0]} {good}  ", _ansi_colour(GOOD_COLOURS[good].terminal)) for good in GOODS]
    goods[-1] = goods[-1][0].rstrip(), goods[-1][1]
    if not scene.players:
        cities = (f"{city.at} {plain(city.name)}" for city in scene.map.cities)
        return [_paint(goods, colour), "[f5] city, room  food factory  C4 rail", row("Cities", cities)]
    letter = scene.letters[0]
    lines = [
        _paint(goods, colour),
        f"[f5] city, room  f3 factory, stock  #{letter} depot  @{letter} airship  @@ several airships",
    ]
    if letter.isdigit():
        lines.append(plain("  ".join(f"{seat} {p.name}" for seat, p in enumerate(scene.players))))
    return lines + ["~1 flight of turn 1  >1 its stop  #+ new depot  == delivery"] * (scene.plan is not None)
