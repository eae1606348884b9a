"""Starting, listing, opening and saving drafts and games."""

import base64
import binascii
import io
import os
from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from kingsolve.draw.canvas import FONT, symbols
from kingsolve.draw.scene import GOOD_COLOURS
from kingsolve.formats.editions import read_edition
from kingsolve.formats.errors import fault
from kingsolve.formats.maps import grid
from kingsolve.formats.maps.layout import is_layout, placed_boards
from kingsolve.formats.maps.map import DEFAULT_MAP, read_map
from kingsolve.formats.normalize import lookup
from kingsolve.formats.positions import read_unfinished_position
from kingsolve.formats.read import (
    EXAMPLE,
    MOMENT,
    Embedded,
    bundled_names,
    decode,
    kind_of,
    only_files,
    open_part,
    open_source,
    read_file,
    table_from,
)
from kingsolve.formats.records import is_game, load_game
from kingsolve.formats.states import DEFAULT_EDITION, load, new_game
from kingsolve.formats.write import text_for
from kingsolve.game.arguments import check_choice, check_players
from kingsolve.game.errors import BadInput
from kingsolve.game.limits import FEWEST_PLAYERS, MOST_PLAYERS
from kingsolve.game.map import Map
from kingsolve.game.names import CHARACTERS, LEVELS, ROUNDS, SEAT_NAMES, TURNS
from kingsolve.game.setup import empty_table
from kingsolve.game.state import State
from kingsolve.notation.corrections import FORMS
from kingsolve.web import editor
from kingsolve.web.draft import Draft, keys_of, layout_keys, load_draft
from kingsolve.web.games import Game, open_game, save_game
from kingsolve.web.reviews import choice_at
from kingsolve.web.store import Json, Store, new_id

MAX_FILES = 20

Stored = Literal["drafts", "games"]

_PARTS = ("map", "edition", "board")
_MAIN_FIRST = ("record", "game", "puzzle", "position", *_PARTS)


def about(store: Store) -> Json:
    """The game's fixed names and counts, and the symbols of the goods."""
    return {
        "players": [*range(FEWEST_PLAYERS, MOST_PLAYERS + 1)],
        "rounds": ROUNDS,
        "turns": TURNS,
        "levels": LEVELS,
        "goods": {good: colours.fill for good, colours in GOOD_COLOURS.items()},
        "symbols": symbols(),
        "font": FONT,
        "characters": CHARACTERS,
        "seats": SEAT_NAMES,
        "boards": (*editor.BLANK_BOARDS, *bundled_names("board")),
        "corrections": FORMS,
    }


def stored_list(store: Store, *, kind: Stored) -> Json:
    def title(id: str) -> str:
        try:
            keys = read_file(store.path(kind, id))
            return str(keys["title"]) if kind == "drafts" else _game_title(keys)
        except (BadInput, LookupError, TypeError):
            return "A file that cannot be read"

    return {"items": [{"id": id, "title": title(id), "time": time} for id, time in store.ids(kind)]}


def _game_title(keys: Json) -> str:
    who = "against bots" if "opponents" in keys else "between bots" if "bots" in keys else "at a table"
    stage = "finished" if "scores" in keys else f"{len(keys['steps'])} steps so far"
    return f"{len(keys['start']['players'])} players {who}, {stage}"


def stored_delete(store: Store, *, kind: Stored, id: str) -> Json:
    store.delete(kind, id)
    return {}


def _add(store: Store, draft: Draft, id: str | None = None) -> str:
    """Store the draft and return its id. An existing draft with that id is kept instead."""
    if not store.path("drafts", id := id or new_id()).exists():
        store.save("drafts", id, draft.to_dict(), draft)
    return id


def _add_once(store: Store, draft: Draft) -> str:
    """Store the draft, or return the id of an unedited copy that is stored already."""
    ids = (_add(store, draft, new_id(draft.revision, number)) for number in count())
    return next(id for id in ids if load_draft(store, id).revision == draft.revision)


def _of_state(title: str, state: State, map_keys: Json | None = None) -> Draft:
    seat = state.to_plan if state.viewer is None else state.viewer
    return Draft.of(title, replace(state.position, to_plan=seat), map_keys, objective=state.objective)


