"""The types of the parts of states and answers, for annotations. Only kingsolve makes their instances."""

from kingsolve.game.edition import Edition
from kingsolve.game.errors import Fault
from kingsolve.game.map import Map
from kingsolve.game.position import Demand, Market, Player, Position
from kingsolve.lab.arena.match import Rating
from kingsolve.lab.bots.protocol import Bot
from kingsolve.puzzles.proving import Proof
from kingsolve.puzzles.review import Loss
from kingsolve.search.analysis import Iteration, Option
from kingsolve.search.results import MeasuredPlan, Risk

__all__ = [
    "Bot",
    "Demand",
    "Edition",
    "Fault",
    "Iteration",
    "Loss",
    "Map",
    "Market",
    "MeasuredPlan",
    "Option",
    "Player",
    "Position",
    "Proof",
    "Rating",
    "Risk",
]
