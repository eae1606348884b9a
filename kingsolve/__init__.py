"""An exact, fast solver for the board game Kings of Air and Steam."""

from kingsolve.formats.states import load, new_game, save
from kingsolve.game.errors import BadInput, IllegalMove, KingsolveError
from kingsolve.game.plan import Plan, Turn
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.search.check import check_plan

__all__ = [
    "BadInput",
    "IllegalMove",
    "KingsolveError",
    "Plan",
    "State",
    "Step",
    "Turn",
    "check_plan",
    "load",
    "new_game",
    "save",
]
