"""A caller's program, which must run and pass ``mypy --strict``.

Strict mode reports an ignore that is not needed, so each one proves that a mistake is caught.
"""

import threading
from typing import TYPE_CHECKING, assert_type

import kingsolve
from kingsolve.puzzles import Puzzle, list_puzzles, load_puzzle


def cash_after(verdict: kingsolve.Verdict) -> int:
    return verdict.cash or 0


def show(progress: kingsolve.Progress) -> None:
    assert_type(progress.plan.cards, tuple[str, ...])


state = kingsolve.edit_player(kingsolve.new_game(2, seed=1), "Red", cash=20, hold={"food": 1})
state = kingsolve.edit(state, factories={"C6": 3}, tiles={"Omaha": None})
assert_type(state.players[0].cash, int)
assert_type(state.legal_moves(), list[kingsolve.Step])
plan = kingsolve.suggest_plan(state, work=2000, stop=threading.Event())
assert_type(plan.win_chance, float)
assert_type(plan.turns[0].steps[0].to, str | None)
try:
    best = kingsolve.solve_round(state, {"cash": 1}, "search", work=2000, on_progress=show)
    assert_type(best.alternatives, tuple[kingsolve.Solution, ...])
except kingsolve.NoPlan as error:
    assert_type(error.impossible, bool)
assert_type(kingsolve.Mcts().search(state, work=2000).best.win_chance, float)
print(cash_after(kingsolve.check_plan(state, plan)))

if TYPE_CHECKING:
    assert_type(kingsolve.arena(["random", "greedy"], 2).bots[0].win_rate, float)
    assert_type(load_puzzle(list_puzzles()[0].id), Puzzle)
    kingsolve.suggest_plan(state, time_limit="1")  # type: ignore[arg-type]
    kingsolve.edit_player(state, 0, money=3)  # type: ignore[call-arg]
    state.players[0].hold["food"] = 2  # type: ignore[index]
    plan.score = 3  # type: ignore[misc]
