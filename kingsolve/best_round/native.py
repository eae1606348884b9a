"""The kernels' branch and bound, wrapped for Python: a heuristic plan, a proof, or subproblems for CP-SAT."""

import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from operator import methodcaller
from typing import Any, NamedTuple, TypeVar

from kingsolve._kernels.best_round.solver import RoundSearch, Tree
from kingsolve.best_round.beam import beam_plan
from kingsolve.best_round.incumbent import Incumbent
from kingsolve.best_round.shortlist import Idea, Subproblem
from kingsolve.best_round.what_if import Delivery, WhatIf, meets
from kingsolve.game.names import GOODS
from kingsolve.game.plan import Turn
from kingsolve.game.round_problem import RoundProblem
from kingsolve.game.step_packing import decode
from kingsolve.search.budget import Budget

_ALL_NODES = _ABOVE_ALL = 2**60
_POLL_SECONDS = 0.005

# For each stage: the beam's width, the heuristic's width and nodes, and the exact search's nodes.
_STAGES = (
    (0, 3, 6000, 15_000),
    (64, 4, 10_000, 150_000),
    (512, 4, 60_000, 700_000),
    (2048, 6, 300_000, _ALL_NODES),
)

_Result = TypeVar("_Result")


class KernelWhatIf(NamedTuple):
    """A what-if in the kernels' numbers. Sets of cards and of cities are bits; deliveries are by good."""

    fixed_cards: list[tuple[int, int]]  # turn from 0, and card
    required_cards: int
    barred_cards: int
    required_stops: list[int]
    barred_stops: list[int]
    required_cities: int
    required_deliveries: list[int]
    barred_deliveries: list[int]
    keep_cash: int
    no_building: bool


def _encode_what_if(what_if: WhatIf, problem: RoundProblem) -> KernelWhatIf:
    board = problem.board

    def cards(names: Iterable[str]) -> int:
        return sum(1 << board.card_number[card] for card in names)

    def cities(deliveries: Iterable[Delivery], good: str | None) -> int:
        pairs = ((each, None) if isinstance(each, str) else each for each in deliveries)
        return sum(1 << board.city_number[city] for city, named in pairs if named == good)

    required, barred = what_if.require_deliveries, what_if.forbid_deliveries
    return KernelWhatIf(
        [(turn - 1, board.card_number[card]) for turn, card in what_if.fix_cards.items()],
        cards(card for card in what_if.require_cards if card not in problem.player.cards),
        cards(what_if.forbid_cards),
        [board.hex_number[at] for at in what_if.require_stops],
        [board.hex_number[at] for at in what_if.forbid_stops],
        cities(required, None),
        [cities(required, good) for good in GOODS],
        [cities(barred, good) | cities(barred, None) for good in GOODS],
        what_if.keep_cash,
        what_if.no_building,
    )


def _suits_laid_cards(what_if: WhatIf, problem: RoundProblem) -> bool:
    """The kernels see only the flights and cards that are still to come."""
    player = problem.player
    return (
        all(what_if.fix_cards.get(turn, card) == card for turn, card in enumerate(player.cards, 1))
        and set(player.cards).isdisjoint(what_if.forbid_cards)
        and set(player.extra_cards).isdisjoint(what_if.require_cards)
    )


def _encode_idea(
    idea: Idea, problem: RoundProblem
) -> tuple[list[int] | None, list[tuple[int, int]], list[int] | None]:
    board = problem.board
    loaded = [i for i, factory in enumerate(board.map.factories) if factory.at in (idea.factories or ())]
    return (
        None if idea.factories is None else loaded,
        [(board.city_number[city], GOODS.index(good)) for city, good in idea.deliveries],
        None if idea.cards is None else [board.card_number[card] for card in idea.cards],
    )


