"""An exact, fast solver for the board game Kings of Air and Steam."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kingsolve.public import *  # noqa: F403
else:
    # The names load on first use: the command starts with this file, and must first take charge of Ctrl-C.
    def __getattr__(name: str) -> object:
        if name in ("adapters", "puzzles"):
            return import_module(f"kingsolve.{name}")
        public = import_module("kingsolve.public")
        globals().update({key: getattr(public, key) for key in ("__all__", *public.__all__)})
        if name not in globals():
            raise AttributeError(f"module 'kingsolve' has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        __getattr__("__all__")
        return list(globals())
