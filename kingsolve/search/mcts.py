"""Monte Carlo tree search: ``Mcts``."""

import threading
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from kingsolve._kernels.search.mcts import Tree
from kingsolve._kernels.search.root import Line
from kingsolve.formats.read import Source
from kingsolve.formats.states import as_state
from kingsolve.formats.values import read_value
from kingsolve.game.arguments import check_count, seed_bits
from kingsolve.game.errors import BadInput
from kingsolve.game.state import State
from kingsolve.game.value import GAME_TURNS, Value
from kingsolve.search.budget import MAX_THREADS
from kingsolve.search.decision import Decision, budget_for, check_depth, deciding_seat, describe_search
from kingsolve.search.params import SearchParams, check_params
from kingsolve.search.results import Analysis, Option

MAX_MEMORY = 65_536  # MiB

_BASELINE_BEAM_SHARE = 0.05  # with random playouts


@dataclass(frozen=True)
class Tally:
    """The simulations of one line: their number, and sums of the player's results."""

    line: int
    sums: Counter[str]

    @property
    def visits(self) -> int:
        return self.sums["visits"]

    def mean(self, key: str) -> float:
        return self.sums[key] / self.visits


class Mcts:
    """Monte Carlo tree search. Keep one for a whole game: it reuses its trees within a round.

    Args:
        threads: Threads, each of which grows its own tree.
        memory: MiB for all the trees. A full tree stops growing, and the search goes on.
        value: The evaluation's weights: a bundled name, a file or a dict.
        playouts: ``"purposeful"`` plays the evaluation's best moves beyond the tree. ``"random"`` plays
            uniformly to the end of the game, as a baseline.
        params: Numbers for tuning the search.
    """

    def __init__(
        self,
        *,
        threads: int = 1,
        memory: int = 128,
        value: Source | Value | None = None,
        playouts: str = "purposeful",
        params: SearchParams | None = None,
    ) -> None:
        if playouts not in ("purposeful", "random"):
            raise BadInput(f"playouts: {playouts!r} is neither 'purposeful' nor 'random'")
        self._playouts = playouts
        self._threads = check_count("threads", threads, MAX_THREADS)
        self._memory = check_count("memory", memory, MAX_MEMORY)
        self.value = read_value(value)
        self._params = check_params(params)
        self._trees: list[Tree] = []
        self._grown_for: tuple[object, ...] = ()
        self._earlier: Line | None = None
        self._lock = threading.Lock()

    def __getstate__(self) -> tuple[Any, ...]:
        return self._threads, self._memory, self.value.to_dict(), self._playouts, self._params

    def __setstate__(self, kept: tuple[Any, ...]) -> None:
        Mcts.__init__(
            self, **dict(zip(("threads", "memory", "value", "playouts", "params"), kept, strict=False))
        )

    def __deepcopy__(self, memo: object) -> "Mcts":
        return Mcts(
            threads=self._threads,
            memory=self._memory,
            value=self.value,
            playouts=self._playouts,
            params=self._params,
        )

    def __repr__(self) -> str:
        options = {"threads": self._threads, "memory": self._memory, "playouts": self._playouts}
        return describe_search(
            "mcts",
            options,
            {"threads": 1, "memory": 128, "playouts": "purposeful"},
            self.value,
            self._params,
        )

    def search(
        self,
        state: State | Source,
        *,
        player: int | str | None = None,
        time_limit: float | None = None,
        work: int | None = None,
        depth: int | None = None,
        seed: int | None = None,
        stop: threading.Event | None = None,
    ) -> Analysis:
        """Search the player's decision until a limit is met; with neither time nor work, for a second.

        Args:
            state: A state, or a position's file or dict.
            player: The seat or name that decides. By default, the position's ``to_plan`` or the seat to move.
            time_limit: Seconds.
            work: A limit on the positions visited. It reads no clock, so the result repeats.
            depth: Turns, of all the players, that a simulation runs. By default, to the end of the round.
            seed: The seed of the simulations. By default, a new one.
            stop: An event that ends the search early, with the best answer so far.

        Returns:
            The options at this decision, the best first, and the search's statistics.

        Raises:
            BadInput: The player has nothing to decide, or an argument is out of range.
        """
        depth = check_depth(depth)
        budget = budget_for(time_limit, work, stop, ends=False)
        state, params = as_state(state), self._params
        decision = Decision(state, deciding_seat(state, player), self.value, budget, params=params)
        if isinstance(solved := decision.solve_last_turn("mcts"), Analysis):
            return solved
        decision.propose(
            params.mcts_lines, _BASELINE_BEAM_SHARE if self._playouts == "random" else params.mcts_beam_share
        )
        with self._lock:
            trees = self._trees_for(decision, depth)
            reused = sum(tree.node_count for tree in trees)
            before = sum(tree.work for tree in trees)
            decision.include(decision.rest_of(self._earlier))
            decision.include(solved)
            tallies = simulate(decision, trees, depth, seed)
            self._earlier = self._earlier if decision.single else decision.kernel.lines[tallies[0].line]
            options = _options(decision, tallies)
            end = GAME_TURNS if self._playouts == "random" else _horizon(decision, depth)
            horizon = end - decision.kernel.turns_played
            return Analysis(
                engine="mcts",
                player=decision.seat,
                options=options,
                line=decision.named(trees[0].principal_line(tallies[0].line)),
                turns=max(min(1, horizon), *(tree.turns for tree in trees)),
                depth=max(len(options[0].steps), *(tree.depth for tree in trees)),
                horizon=horizon,
                nodes=sum(tree.node_count for tree in trees),
                work=decision.kernel.work + decision.other_work + sum(tree.work for tree in trees) - before,
                selective=(
                    "lines from a beam",
                    f"the {params.tree_width} best turns at a decision",
                    "cards drawn by the policy",
                ),
                simulations=sum(tree.simulations for tree in trees),
                reused=reused,
                seconds=budget.elapsed,
            )

    def _trees_for(self, decision: Decision, depth: int | None) -> list[Tree]:
        purpose = (decision.evaluator, decision.seat, _horizon(decision, depth))
        if purpose[:2] != self._grown_for[:2]:
            self._earlier = None
        if purpose != self._grown_for or any(tree.half_full for tree in self._trees):
            self._trees.clear()  # first, so that old and new are never held together
            self._trees = new_trees(decision, self._threads, self._memory, self._playouts == "random")
            self._grown_for = purpose
        return self._trees