class KernelSearch:
    """A search that reports plans and bounds to ``incumbent`` as it finds them, in the caller's thread."""

    def __init__(
        self,
        problem: RoundProblem,
        budget: Budget,
        incumbent: Incumbent,
        exclude: Sequence[Idea] = (),
        what_if: WhatIf | None = None,
        threads: int = 1,
    ) -> None:
        self._problem, self._budget, self._incumbent, self._threads = problem, budget, incumbent, threads
        self._what_if = what_if or WhatIf()
        self._source = "heuristic"
        self._reported: int | None = None
        self._bans = [_encode_idea(idea, problem) for idea in exclude]
        self._halted, self._is_shortlisting = threading.Event(), False
        # One below the incumbent, so that the search also finds a plan of equal value.
        floor = None if incumbent.value is None else incumbent.value - 1
        self._tree = Tree(floor if _suits_laid_cards(self._what_if, problem) else _ABOVE_ALL)
        self._kernels = [self._new_kernel(0, self._poll)]

    def _new_kernel(self, thread: int, poll: Callable[[], bool]) -> RoundSearch:
        problem, work = self._problem, self._budget.work
        what_if = _encode_what_if(self._what_if, problem) if self._what_if else None
        share = work and -(-work // self._threads)
        return RoundSearch(
            self._tree, thread, problem.game, problem.objective, self._bans, what_if, poll, share
        )

    def close(self) -> None:
        """Free the kernels' tables now. A reference cycle would keep them until garbage collection."""
        self._kernels.clear()

    @property
    def nodes(self) -> int:
        return sum(kernel.nodes for kernel in self._kernels)

    def _poll(self) -> bool:
        bound, board = self._tree.bound, self._problem.board
        if found := self._tree.best_plan(self._reported):
            self._reported, cards, steps = found
            turns = [
                Turn(board.cards[card], tuple(decode(board, step) for turn, step in steps if turn == index))
                for index, card in enumerate(cards)
            ]
            outcome = self._problem.replay(turns)
            if not meets(outcome, self._what_if):
                raise RuntimeError(f"the search's plan does not meet the what-if: {outcome}")
            self._incumbent.offer(outcome, self._source)
        if self._is_shortlisting:  # the tree's bound then leaves out the itineraries that are listed
            return self._budget.spent
        if bound is not None:
            self._incumbent.tighten(bound)
        if found and found[0] >= self._incumbent.bound:  # such as the value of the plan ranked before
            self._tree.raise_floor(_ABOVE_ALL)
        return self._budget.spent

    def _open(self) -> bool:
        return not self._budget.spent and self._kernels[0].open()

    def _in_threads(
        self, run: Callable[[RoundSearch], _Result], first: Callable[[], object] = tuple
    ) -> list[_Result]:
        """Run on each thread's kernel. This thread calls ``first`` before it joins in."""
        main, budget, halted = self._kernels[0], self._budget, self._halted
        if self._threads == 1:
            first()
            return [run(main)]
        for thread in range(len(self._kernels), self._threads):
            self._kernels.append(self._new_kernel(thread, lambda: halted.is_set() or budget.spent))
        with ThreadPoolExecutor(self._threads - 1, "kingsolve-search") as pool:
            try:
                futures = [pool.submit(run, kernel) for kernel in self._kernels[1:]]
                first()
                own = run(main)
                while wait(futures, _POLL_SECONDS).not_done:
                    self._poll()
            except BaseException:
                halted.set()
                raise
        return [own, *(future.result() for future in futures)]

    def guess(self, width: int, nodes: int) -> None:
        """Look for a good plan among the ``width`` most promising choices at each step. Proves nothing."""
        if self._open():
            self._kernels[0].guess(width, nodes)
            self._poll()

    def beam(self, width: int) -> None:
        """Look for a good plan with the advice's beam. It cannot exclude ideas, and needs four turns."""
        if self._bans or self._problem.turn or self._budget.spent:
            return
        if outcome := beam_plan(self._problem, width, self._what_if, self._budget):
            self._incumbent.offer(outcome, "beam")
            self._tree.raise_floor(outcome.value)

    def _improve(self, beam: int, width: int, nodes: int) -> None:
        if beam:
            self.beam(beam)
        self.guess(width, nodes)

    def prove(self, most_nodes: int | None = None) -> None:
        """Search to optimality. Longer and longer heuristic runs in between improve the incumbent."""
        self._source = "search"
        for *heuristics, nodes in _STAGES:
            nodes = min(nodes, ((most_nodes or _ALL_NODES) - self.nodes) // self._threads)
            if nodes <= 0 or not self._open():
                return
            self._in_threads(methodcaller("prove", nodes), partial(self._improve, *heuristics))
            self._poll()
            if self._tree.is_searched:
                self._incumbent.mark_proved()
                return

    def subproblems(self, floor: int, nodes: int | None) -> list[Subproblem] | None:
        """The subproblems whose bound exceeds ``floor``, highest bound first. No proof can follow.

        Return None if the budget or ``nodes`` runs out.
        """
        self._is_shortlisting = True
        self._tree.restart(floor)
        if not self._open():
            return None
        found = self._in_threads(lambda kernel: kernel.shortlist((nodes or _ALL_NODES) // self._threads))
        if not self._tree.is_searched:
            return None
        ranks = sorted({rank for lists in found for rank in lists})
        subproblems = [self._merged([lists[rank] for lists in found if rank in lists]) for rank in ranks]
        return sorted(subproblems, key=lambda subproblem: -subproblem.bound)

    def _merged(self, lists: list[dict[str, Any]]) -> Subproblem:
        """One purchase plan's shortlists from each thread."""

        def hexes(key: str) -> list[dict[str, int]]:
            turns = zip(*(each[key] for each in lists), strict=True)
            pairs = (sorted(pair for bounds in turn for pair in bounds.items()) for turn in turns)
            return [{self._problem.board.hexes[at]: bound for at, bound in turn} for turn in pairs]

        bound = max(each["bound"] for each in lists)
        return Subproblem(bound, hexes("stops"), hexes("places"), lists[0]["purchases"])
