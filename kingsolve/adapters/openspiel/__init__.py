"""Importing this registers the OpenSpiel game ``kingsolve``."""

from kingsolve.game.errors import needs_extra

with needs_extra("openspiel", "The OpenSpiel game"):
    import pyspiel

from kingsolve.adapters.openspiel.game import GAME_TYPE, SpielGame, from_state, to_record, to_state
from kingsolve.adapters.openspiel.guests import Guest, IsMcts
from kingsolve.adapters.openspiel.visitor import KingsolveBot

__all__ = ["Guest", "IsMcts", "KingsolveBot", "from_state", "to_record", "to_state"]

pyspiel.register_game(GAME_TYPE, SpielGame)
