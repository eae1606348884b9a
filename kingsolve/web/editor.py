"""The methods of the view Edit. Each change is made to the stored draft, and is stored before it is shown."""

import copy
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cache
from typing import Annotated, Literal

from pydantic import Field

from kingsolve.draw.scene import Scene, boards_scene
from kingsolve.formats.editions import read_edition
from kingsolve.formats.errors import check_size, subfield
from kingsolve.formats.fields import Good, Name, Room
from kingsolve.formats.maps import grid
from kingsolve.formats.maps.grid import Board, Cell, CityCell, FactoryCell, Land, Point
from kingsolve.formats.maps.layout import OUTLINE
from kingsolve.formats.read import DATA, bundled_names, read_file
from kingsolve.formats.states import DEFAULT_EDITION
from kingsolve.game import limits
from kingsolve.game.edition import Edition
from kingsolve.game.errors import BadInput
from kingsolve.game.map import axial, label_at
from kingsolve.game.text import show, trimmed
from kingsolve.web import painting
from kingsolve.web.draft import Draft, layout_keys, load_draft
from kingsolve.web.picture import picture, table
from kingsolve.web.store import Json, Store

UNDO_STEPS = 100
BLANK_BOARDS = ("blank large board", "blank edge board")

Place = Annotated[str, Field(pattern=r"^([A-Z]{1,2}[1-9][0-9]{0,2}|-?[0-9]{1,3},-?[0-9]{1,3})$")]


def draft_view(store: Store, *, draft: str, part: Literal["position", "map", "edition"]) -> Json:
    found = load_draft(store, draft)
    faults = [fault._asdict() for fault in found.faults]
    view = {"map": _map_view, "edition": _edition_view, "position": _position_view}[part](found)
    common = {"title": found.title, "revision": found.revision, "can_undo": bool(found.before)}
    return view | common | {"faults": faults}


def _position_view(draft: Draft) -> Json:
    players = tuple(replace(p, cards=("?",) * len(p.cards)) for p in draft.position.players)
    position = replace(draft.position, players=players)
    cities = [asdict(city) | asdict(position.cities[city.name]) for city in draft.map.cities]
    return {
        "picture": picture(Scene(position)),
        "table": table(position),
        "cities": cities,
        "factories": position.factories,
        "tracks": [track.to_dict() for track in position.tracks],
        "prices": position.edition.track,
        "tile_demand": position.edition.tile_demand,
        "start_cash": position.edition.money.start,
        "deck": position.market.deck,
        "discard": position.market.discard,
    } | {key: getattr(position, key) for key in ("phase", "start_player", "to_plan")}


def _map_view(draft: Draft) -> Json:
    outside = painting.ring(grid.cells_of(draft.boards))
    return {
        "picture": picture(boards_scene(draft.map.name, draft.boards), outside),
        "name": draft.map.name,
        "boards": [{"name": b.name, "hexes": [label_at(*point) for point in b.cells]} for b in draft.boards],
        "cities": [asdict(city) for city in draft.map.cities],
    }


def _edition_view(draft: Draft) -> Json:
    keys, bundled = _every_key(draft.edition), dict(_numbers(_every_key(read_edition(DEFAULT_EDITION))))
    marks = _marks()
    assumed = [
        field
        for field, number in _numbers(keys)
        if bundled.get(field) == number
        and field.startswith(tuple(marks["assumed"]))
        and field not in marks["published"]
    ]
    return {"edition": keys, "assumed": assumed}


@cache
def _marks() -> Json:
    return read_file(DATA / "assumed" / f"{DEFAULT_EDITION}.toml")


def _every_key(edition: Edition) -> Json:
    points = {key: list(v) if isinstance(v, tuple) else v for key, v in asdict(edition.points).items()}
    return edition.to_dict() | {"money": asdict(edition.money), "points": points}


def _numbers(value: object, field: str = "") -> Iterator[tuple[str, int]]:
    if isinstance(value, int):
        yield field, value
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _numbers(item, subfield(field, key))


def _change(store: Store, id: str, change: Callable[[Draft], Draft], revision: str | None = None) -> Json:
    """``revision`` is that of the draft from which the page worked out the change."""
    with store.lock("drafts", id):
        old = load_draft(store, id)
        if revision not in (None, old.revision):
            raise BadInput("The draft was changed in another tab, so this edit was not made.")
        if (new := change(old)) != old:
            title = new.title if new.title != old.title else old.title.removesuffix(" (edited)") + " (edited)"
            new = replace(new, title=title, before=(*old.before[1 - UNDO_STEPS :], replace(old, before=())))
            store.save("drafts", id, new.to_dict(), new)
    return {}


