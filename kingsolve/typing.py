"""The types of the parts of states and answers, for annotations. Only kingsolve makes their instances."""

from kingsolve.advice.suggestion import Forecast, RankedMove, Risk
from kingsolve.best_round.results import MeasuredPlan
from kingsolve.bots.protocol import Bot, Search
from kingsolve.formats.games import Entry
from kingsolve.game.edition import Edition
from kingsolve.game.errors import Fault
from kingsolve.game.map import Map
from kingsolve.game.position import Demand, Market, Player, Position
from kingsolve.lab.arena.match import Rating
from kingsolve.puzzles.attempt import Loss
from kingsolve.puzzles.proving import Proof
from kingsolve.search.results import Iteration, Option
from kingsolve.session.review.results import PlayerReview, ReviewedDecision

__all__ = [
    "Bot",
    "Demand",
    "Edition",
    "Entry",
    "Fault",
    "Forecast",
    "Iteration",
    "Loss",
    "Map",
    "Market",
    "MeasuredPlan",
    "Option",
    "Player",
    "PlayerReview",
    "Position",
    "Proof",
    "RankedMove",
    "Rating",
    "ReviewedDecision",
    "Risk",
    "Search",
]
