"""Commented TOML files for an owner of the game to start from."""

from dataclasses import asdict
from typing import Any

from kingsolve.formats.read import DATA
from kingsolve.formats.states import DEFAULT_EDITION
from kingsolve.formats.text_edit import toml_key, toml_value
from kingsolve.game.edition import Money, Points
from kingsolve.game.state import State

_COMMENT_COLUMN = 28


def map_template() -> str:
    return (DATA / "templates" / "map.toml").read_text(encoding="utf-8")


def edition_template() -> str:
    bundled = (DATA / "editions" / f"{DEFAULT_EDITION}.toml").read_text(encoding="utf-8")
    lines = [
        '# Replace each number marked "assumed" with the one in your box, then run `kingsolve validate`.',
        bundled.replace(f'name = "{DEFAULT_EDITION}"', 'name = "my-edition"'),
        "# House rules: take the # from a line, and change its number.",
    ]
    for title, defaults in (("money", Money()), ("points", Points())):
        lines += [f"[{title}]", *(f"# {_line(key, value)}" for key, value in asdict(defaults).items()), ""]
    return "\n".join(lines)


def position_template(state: State, edition: str, map: str) -> str:
    """A game at the start of planning, which names its edition and its map. The piles are left to follow."""
    lines = [
        "# The table at the start of planning, after the market phase. Change it to match your own, then run",
        "# `kingsolve show` to compare, and `kingsolve suggest` for a plan.",
        "# Goods: chemicals, food, luxuries, machinery, textiles. A hex is a row and a column, as in C5.",
        _line("format", "kingsolve-position/1"),
        _line("edition", edition, "a bundled name, or a path from this file's folder"),
        _line("map", map, "likewise"),
        _line("round", state.round, "1 to 5"),
        _line("to_plan", state.to_plan, "the seat that asks for advice; seats count from 0"),
    ]
    if not state.players[0].character:
        lines.append(_line("start_player", state.position.start_player, "a seat"))
    lines += ["", "[market]", _line("prices", state.market.prices)]
    lines += [_line("face_up", state.market.face_up, "this round's tiles"), ""]
    lines.append("[factories]".ljust(_COMMENT_COLUMN) + "# the goods that wait at each")
    lines += [_line(works.at, state.factories[works.at], works.good) for works in state.map.factories]
    lines += [
        "",
        '# A city with a tile on it: { tile = "food", delivered = 1 }, counting only that tile\'s goods.',
    ]
    lines.append("[cities]")
    for city in state.map.cities:
        lines.append(_line(city.name, {"delivered": 0}, f"{city.at}, wants {city.demand} {city.wants}"))
    for seat, player in enumerate(state.players):
        lines += ["", "[[players]]".ljust(_COMMENT_COLUMN) + f"# seat {seat}", _line("name", player.name)]
        if player.character:
            lines.append(_line("character", player.character))
        if player.tokens:
            lines.append(_line("tokens", player.tokens, "those that are left"))
        lines += [
            _line("cash", player.cash),
            _line("airship", player.airship, "its level, 1 to 6"),
            _line("train", player.train, "its level, 1 to 6"),
            _line("ship", player.ship, "the airship's hex"),
            _line("hold", player.hold, "as in { food = 2 }"),
            _line("depots", player.depots, "with their goods, as in { C5 = { food = 1 }, D7 = {} }"),
        ]
    return "\n".join([*lines, ""])


def _line(key: str, value: Any, comment: str = "") -> str:
    line = f"{toml_key(key)} = {toml_value(value)}"
    return f"{line:{_COMMENT_COLUMN - 2}}  # {comment}" if comment else line
