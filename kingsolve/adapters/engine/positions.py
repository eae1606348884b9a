"""A request's position. Its edition and its map are read once, however many requests write them out."""

import json
from functools import lru_cache
from typing import Any

from kingsolve.best_round.request import RoundRequest, read_request
from kingsolve.formats.editions import edition_from
from kingsolve.formats.maps.map import map_from
from kingsolve.game.edition import Edition
from kingsolve.game.map import Map

_KEPT = 16


def read_given(source: Any, player: Any = None, objective: Any = None) -> RoundRequest:
    if isinstance(source, dict):
        source = dict(source)
        # Never a file's path, nor a layout, which may name files: they can change between two calls.
        if isinstance(edition := source.get("edition"), dict):
            source["edition"] = _edition(json.dumps(edition))
        if isinstance(map := source.get("map"), dict) and "boards" not in map:
            source["map"] = _map(json.dumps(map))
    return read_request(source, player, objective)


@lru_cache(maxsize=_KEPT)
def _edition(text: str) -> Edition:
    return edition_from(json.loads(text), "position: edition", None)


@lru_cache(maxsize=_KEPT)
def _map(text: str) -> Map:
    return map_from(json.loads(text), None, "position: map", None)
