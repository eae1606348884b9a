"""Target: every kind of file, as JSON and as TOML."""

import json
import tomllib
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import tomli_w

import kingsolve
from kingsolve import puzzles
from kingsolve.formats.editions import read_edition
from kingsolve.formats.maps.grid import read_board
from kingsolve.formats.maps.map import read_map
from kingsolve.formats.plans import read_plan
from kingsolve.formats.read import DATA, read_file
from kingsolve.formats.templates import map_template
from kingsolve.formats.values import read_value
from kingsolve.formats.write import write_file
from kingsolve.session.game import GameSession
from tests.formats.samples import EDITION, EXAMPLE

from . import samples
from .edits import edited, spliced
from .oracles import REFUSED, attempt, check_legal, check_message, check_state, check_verdict, require
from .provider import RAW, DataProvider, random_inputs

_LAYOUTS = [
    tomllib.loads(map_template()),
    tomllib.loads((DATA / "maps" / "continent-small-1.toml").read_text(encoding="utf-8")),
    {"boards": ["board.toml", {"board": "pacific-1", "rotation": 120}]},
]


def _position(fdp):
    state, _ = samples.moment(fdp)
    data = (state.view(0) if fdp.one_in(3) else state).to_dict()
    return fdp.pick([data, data, data, data | {"edition": "edition.json"}, EXAMPLE])


def _steps(fdp):
    state, steps = samples.moment(fdp, fdp.pick([3, 10, 40]))
    return {"start": state.to_dict(), "steps": [step.to_dict() for step in steps]}


def _record(fdp):
    extras = {"scores": [0, 0], "bots": ["a", "b"], "forfeits": [None, {"cause": "crash", "reason": ""}]}
    return {"format": "kingsolve-record/1", **_steps(fdp), **(extras if fdp.one_in(4) else {})}


def _game(fdp):
    opponent = fdp.pick(["greedy", "random", "mcts:work=9,depth=2", "best:level=2,value=value.json"])
    return {"format": "kingsolve-game/1", "player": 0, "opponents": [opponent], "seed": 1, **_steps(fdp)}


def _load_puzzle(path):
    """One with no stored solution is solved as it is read, which may take any time."""
    solve = kingsolve.solve_round
    with patch("kingsolve.puzzles.collection.solve_round", lambda *asked: solve(*asked, work=300)):
        if "puzzle" in read_file(path):
            return puzzles.load_puzzle(path)
        return kingsolve.load(path)


def _check_puzzle(puzzle, fdp):
    if isinstance(puzzle, kingsolve.State):
        return check_state(puzzle, fdp)
    for text in (str(puzzle), puzzle.explanation, *puzzle.hints):
        check_message(text)
    check_legal(puzzle.state, puzzle.solution)
    return check_state(puzzle.state, fdp)


def _check_part(key, read):
    def check(part, fdp):
        write_file(part.to_dict(), "saved.json")
        require(read("saved.json") == part, f"a saved {key} loads as another")
        options = {"map": "lakes-1", key: part, "standard": fdp.one_in(2), "setup": fdp.one_in(2)}
        if (state := attempt(kingsolve.new_game, 2 + fdp.below(3), 1, **options)) is not REFUSED:
            check_state(state, fdp)

    return check


_check_map = _check_part("map", read_map)


def _check_board(path, fdp):
    layout = {"boards": [{"board": str(path), "at": "A9", "rotation": 60 * fdp.below(6)}]}
    if (map := attempt(read_map, layout)) is not REFUSED:
        _check_map(map, fdp)


def _read_board(path):
    read_board(read_file(path), str(path), "board")
    return path


def _check_plan(plan, fdp):
    write_file(plan.to_dict(), "saved.json")
    require(read_plan("saved.json") == plan, "a saved plan loads as another")
    _, state, _ = samples.puzzle(fdp)
    if (verdict := attempt(kingsolve.check_plan, state, plan)) is not REFUSED:
        check_verdict(state, verdict)


def _check_value(value, fdp):
    require(read_value(value.to_dict()).to_dict() == value.to_dict(), "a saved value loads as another")
    state = samples.game(fdp.below(len(samples.POCKET)))[0]
    plan = kingsolve.suggest_plan(state, work=300, value=value)
    json.dumps(plan.to_dict(), allow_nan=False)
    check_legal(state, plan)


def _check_game(sitting, fdp):
    sitting.record.save("saved.json")
    require(GameSession.resume("saved.json").state == sitting.state, "a saved game resumes as another")
    check_state(sitting.state, fdp)


# Each kind's sample, its reader, and the check of what that accepts.
_KINDS = [
    *[(_position, kingsolve.load, check_state)] * 4,
    (lambda fdp: samples.puzzle(fdp)[0], _load_puzzle, _check_puzzle),
    (lambda fdp: EDITION, read_edition, _check_part("edition", read_edition)),
    (lambda fdp: samples.moment(fdp)[0].map.to_dict(), read_map, _check_map),
    (lambda fdp: fdp.pick(_LAYOUTS), read_map, _check_map),
    (lambda fdp: tomllib.loads(samples.BOARD), _read_board, _check_board),
    (lambda fdp: samples.puzzle(fdp)[2], read_plan, _check_plan),
    (lambda fdp: read_value(None).to_dict(), read_value, _check_value),
    (_record, kingsolve.replay, lambda states, fdp: check_state(states[-1], fdp)),
    (_game, GameSession.resume, _check_game),
]
_SUFFIXES = [".json", ".toml", ".json", ".txt"]


def _written(data, suffix):
    if suffix == ".toml":
        with suppress(TypeError):  # TOML has no null
            return tomli_w.dumps(data).encode(errors="surrogatepass"), suffix
    return json.dumps(data).encode(), suffix.replace(".toml", ".json")


def seeds():
    raw = [
        RAW
        + bytes([kind, suffix])
        + bytes(8)
        + _written(_KINDS[kind][0](DataProvider(b"")), _SUFFIXES[suffix])[0]
        for kind in range(3, len(_KINDS))
        for suffix in (0, 1)
    ]
    return [*raw, *random_inputs(200)]


def run(fdp):
    (sample, read, check), suffix = fdp.pick(_KINDS), fdp.pick(_SUFFIXES)
    # The check's fdp come first, so that a plan meets the puzzle that it was taken from.
    rolled = fdp.take(8)
    if fdp.is_raw:
        content = fdp.rest()
    else:
        data, is_spliced = sample(DataProvider(rolled)), fdp.one_in(8)
        content, suffix = _written(data if is_spliced else edited(data, fdp), suffix)
        content = spliced(content, fdp) if is_spliced else content
    (path := Path(f"input{suffix}")).write_bytes(content)
    if (found := attempt(read, path)) is REFUSED:
        return False
    check(found, DataProvider(rolled if read is read_plan else rolled[::-1]))
    return True
