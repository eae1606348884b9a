"""A puzzle as a short file."""

from dataclasses import replace
from typing import Any

from kingsolve.best_round.request import puzzle_id
from kingsolve.game.plan import Plan, Turn
from kingsolve.game.position import Position
from kingsolve.puzzles.puzzle import Puzzle

_PLAYER_DEFAULTS = {"airship": 1, "train": 1, "hold": {}, "depots": {}}


def position_keys(position: Position, edition: object, map: object) -> dict[str, Any]:
    """The position less its defaults. ``edition`` and ``map`` are bundled names, or written out."""
    keys = position.to_dict()
    printed = {city.name: {"room": city.demand} for city in position.map.cities}
    keys["factories"] = {at: stock for at, stock in keys["factories"].items() if stock}
    keys["cities"] = {name: city for name, city in keys["cities"].items() if city != printed[name]}
    keys["players"] = [
        {key: value for key, value in player.items() if value != _PLAYER_DEFAULTS.get(key)}
        for player in keys["players"]
    ]
    return {key: value for key, value in keys.items() if value} | {"map": map, "edition": edition}


def puzzle_keys(position: dict[str, Any], puzzle: Puzzle) -> dict[str, Any]:
    assert puzzle.runner_up is not None
    question = position | {"objective": puzzle.objective}
    turns = (
        Turn(turn.card, tuple(replace(step, path=None) for step in turn.steps))
        for turn in puzzle.solution.turns
    )
    study = {
        "id": puzzle_id(question),
        "difficulty": puzzle.difficulty,
        "themes": list(puzzle.themes),
        **{
            key: {"value": lesser.value, "deliveries": list(map(list, lesser.deliveries))}
            for key, lesser in (("obvious", puzzle.obvious), ("runner_up", puzzle.runner_up))
        },
        "solution": Plan(puzzle.player, tuple(turns)).to_dict()["turns"],
    }
    return question | {"optimum": puzzle.optimum, "puzzle": study}
