"""The kernels' round search in the game's names: a quick plan, a proof, or a shortlist for CP-SAT."""

from collections.abc import Sequence
from typing import Any

from kingsolve._kernels.best_round.solver import RoundSearch
from kingsolve.best_round.idea import Idea
from kingsolve.best_round.incumbent import Incumbent
from kingsolve.best_round.shortlist import Prospect
from kingsolve.best_round.what_if import WhatIf
from kingsolve.game.names import GOODS
from kingsolve.game.plan import Turn
from kingsolve.game.round_problem import RoundProblem
from kingsolve.game.step_packing import decode
from kingsolve.search.budget import Budget

# The width and nodes of a guess, and the nodes of the proof that follows it.
_EFFORTS = ((3, 6000, 50_000), (4, 100_000, 200_000), (4, 600_000, 10**17))


class KernelSearch:
    """Reports plans and bounds to ``standing`` as it finds them."""

    def __init__(
        self,
        problem: RoundProblem,
        budget: Budget,
        standing: Incumbent,
        exclude: Sequence[Idea] = (),
        what_if: WhatIf | None = None,
    ) -> None:
        """Of a what-if it heeds only some prohibitions: its bounds hold, but its plans may not meet it."""
        self._problem, self._budget, self._standing = problem, budget, standing
        self._finder = "heuristic"
        self._reported: int | None = None
        bans = [self._ban(idea) for idea in exclude]
        # Just below the plan in hand, so that the search finds a plan of its own.
        floor = None if standing.floor is None else standing.floor - 1
        barred = self._barred(what_if) if what_if else None
        self._kernel = RoundSearch(
            problem.game, problem.objective, floor, bans, self._poll, budget.work, barred
        )

    def close(self) -> None:
        """Free the kernel's tables now: it holds on to this object, so they would wait for a collection."""
        del self._kernel

    def _ban(self, idea: Idea) -> tuple[list[int] | None, list[tuple[int, int]], list[int] | None]:
        board = self._problem.board
        loaded = [i for i, factory in enumerate(board.map.factories) if factory.at in (idea.factories or ())]
        return (
            None if idea.factories is None else loaded,
            [(board.city_number[city], GOODS.index(good)) for city, good in idea.deliveries],
            None if idea.cards is None else [board.card_number[card] for card in idea.cards],
        )

    def _barred(self, what_if: WhatIf) -> dict[str, Any]:
        board = self._problem.board
        deliveries = [(d, GOODS) if isinstance(d, str) else (d[0], d[1:]) for d in what_if.forbid_deliveries]
        return {
            "fixed_cards": [(turn - 1, board.card_number[card]) for turn, card in what_if.fix_cards.items()],
            "cards": [board.card_number[card] for card in what_if.forbid_cards],
            "stops": [board.hex_number[at] for at in what_if.forbid_stops],
            "deliveries": [(board.city_number[c], GOODS.index(g)) for c, goods in deliveries for g in goods],
            "building": what_if.no_building,
        }

    def _poll(self) -> bool:
        kernel, board = self._kernel, self._problem.board
        if kernel.value != self._reported:
            self._reported = kernel.value
            cards, steps = kernel.plan()
            turns = [
                Turn(board.cards[card], tuple(decode(board, step) for turn, step in steps if turn == index))
                for index, card in enumerate(cards)
            ]
            self._standing.offer(self._problem.replay(turns), self._finder)
        if kernel.bound is not None:
            self._standing.limit(kernel.bound)
        return self._budget.spent

    def guess(self, width: int, nodes: int) -> None:
        """Look for a good plan among the ``width`` most promising choices at each step. Proves nothing."""
        if not self._budget.spent:
            self._kernel.guess(width, nodes)
            self._poll()

    def prove(self) -> None:
        """Search to the end. While that drags on, ever longer guesses raise the plan that it must beat."""
        self._finder = "search"
        for width, guess_nodes, proof_nodes in _EFFORTS:
            self.guess(width, guess_nodes)
            finished = not self._budget.spent and self._kernel.prove(proof_nodes)
            self._poll()
            if finished:
                self._standing.close()
                return

    @property
    def nodes(self) -> int:
        return self._kernel.nodes

    def prospects(self, floor: int, nodes: int | None) -> list[Prospect] | None:
        """Where the plans above a floor can be, by bounds alone, the most promising first.

        None if the budget or the nodes run out.
        """
        programs = None if self._budget.spent else self._kernel.shortlist(floor, nodes)
        if programs is None:
            return None
        prospects = [
            Prospect(
                marks["bound"], self._named(marks["stops"]), self._named(marks["places"]), marks["purchases"]
            )
            for marks in programs
        ]
        return sorted(prospects, key=lambda prospect: -prospect.bound)

    def _named(self, turns: list[dict[int, int]]) -> list[dict[str, int]]:
        hexes = self._problem.board.hexes
        return [{hexes[at]: bound for at, bound in turn.items()} for turn in turns]
