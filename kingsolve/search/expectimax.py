"""Expectimax with iterative deepening: ``Expectimax``."""

import math
import threading
from dataclasses import KW_ONLY, dataclass, fields, replace
from typing import Any

from kingsolve._kernels.search import expectimax as kernels
from kingsolve.formats.read import Source
from kingsolve.formats.states import as_state
from kingsolve.formats.values import read_value
from kingsolve.game.arguments import check_count, check_flag, seed_bits
from kingsolve.game.errors import BadInput
from kingsolve.game.names import GOODS, SET_UP, TURNS
from kingsolve.game.state import State, too_many_steps
from kingsolve.game.text import unknown
from kingsolve.game.value import Value
from kingsolve.search.decision import (
    Decision,
    budget_for,
    check_depth,
    deciding_seat,
    describe_search,
)
from kingsolve.search.params import DEFAULT_PARAMS, MAX_BEAM, MAX_LINES, MAX_WIDTH, SearchParams, check_params
from kingsolve.search.results import Analysis, Iteration, Variation

POLICIES = ("errands", "uniform")

TABLE_SLOTS = 65_521
_MOST_CARDS = 21
_LEAST_WORK = 2000  # between two beams


@dataclass(frozen=True)
class Expectimax:
    """Expectimax with iterative deepening. The first four options each cut the tree; None cuts nothing.

    Attributes:
        lines: Candidate lines at the root.
        width: Moves tried at each of the player's later decisions.
        rival_width: Moves tried at a rival's decision.
        cards: The likeliest cards tried when a face-down card is revealed.
        beam: The width of the beam that finds the root's lines. By default it widens between the depths.
        tiles: The likeliest tiles tried at each of the market's draws, in a later round. None tries all.
        policy: How likely each face-down card is: ``"errands"`` favours useful flights, or ``"uniform"``.
        prune: Use alpha-beta and Star1 pruning with two players. It changes the work, never the value.
        table: Use a transposition table. It changes the work, never the value.
        value: The evaluation's weights: a bundled name, a file or a dict.
        params: Numbers for tuning the search.
    """

    _: KW_ONLY
    lines: int | None = 6
    width: int | None = 3
    rival_width: int | None = 2
    cards: int | None = 2
    beam: int | None = None
    tiles: int | None = 1
    policy: str = "errands"
    prune: bool = True
    table: bool = True
    value: Source | Value | None = None
    params: SearchParams = DEFAULT_PARAMS

    def __post_init__(self) -> None:
        most = {"lines": MAX_LINES, "width": MAX_WIDTH, "rival_width": MAX_WIDTH}
        for name, limit in (most | {"cards": _MOST_CARDS, "beam": MAX_BEAM, "tiles": len(GOODS)}).items():
            if getattr(self, name) is not None:
                object.__setattr__(self, name, check_count(name, getattr(self, name), limit))
        for name in ("prune", "table"):
            object.__setattr__(self, name, check_flag(name, getattr(self, name)))
        if self.policy not in POLICIES:
            raise BadInput(f"policy: {unknown(self.policy, 'a policy', POLICIES)}")
        if self.policy == "uniform" and self.cards is not None:
            raise BadInput("cards: under the uniform policy no card is likelier, so cards must be None")
        object.__setattr__(self, "params", check_params(self.params))
        object.__setattr__(self, "value", read_value(self.value))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"value": read_value(self.value).to_dict()}

    def __setstate__(self, kept: dict[str, Any]) -> None:
        Expectimax.__init__(self, **kept)  # which checks them, as the kernels do not

    def __deepcopy__(self, memo: object) -> "Expectimax":
        return self  # it never changes

    def __str__(self) -> str:
        defaults = {each.name: each.default for each in fields(self) if each.name not in ("value", "params")}
        options = {name: getattr(self, name) for name in defaults}
        return describe_search("expectimax", options, defaults, read_value(self.value), self.params)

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
        """Search one turn deeper at a time until a limit is met; with none given, for a second.

        Args:
            state: A state, or a position's file or dict.
            player: The seat or name that decides. By default, the position's ``to_plan`` or the seat to move.
            time_limit: Seconds.
            work: A limit on the positions visited. It reads no clock, so the result repeats.
            depth: The greatest depth, in turns of all the players.
            seed: Accepted as in ``Mcts.search``. Nothing is sampled, so it changes nothing.
            stop: An event that ends the search early, with the best answer so far.

        Returns:
            The options at this decision, the best first, and the search's statistics.

        Raises:
            BadInput: The player has nothing to decide, or an argument is out of range.
        """
        depth = check_depth(depth)
        budget = budget_for(time_limit, work, stop, ends=depth is not None)
        seed_bits(seed)
        state = as_state(state)
        decision = Decision(
            state, deciding_seat(state, player), read_value(self.value), budget, params=self.params
        )
        if isinstance(solved := decision.solve_last_turn("expectimax"), Analysis):
            return solved
        every_step = self.lines is None and state.phase != "planning"
        share = self.params.expectimax_beam_share
        deepening = _Deepening(decision, self._kernel(decision), depth)
        # Without a limit the beam has one width, as it has when that is given.
        interleaves = self.beam is None and (work is not None or budget.left < math.inf)
        try:
            if every_step:
                decision.kernel.list_every_step()
            for _ in () if every_step else decision.proposals(self.lines or MAX_LINES, share, self.beam):
                decision.include(solved)
                deepening.restart()
                if interleaves:
                    deepening.run(
                        max(_LEAST_WORK, int(decision.kernel.work * (1 - share) / max(share, 0.01)))
                    )
            deepening.run(None)
        except OverflowError:
            raise too_many_steps() from None
        iterations, line = deepening.result()
        last = next((done for done in reversed(iterations) if done.complete), iterations[0])
        return Analysis(
            engine="expectimax",
            player=decision.seat,
            options=(iterations[-1].best,),
            line=line,
            turns=last.turns,
            horizon=last.turns,
            cut_short=not last.complete or last.turns < min(depth or 1, decision.turns_left),
            depth=last.depth,
            nodes=deepening.kernel.nodes,
            work=decision.kernel.work + decision.other_work,
            selective=self._selective(decision, every_step, iterations[-1].turns),
            iterations=tuple(iterations),
            seconds=budget.elapsed,
        )

    def _kernel(self, decision: Decision) -> kernels.Expectimax:
        widths = self.width or 0, self.rival_width or 0
        cards = -1 if self.policy == "uniform" else self.cards or 0
        slots = TABLE_SLOTS if self.table else 0
        return kernels.Expectimax(decision.kernel, *widths, cards, self.prune, slots, self.tiles or 0)

    def _selective(self, decision: Decision, every_step: bool, turns: int) -> tuple[str, ...]:
        source = "by their value" if decision.single else f"from a beam of width {decision.beam}"
        between_rounds = decision.state.phase not in ("planning", "turn") and decision.turns_left > 0
        plans_again = between_rounds or decision.kernel.turns_played % TURNS + turns > TURNS
        named = (
            not every_step and f"lines={self.lines or MAX_LINES}, {source}",
            self.width and f"width={self.width}",
            self.rival_width and f"rival_width={self.rival_width}",
            (self.width or self.rival_width) and decision.state.phase in SET_UP and "one choice in set-up",
            self.cards and f"cards={self.cards}",
            plans_again and self.tiles and f"tiles={self.tiles}",
            plans_again and "own cards of a later round drawn by the policy",
        )
        return tuple(name for name in named if name)


