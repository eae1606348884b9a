"""kingsolve inside other tools."""

from importlib import import_module
from typing import TYPE_CHECKING

if not TYPE_CHECKING:
    # Each needs an extra, so it loads on first use.
    def __getattr__(name: str) -> object:
        if name not in ("openspiel", "pettingzoo"):
            raise AttributeError(f"module 'kingsolve.adapters' has no attribute {name!r}")
        return import_module(f"kingsolve.adapters.{name}")