def draft_undo(store: Store, *, draft: str) -> Json:
    with store.lock("drafts", draft):
        if before := load_draft(store, draft).before:
            last = replace(before[-1], before=before[:-1])
            store.save("drafts", draft, last.to_dict(), last)
    return {}


def draft_rename(store: Store, *, draft: str, title: Name) -> Json:
    return _change(store, draft, lambda old: replace(old, title=title))


def _with(keys: Json, changes: Sequence[Json]) -> Json:
    """Each change has a ``path`` of keys and a ``value``. None deletes, and a list grows at its end."""
    keys = copy.deepcopy(keys)
    for change in changes:
        try:
            (*parents, last), value, inner = change["path"], change["value"], keys
            for key in parents:
                inner = inner[key] if isinstance(inner, list) else inner.setdefault(key, {})
            if isinstance(inner, list):
                inner[last : last + 1] = [] if value is None else [value]
            elif value is None:
                inner.pop(last, None)
            else:
                inner[last] = value
        except (AttributeError, LookupError, TypeError, ValueError):
            raise BadInput("changes: one names no field of the draft") from None
    check_size({"draft": keys}, "changes")  # or its file could not be read again
    return keys


def without_piles(keys: Json) -> Json:
    """The deck and the discard pile then follow from the prices and the tiles."""
    return _with(keys, [{"path": ["market", pile], "value": None} for pile in ("deck", "discard")])


def set_position(store: Store, *, draft: str, changes: list[Json], revision: str | None = None) -> Json:
    def change(old: Draft) -> Draft:
        new = replace(old, position_keys=_with(old.current_keys, changes))
        tiles = [[city.tile for city in each.position.cities.values()] for each in (old, new)]
        marks = [(p.round, p.market.prices, p.market.face_up) for p in (old.position, new.position)]
        if marks[0] != marks[1]:
            return replace(new, position_keys=without_piles(new.position_keys))
        stale = [{"path": ["market", "discard"], "value": None}] * (tiles[0] != tiles[1])
        return replace(new, position_keys=_with(new.position_keys, stale))

    return _change(store, draft, change, revision)


def set_edition(store: Store, *, draft: str, changes: list[Json], revision: str | None = None) -> Json:
    def change(old: Draft) -> Draft:
        keys = _with(_every_key(old.edition), changes)
        if keys == _every_key(old.edition):
            return old
        if keys.get("name") in bundled_names("edition"):  # a bundled name always means the same numbers
            keys["name"] = "my-edition"
        is_same_deck = keys.get("market") == old.edition_keys["market"]
        position = old.position_keys if is_same_deck else without_piles(old.position_keys)
        return replace(old, edition_keys=keys, position_keys=position)

    return _change(store, draft, change, revision)


def _point(place: str) -> Point:
    q, _, r = place.partition(",")
    return (int(q), int(r)) if r else axial(place)


def _change_boards(store: Store, id: str, change: Callable[[Draft], Sequence[Board]]) -> Json:
    return _change(store, id, lambda old: with_boards(old, change(old)))


def with_boards(
    draft: Draft, boards: Sequence[Board], name: str | None = None, moves: Mapping[Point, Point] = {}
) -> Draft:
    """The pieces stay on their hexes, which ``moves`` may take elsewhere, and which may get new names."""
    cells = grid.cells_of(boards)
    if not 0 < len(cells) <= limits.HEXES:
        raise BadInput(f"A map has from 1 to {limits.HEXES:,} hexes.")
    if len(cells) < sum(len(board.cells) for board in boards):
        raise BadInput("The board would overlap another.")
    names = [trimmed(cell.name) for cell in cells.values() if isinstance(cell, CityCell)]
    if repeated := [city for index, city in enumerate(names) if city in names[:index]]:
        raise BadInput(f"The map has a city called {show(repeated[0])} already.")
    if name is None and [*boards] == [*draft.boards]:
        return draft
    placed = painting.from_first_hex(boards)
    dq, dr = (new - old for new, old in zip(placed[0].first, boards[0].first, strict=True))

    def label(at: str) -> str:
        q, r = moves.get(axial(at), axial(at))
        return label_at(q + dq, r + dr)

    renamed = {
        city.name: trimmed(cell.name)
        for city in draft.map.cities
        if city.name not in names and isinstance(cell := cells.get(axial(city.at)), CityCell)
    }
    keys = copy.deepcopy(draft.current_keys)
    keys["cities"] = {renamed.get(city, city): demand for city, demand in keys.get("cities", {}).items()}
    keys["factories"] = {label(at): stock for at, stock in keys.get("factories", {}).items()}
    for player in keys["players"]:
        player["depots"] = {label(at): goods for at, goods in player.get("depots", {}).items()}
        player |= {"ship": label(player["ship"])} if player.get("ship") else {}
    for track in keys.get("tracks", ()):
        track["hexes"] = [*map(label, track["hexes"])]
        track["cities"] = [renamed.get(city, city) for city in track["cities"]]
    name = name or ("my-map" if draft.map.name in bundled_names("map") else draft.map.name)
    return replace(draft, map_keys=layout_keys(name, placed), position_keys=keys)


