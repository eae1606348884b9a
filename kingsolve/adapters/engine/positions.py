"""A request's position. Its edition and its map are read once, however many requests write them out."""

import json
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from kingsolve.formats.editions import edition_from
from kingsolve.formats.maps import map_from
from kingsolve.formats.positions import read_puzzle
from kingsolve.game.edition import Edition
from kingsolve.game.map import Map
from kingsolve.game.state import State, state_at

_KEPT = 16


@dataclass(frozen=True)
class Given:
    """A state, with the objective and the optimum that it states if it is a puzzle."""

    state: State
    stated: str | dict[str, int] | None
    optimum: int | None

    def objective(self, wanted: Any) -> Any:
        return wanted if wanted is not None else "score" if self.stated is None else self.stated

    def keys(self, seat: int, objective: object) -> dict[str, int]:
        """The optimum, if this is the question that the puzzle asks."""
        asked = (seat, objective) == (self.state.to_plan, self.stated)
        return {"optimum": self.optimum} if asked and self.optimum is not None else {}


def read_given(source: Any) -> Given:
    if isinstance(source, dict):
        source = dict(source)
        # Never a file's path, nor a layout, which may name files: they can change between two calls.
        if isinstance(edition := source.get("edition"), dict):
            source["edition"] = _edition(json.dumps(edition))
        if isinstance(map := source.get("map"), dict) and "boards" not in map:
            source["map"] = _map(json.dumps(map))
    position, objective, optimum = read_puzzle(source)
    return Given(state_at(position), objective, optimum)


@lru_cache(maxsize=_KEPT)
def _edition(text: str) -> Edition:
    return edition_from(json.loads(text), "position: edition", None)


@lru_cache(maxsize=_KEPT)
def _map(text: str) -> Map:
    return map_from(json.loads(text), None, "position: map", None)
