"""The kernels' round search in the game's names: a quick plan, a proof, or a shortlist for CP-SAT."""

import math
from collections.abc import Sequence

from kingsolve._kernels.round_search import RoundSearch
from kingsolve.game.names import GOODS
from kingsolve.game.plan import Turn
from kingsolve.game.round import Round
from kingsolve.game.spelling import decode
from kingsolve.search.budget import Budget
from kingsolve.search.idea import Idea
from kingsolve.search.shortlist import Prospects, Shortlist
from kingsolve.search.standing import Standing

# The width and nodes of a guess, and the nodes of the proof that follows it.
_EFFORTS = ((3, 6000, 50_000), (6, 100_000, 1_000_000), (10, 1_000_000, 10**17))


class KernelSearch:
    """Reports plans and bounds to ``standing`` as it finds them."""

    def __init__(
        self, problem: Round, budget: Budget, standing: Standing, exclude: Sequence[Idea] = ()
    ) -> None:
        self._problem, self._budget, self._standing = problem, budget, standing
        self._finder = "heuristic"
        self._reported: int | None = None
        self._bounds_hold = True
        self._last_node = math.inf
        bans = [self._ban(idea) for idea in exclude]
        # Just below the plan in hand, so that the search finds a plan of its own.
        floor = None if standing.floor is None else standing.floor - 1
        self._kernel = RoundSearch(problem.game, problem.objective, floor, bans, self._poll, budget.work)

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
        if kernel.bound is not None and self._bounds_hold:
            self._standing.limit(kernel.bound)
        return self._budget.spent or kernel.nodes > self._last_node

    def guess(self, width: int, nodes: int) -> None:
        """Look for a good plan among the ``width`` most promising choices at each step. Proves nothing."""
        if not self._budget.spent:
            self._kernel.guess(width, nodes)
            self._poll()

    def prove(self) -> None:
        """Search to the end. While that drags on, ever wider guesses raise the plan that it must beat."""
        self._finder = "search"
        for width, guess_nodes, proof_nodes in _EFFORTS:
            self.guess(width, guess_nodes)
            finished = not self._budget.spent and self._kernel.prove(proof_nodes)
            self._poll()
            if finished:
                self._standing.close()
                return

    def prospects(
        self, floor: int, *, margin: int | None = None, thorough: bool = False, nodes: int | None = None
    ) -> Prospects | None:
        """The stops of all plans that could be worth more than ``floor``, by bounds alone.

        With a ``margin``, the floor rises to within that of the highest bound. ``thorough`` also keeps
        plans that others match, for a caller who may rule those others out. None if the budget, or the
        given number of nodes, runs out.
        """
        self._bounds_hold = False  # this pass solves nothing, so what it has passed is not ruled out
        self._last_node = math.inf if nodes is None else self._kernel.nodes + nodes
        marks = None if self._budget.spent else self._kernel.shortlist(floor, margin, thorough)
        if marks is None:
            return None
        floor, parts = marks
        shortlists = [
            (part[0], Shortlist(self._named(part[1]), self._named(part[2]), relays=bool(relays)))
            for relays, part in enumerate(parts)
            if part is not None
        ]
        return Prospects(floor, tuple(sorted(shortlists, key=lambda each: -each[0])))

    def _named(self, turns: list[list[int]]) -> tuple[frozenset[str], ...]:
        return tuple(frozenset(self._problem.board.hexes[at] for at in turn) for turn in turns)