def rename_map(store: Store, *, draft: str, name: Name) -> Json:
    return _change(store, draft, lambda old: with_boards(old, old.boards, name))


def paint(
    store: Store,
    *,
    draft: str,
    at: Place,
    cell: Literal["land", "hole", "factory", "city"],
    good: Good = "food",
    name: Name | None = None,
    demand: Room | None = None,
) -> Json:
    """A city that is painted again keeps its name and its demand, unless new ones are given."""

    def change(old: Draft) -> list[Board]:
        was = grid.cells_of(old.boards).get(_point(at))
        new = CityCell(painting.free_city_name(old.boards), good, grid.DEFAULT_DEMAND)
        city = was if isinstance(was, CityCell) else new
        cells: dict[str, Cell | None] = {
            "land": Land(),
            "hole": None,
            "factory": FactoryCell(good),
            "city": CityCell(name or city.name, good, demand or city.demand),
        }
        return painting.painted(old.boards, {_point(at): cells[cell]})

    return _change_boards(store, draft, change)


def lay_rail(
    store: Store, *, draft: str, corners: Annotated[list[Place], Field(min_length=2, max_length=50)]
) -> Json:
    return _change_boards(store, draft, lambda old: painting.with_rail(old.boards, [*map(_point, corners)]))


def named_board(name: str) -> Board:
    if name in BLANK_BOARDS:
        outline = OUTLINE if name == BLANK_BOARDS[0] else grid.bundled_board("cape-1").cells
        return Board("my-board", dict.fromkeys(sorted(outline), Land()))
    if name not in bundled_names("board"):
        raise BadInput(f"{show(name)} is not a bundled board")
    return grid.bundled_board(name)


def add_parts(
    store: Store, id: str, map_keys: Json | None, edition_keys: Json | None, boards: Sequence[Board]
) -> Json:
    """Put in another map or edition, and add boards, all as one edit."""

    def change(draft: Draft) -> Draft:
        if map_keys or edition_keys:
            parts = map_keys or draft.map_keys, edition_keys or draft.edition_keys
            draft = Draft(draft.title, without_piles(draft.position_keys), *parts)
        for board in boards:
            draft = with_boards(draft, [*draft.boards, painting.fitted(board, draft.boards) or board])
        return draft

    return _change(store, id, change)


def add_board(store: Store, *, draft: str, name: str) -> Json:
    return add_parts(store, draft, None, None, [named_board(name)])


def change_board(
    store: Store,
    *,
    draft: str,
    board: Annotated[int, Field(ge=0)],
    turn: Literal[-1, 1] | None = None,
    nudge: Annotated[int, Field(ge=0, le=5)] | None = None,
    to: Place | None = None,
    name: Name | None = None,
    remove: bool = False,
) -> Json:
    """``turn`` is in sixths, clockwise. ``nudge`` is a side of a hex, clockwise from east."""

    def change(old: Draft) -> Draft:
        if board >= len(old.boards):
            raise BadInput(f"The map has no board {board}.")
        before, (chosen, *after) = old.boards[:board], old.boards[board:]
        if turn:
            chosen = painting.turned(chosen, [*before, *after], turn)
        if nudge is not None:
            chosen = chosen.moved((0, 0), grid.neighbor((0, 0), nudge))
        if to:
            if (moved := painting.fitted(chosen, [*before, *after], _point(to))) is None:
                raise BadInput("The board does not fit there. Turn it, or click further out.")
            chosen = moved
        boards = [*before, *[Board(name or chosen.name, chosen.cells)] * (not remove), *after]
        return with_boards(old, boards, moves=dict(zip(old.boards[board].cells, chosen.cells, strict=True)))

    return _change(store, draft, change)
