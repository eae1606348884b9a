"""The rules again, in plain Python, written apart from the kernels so that the two can disagree.

Nothing here imports kingsolve. Positions and steps come and go as the dicts of the file formats:

    game = load(position)            # the edition and the map written out
    apply(game, legal_steps(game)[0])
    position = write(game)

    measure_plan(game, plan)         # .score, .cash and .value; raises Illegal
    best_round(game, seat, "cash")   # the optimum, by trying everything
"""

from .position import Game, load, write
from .rounds import Measure, best_round, measure_plan
from .steps import Illegal, canonical, step_key
from .table import apply, chances, legal_steps, perft, play, scores, to_move, view, winners

__all__ = [
    "Game",
    "Illegal",
    "Measure",
    "apply",
    "best_round",
    "canonical",
    "chances",
    "legal_steps",
    "load",
    "measure_plan",
    "perft",
    "play",
    "scores",
    "step_key",
    "to_move",
    "view",
    "winners",
    "write",
]
