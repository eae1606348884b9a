"""The public names, which the package hands out as its own."""

from kingsolve.advice.move import suggest_move
from kingsolve.advice.plan import suggest_plan
from kingsolve.formats.editing import edit, edit_player
from kingsolve.formats.records import replay
from kingsolve.formats.states import load, new_game, save
from kingsolve.game.errors import BadInput, IllegalMove, KingsolveError, NoPlan
from kingsolve.game.plan import Plan, Turn
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.lab.arena.match import Match
from kingsolve.lab.arena.run import arena
from kingsolve.lab.bots.protocol import Limits
from kingsolve.picture import to_svg
from kingsolve.search.analysis import Analysis
from kingsolve.search.check import Verdict, check_plan
from kingsolve.search.expectimax import Expectimax
from kingsolve.search.mcts import Mcts
from kingsolve.search.results import Progress, Solution, Suggestion
from kingsolve.search.what_if import WhatIf
from kingsolve.solve import solve_round

__all__ = [
    "Analysis",
    "BadInput",
    "Expectimax",
    "IllegalMove",
    "KingsolveError",
    "Limits",
    "Match",
    "Mcts",
    "NoPlan",
    "Plan",
    "Progress",
    "Solution",
    "State",
    "Step",
    "Suggestion",
    "Turn",
    "Verdict",
    "WhatIf",
    "arena",
    "check_plan",
    "edit",
    "edit_player",
    "load",
    "new_game",
    "replay",
    "save",
    "solve_round",
    "suggest_move",
    "suggest_plan",
    "to_svg",
]