def _empty(title: str, players: int, map: Map, base: Draft | None = None) -> Draft:
    edition = base.edition if base else read_edition(DEFAULT_EDITION)
    table = empty_table(edition, map, check_players(players), (), False)
    draft = Draft.of(title, replace(table, phase="planning"), base.map_keys if base else None)
    return replace(draft, position_keys=editor.without_piles(draft.position_keys))


def _on_map(title: str, map_keys: Json) -> Draft:
    return replace(_empty(title, 2, read_map(DEFAULT_MAP, 2)), map_keys=map_keys)


def _on_board(title: str, board: grid.Board) -> Draft:
    return editor.with_boards(_empty(title, 2, read_map(DEFAULT_MAP, 2)), [board], "my-map")


def draft_new(
    store: Store,
    *,
    start: Literal["example", "empty", "dealt", "board"],
    players: int = 2,
    draft: str | None = None,
) -> Json:
    """An empty or a dealt table takes the map and the edition of ``draft``, if that is given."""
    base = None if draft is None else load_draft(store, draft)
    map = base.map if base else read_map(DEFAULT_MAP, check_players(players))
    title = f"{players} players on {map.name}"
    if start == "example":
        return {"id": _add_once(store, _of_state("The example", load(read_file(EXAMPLE))))}
    if start == "board":
        new = _on_board("My map", editor.named_board(editor.BLANK_BOARDS[0]))
    elif start == "empty":
        new = _empty(title, players, map, base)
    else:
        if base:
            base.check("map", "edition")
        state = new_game(players, map=map, edition=base.edition if base else None)
        new = _of_state(title, state, base.map_keys if base else None)
    return {"id": _add(store, new)}


def draft_from_game(store: Store, *, game: str, entry: int | None = None) -> Json:
    """The position before a decision as its player saw it, or else the end as the person sees it."""
    with open_game(store, game) as found:
        view = found.record.at().view() if entry is None else choice_at(found, entry).view
    return {"id": _add_once(store, _of_state(f"From a game, round {view.round}", view))}


def _map_keys(source: object, origin: str, folder: Path | None) -> Json | None:
    """A layout keeps its boards. None for a bundled name."""
    if isinstance(source, str) and not source.lower().endswith((".toml", ".json")):
        return None
    keys, origin, folder = open_part(source, origin, folder, "map")
    if is_layout(keys):
        return layout_keys(*placed_boards(keys, folder, origin))
    return keys_of(read_map(keys, None, origin))


def _read_draft(keys: Embedded) -> Draft:
    title, kind = Path(keys.origin).name, kind_of(keys)
    if kind == "board":
        return _on_board(title, grid.read_unfinished_board(keys, keys.origin, Path(title).stem))
    if kind == "map":
        return _on_map(title, _map_keys(keys, keys.origin, keys.folder) or {})
    if kind == "edition":
        return _of_state(title, new_game(seed=0, edition=keys))
    map = lookup(keys, "map")
    try:
        state = load(keys)
    except BadInput:  # a broken rule can be mended in the editor
        if is_game(keys):
            raise
        if (viewer := keys.pop("viewer", None)) is not None and viewer is not False:
            keys["to_plan"] = viewer  # a draft is always seen by the seat that it advises
        position, objective = read_unfinished_position(keys)
        map_keys = map and _map_keys(map, keys.origin, keys.folder)
        return Draft.of(title, position, map_keys, objective=objective)
    return _of_state(title, state, map and _map_keys(map, keys.origin, keys.folder))


def _check_kind(keys: Embedded) -> None:
    if kind_of(keys) not in _MAIN_FIRST:
        raise fault(keys.origin, "", "is not a position, a game, a map, a board or an edition")


def _address(kind: str | None, id: str) -> str:
    part = "edition" if kind == "edition" else "map"
    return f"#/edit/{id}/{part}" if kind in _PARTS else f"#/analyse/{id}"


def open_argument(store: Store, file: str) -> str:
    """Open the command's FILE, and return the page's address for it. It is the same after a restart."""
    keys = Embedded(*open_source(file, "position"))
    _check_kind(keys)
    if not is_game(keys) or MOMENT in keys:
        draft = _read_draft(keys)
        return _address(kind_of(keys), _add(store, draft, new_id(os.path.realpath(file), draft.to_dict())))
    game = Game(load_game(keys))
    text = text_for(
        game.record.to_dict(), keys.origin if Path(file).suffix in (".json", ".toml") else "a.json"
    )
    # Writing a game again would lose a comment or a reference that was typed into its file.
    if Path(file).suffix and os.path.isfile(file) and Path(file).read_bytes() == text.encode():
        return f"#/play/{store.link('games', file)}"
    if not store.path("games", id := new_id(os.path.realpath(file), text)).exists():
        save_game(store, id, game)
    return f"#/play/{id}"


