"""The bundled maps, by name."""

from functools import cache, lru_cache

from kingsolve.formats.errors import check_extent, fault
from kingsolve.formats.maps.grid import bundled_board_names
from kingsolve.formats.maps.layout import assemble, read_layout
from kingsolve.formats.read import DATA, read_file
from kingsolve.game.map import Map

DEFAULT_MAP = "continent-1"

# Names that stand for one map or another, by the number of players.
_BY_PLAYERS = {
    DEFAULT_MAP: {
        2: "continent-small-1",
        **dict.fromkeys((3, 4), "continent-medium-1"),
        **dict.fromkeys((5, 6, 7), "continent-large-1"),
    }
}


def bundled_map_names() -> tuple[str, ...]:
    """The names of whole maps. Names of large boards, alone or joined by ``+``, are maps as well."""
    return (*_BY_PLAYERS, *_fixed_names())


def bundled_map(name: str, players: int | None) -> Map | None:
    """The map with this name for so many players, or None if the name is not a bundled one."""
    if sizes := _BY_PLAYERS.get(name):
        if players is None or players not in sizes:
            fixed = ", ".join(dict.fromkeys(sizes.values()))
            raise fault(name, "", f"needs a number of players from 2 to 7; without one, choose from {fixed}")
        name = sizes[players]
    if name in _fixed_names():
        return _fixed(name)
    is_file = name.lower().endswith((".toml", ".json"))
    if not is_file and any(part in bundled_board_names() for part in name.split("+")):
        return _chosen(name)
    return None


@cache
def _fixed_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in (DATA / "maps").glob("*.toml")))


@cache
def _fixed(name: str) -> Map:
    # The tests check these networks, which saves every run the import of NetworkX.
    return assemble(read_file(DATA / "maps" / f"{name}.toml"), None, name)


@lru_cache(maxsize=64)
def _chosen(name: str) -> Map:
    check_extent(parts := name.split("+"), name)
    if files := [part for part in parts if part.lower().endswith((".toml", ".json"))]:
        raise fault(name, "", f"only bundled boards can be joined by +; put {files[0]} in a layout file")
    return read_layout({"boards": parts}, None, name)