def new_trees(decision: Decision, threads: int, memory: int = 128, at_random: bool = False) -> list[Tree]:
    try:
        return [
            Tree(decision.evaluator, vars(decision.params), memory * 2**20 // threads, at_random)
            for _ in range(threads)
        ]
    except MemoryError:
        raise BadInput(f"memory: this machine cannot give {memory:,} MiB") from None


def _horizon(decision: Decision, depth: int | None) -> int:
    return decision.horizon(depth) if depth else decision.round_end


def simulate(decision: Decision, trees: Sequence[Tree], depth: int | None, seed: int | None) -> list[Tally]:
    """Spend the rest of the budget on the decision's lines. Returns those tried, the best first."""
    bits, work = seed_bits(seed), decision.work_left
    for i, tree in enumerate(trees):
        tree.set_root(decision.kernel, _horizon(decision, depth), (bits + (i << 48)) % 2**64)
        decision.bind(tree, None if work is None else work // len(trees))
    _run_together(trees)
    tallies = [Tally(line, Counter()) for line in range(len(trees[0].results()))]
    for tree in trees:
        for tally, sums in zip(tallies, tree.results(), strict=True):
            tally.sums.update(sums)
    # A line that was dropped early has a mean from few simulations, which luck may have raised.
    enough = max(tally.visits for tally in tallies) / 2
    tried = [tally for tally in tallies if tally.visits]
    return sorted(tried, key=lambda tally: (tally.visits < enough, -tally.mean("utility")))


def _run_together(trees: Sequence[Tree]) -> None:
    if len(trees) == 1:
        trees[0].run()
        return
    with ThreadPoolExecutor(len(trees) - 1, "kingsolve-mcts") as pool:
        others = [pool.submit(tree.run) for tree in trees[1:]]
        try:
            trees[0].run()
        except BaseException:
            for tree in trees:
                tree.halt()
            raise
        for other in others:
            other.result()


def _options(decision: Decision, tallies: Sequence[Tally]) -> tuple[Option, ...]:
    lines = decision.kernel.lines
    return tuple(
        decision.option(lines[t.line], {key: t.mean(key) for key in t.sums}, t.visits) for t in tallies
    )