class _Deepening:
    """Iterative deepening that can pause, and start again when a wider beam brings new lines."""

    def __init__(self, decision: Decision, kernel: kernels.Expectimax, depth: int | None) -> None:
        self.kernel, self._decision = kernel, decision
        self._most_turns = max(1, min(depth or decision.turns_left, decision.turns_left))
        self._first: dict[int, Iteration] = {}  # when each depth was first completed
        self.restart()

    def restart(self) -> None:
        self._iterations: list[Iteration] = []
        self._order: list[int] = []
        self._principal: Variation = ()

    def run(self, most_work: int | None) -> None:
        """A depth that was cut short still counts if it got through the best line of the one before."""
        decision, kernel, before = self._decision, self.kernel, self.kernel.work
        lines, iterations = decision.kernel.lines, self._iterations
        self._order = self._order or list(range(len(lines)))
        limits = [work for work in (most_work, decision.work_left) if work is not None]
        decision.bind(kernel, min(limits, default=None))
        for turns in range(1 + sum(each.complete for each in iterations), self._most_turns + 1):
            if (found := kernel.deepen(decision.horizon(turns), self._order)) is None:
                break
            best, figures, complete = found
            option = decision.option(lines[best], figures)
            done = Iteration(turns, kernel.depth, kernel.nodes, decision.budget.elapsed, complete, option)
            first = self._first.setdefault(turns, done) if complete else done
            iterations[turns - 1 :] = [replace(done, nodes=first.nodes, seconds=first.seconds)]
            self._principal = decision.named(kernel.principal_line(best))
            self._order.sort(key=lambda line: line != best)
            if not complete:
                break
        decision.other_work += kernel.work - before

    def result(self) -> tuple[list[Iteration], Variation]:
        if self._iterations:
            return self._iterations, self._principal
        decision = self._decision
        option = decision.option(decision.kernel.lines[0], self.kernel.static_result(0))
        static = Iteration(0, len(option.steps), self.kernel.nodes, decision.budget.elapsed, False, option)
        return [static], tuple((decision.seat, step) for step in option.steps)
