"""The public API. ``kingsolve/__init__.py`` imports it on first use and re-exports these names."""

from kingsolve.advice.move import rank_moves, suggest_move
from kingsolve.advice.plan import evaluate_plan, suggest_plan, warm_up
from kingsolve.advice.suggestion import Evaluation, Suggestion
from kingsolve.best_round.check import Verdict, check_plan
from kingsolve.best_round.results import Progress, Solution
from kingsolve.best_round.solve import solve_round
from kingsolve.best_round.what_if import WhatIf
from kingsolve.bots.protocol import Limits
from kingsolve.draw.svg import to_svg
from kingsolve.formats.edits import edit, edit_player
from kingsolve.formats.games import GameRecord
from kingsolve.formats.records import load_game, replay
from kingsolve.formats.states import load, new_game, save
from kingsolve.game.errors import BadInput, IllegalMove, KingsolveError, NoPlan
from kingsolve.game.plan import Plan, Turn
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.lab.arena.match import Match
from kingsolve.lab.arena.run import arena
from kingsolve.search.expectimax import Expectimax
from kingsolve.search.mcts import Mcts
from kingsolve.search.params import SearchParams
from kingsolve.search.results import Analysis
from kingsolve.search.toolkit import Evaluator
from kingsolve.session.review.exercise import Exercise
from kingsolve.session.review.results import GameReview
from kingsolve.session.review.run import review

__all__ = [
    "Analysis",
    "BadInput",
    "Evaluation",
    "Evaluator",
    "Exercise",
    "Expectimax",
    "GameRecord",
    "GameReview",
    "IllegalMove",
    "KingsolveError",
    "Limits",
    "Match",
    "Mcts",
    "NoPlan",
    "Plan",
    "Progress",
    "SearchParams",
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
    "evaluate_plan",
    "load",
    "load_game",
    "new_game",
    "rank_moves",
    "replay",
    "review",
    "save",
    "solve_round",
    "suggest_move",
    "suggest_plan",
    "to_svg",
    "warm_up",
]
