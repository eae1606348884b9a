"""The kernels' branch and bound, wrapped for Python: a heuristic plan, a proof, or subproblems for CP-SAT."""

from collections.abc import Sequence
from typing import Any

from kingsolve._kernels.best_round.solver import RoundSearch
from kingsolve.best_round.incumbent import Incumbent
from kingsolve.best_round.shortlist import Idea, Subproblem
from kingsolve.best_round.what_if import WhatIf
from kingsolve.game.names import GOODS
from kingsolve.game.plan import Turn
from kingsolve.game.round_problem import RoundProblem
from kingsolve.game.step_packing import decode
from kingsolve.search.budget import Budget

# For each stage: the heuristic's width and node limit, then the node limit of the exact search.
_STAGES = ((3, 6000, 50_000), (4, 100_000, 200_000), (4, 600_000, 10**17))


class KernelSearch:
    """A search that reports plans and bounds to ``incumbent`` as it finds them.

    It applies only some prohibitions of a what-if: its bounds are valid, but its plans may violate it.
    """

    def __init__(
        self,
        problem: RoundProblem,
        budget: Budget,
        incumbent: Incumbent,
        exclude: Sequence[Idea] = (),
        what_if: WhatIf | None = None,
    ) -> None:
        self._problem, self._budget, self._incumbent = problem, budget, incumbent
        self._source = "heuristic"
        self._reported: int | None = None
        excluded = [self._encode_idea(idea) for idea in exclude]
        # One below the incumbent, so that the search also finds a plan of equal value.
        floor = None if incumbent.value is None else incumbent.value - 1
        forbidden = self._encode_what_if(what_if) if what_if else None
        self._kernel = RoundSearch(
            problem.game, problem.objective, floor, excluded, self._poll, budget.work, forbidden
        )

    def close(self) -> None:
        """Free the kernel's tables now. A reference cycle would keep them until garbage collection."""
        del self._kernel

    def _encode_idea(self, idea: Idea) -> tuple[list[int] | None, list[tuple[int, int]], list[int] | None]:
        board = self._problem.board
        loaded = [i for i, factory in enumerate(board.map.factories) if factory.at in (idea.factories or ())]
        return (
            None if idea.factories is None else loaded,
            [(board.city_number[city], GOODS.index(good)) for city, good in idea.deliveries],
            None if idea.cards is None else [board.card_number[card] for card in idea.cards],
        )

    def _encode_what_if(self, what_if: WhatIf) -> dict[str, Any]:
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
            self._incumbent.offer(self._problem.replay(turns), self._source)
        if kernel.bound is not None:
            self._incumbent.tighten(kernel.bound)
        return self._budget.spent

    def guess(self, width: int, nodes: int) -> None:
        """Look for a good plan among the ``width`` most promising choices at each step. Proves nothing."""
        if not self._budget.spent:
            self._kernel.guess(width, nodes)
            self._poll()

    def prove(self) -> None:
        """Search to optimality. Longer and longer heuristic runs in between improve the incumbent."""
        self._source = "search"
        for width, guess_nodes, proof_nodes in _STAGES:
            self.guess(width, guess_nodes)
            finished = not self._budget.spent and self._kernel.prove(proof_nodes)
            self._poll()
            if finished:
                self._incumbent.mark_proved()
                return

    @property
    def nodes(self) -> int:
        return self._kernel.nodes

    def subproblems(self, floor: int, nodes: int | None) -> list[Subproblem] | None:
        """The subproblems whose bound exceeds ``floor``, highest bound first.

        Return None if the budget or ``nodes`` runs out.
        """
        found = None if self._budget.spent else self._kernel.shortlist(floor, nodes)
        if found is None:
            return None
        subproblems = [
            Subproblem(
                each["bound"], self._named(each["stops"]), self._named(each["places"]), each["purchases"]
            )
            for each in found
        ]
        return sorted(subproblems, key=lambda subproblem: -subproblem.bound)

    def _named(self, turns: list[dict[int, int]]) -> list[dict[str, int]]:
        hexes = self._problem.board.hexes
        return [{hexes[at]: bound for at, bound in turn.items()} for turn in turns]