def _uploads(files: Mapping[str, str]) -> tuple[dict[str, bytes], list[Embedded]]:
    """The files' bytes, and their keys with the main file first."""
    try:
        raw = {name: base64.b64decode(text, validate=True) for name, text in files.items()}
    except (binascii.Error, ValueError):
        raise BadInput("files: each must be in base64") from None
    texts = {name: decode(io.BytesIO(content), name) for name, content in raw.items()}
    tables = [Embedded(table_from(text, n, Path(n).suffix.lower()), n, None) for n, text in texts.items()]
    for keys in tables:
        _check_kind(keys)
    return raw, sorted(tables, key=lambda keys: _MAIN_FIRST.index(kind_of(keys) or ""))


def open_files(
    store: Store,
    *,
    files: Annotated[dict[str, str], Field(min_length=1, max_length=MAX_FILES)],
    draft: str | None = None,
) -> Json:
    """A position or a game comes with the files that it names. Other kinds go into ``draft``, if given."""
    raw, tables = _uploads(files)
    main = tables[0]
    with only_files(raw):
        if is_game(main):
            save_game(store, id := new_id(), Game(load_game(main)))
            return {"address": f"#/play/{id}"}
        if kind_of(main) not in _PARTS:
            return {"address": _address(kind_of(main), _add(store, _read_draft(main)))}
        map_keys, edition_keys, boards = None, None, []
        for keys in tables[1:] if draft is None else tables:  # a new draft is made from the main file
            if kind_of(keys) == "map":
                map_keys = _map_keys(keys, keys.origin, None)
            elif kind_of(keys) == "edition":
                edition_keys = read_edition(keys).to_dict()
            elif kind_of(main) != "map":  # otherwise it is one of that map's boards
                boards.append(grid.read_unfinished_board(keys, keys.origin, Path(keys.origin).stem))
        id = draft or _add(store, _read_draft(main))
        editor.add_parts(store, id, map_keys, edition_keys, boards)
    return {"address": _address(kind_of(main), id)}


def draft_file(
    store: Store, *, draft: str, part: Literal["position", "map", "edition", "board"], board: int = 0
) -> Json:
    """The text of an ordinary file, which stands alone."""
    found = load_draft(store, draft)
    if part == "board":
        keys = found.boards[
            int(check_choice("board", str(board), "a board", [*map(str, range(len(found.boards)))]))
        ]
        return {"name": f"{keys.name}.toml", "text": text_for(grid.board_keys(keys), "board.toml")}
    if part == "position":
        found.check("map", "edition")
        name, data = "position", found.position.to_dict() | {"map": found.map_keys}
        if (objective := found.position_keys.get("objective")) is not None:
            data["objective"] = objective
    else:
        found.check(part)
        name, data = (
            (found.map.name, found.map_keys)
            if part == "map"
            else (found.edition.name, found.edition.to_dict())
        )
    return {"name": f"{name}.toml", "text": text_for(data, f"{part}.toml")}


def game_file(store: Store, *, game: str) -> Json:
    """While a rival's card lies face down, the file stops before the round's first card."""
    with open_game(store, game) as found:
        record = found.record
        keys, is_cut = record.to_dict(), record.at().players != record.state.players
        if is_cut:
            states = map(record.before, range(len(record) + 1))
            start = record.state.round, "planning"
            end = next((n for n, state in enumerate(states) if (state.round, state.phase) == start), None)
            if end is None or record.before(end).view().players != record.before(end).players:
                raise BadInput("The file would show the bots' cards. Save it once this round is over.")
            record = load_game(keys)
            record.undo(len(record) - end)
            keys = record.to_dict()
        if not found.record.state.is_over:
            keys.pop("seed", None)  # it gives away the bots' cards and the tiles to come
    return {"name": "kingsolve-game.json", "text": text_for(keys, "game.json"), "is_cut": is_cut}
