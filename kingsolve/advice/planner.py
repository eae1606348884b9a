"""How a decision is made: forecast the rivals, gather lines, and weigh them in simulations."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from kingsolve._kernels.search.mcts import Tree
from kingsolve.advice.proposals import cpsat_lines, prefer_earlier_cards
from kingsolve.formats.values import read_value
from kingsolve.game.arguments import check_count, seed_bits
from kingsolve.game.names import TURNS
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.game.value import Value
from kingsolve.search.budget import MAX_THREADS, Budget
from kingsolve.search.decision import Decision, RoundPlan
from kingsolve.search.mcts import Tally, new_trees, simulate
from kingsolve.search.params import DEFAULT_PARAMS, SearchParams

# For each level below the top: the error added to every value, in goods' prices, and the beam's width.
HANDICAPS = {1: (4.0, 1), 2: (2.0, 2), 3: (0.8, 6)}
TOP_LEVEL = len(HANDICAPS) + 1

_WORK_AT_LOWER_LEVELS = 5000  # for the estimates


@dataclass(frozen=True)
class Planner:
    """``cpsat`` and ``search`` can be switched off, to measure what each is worth."""

    level: int = TOP_LEVEL
    threads: int = 1
    value: Value = field(default_factory=lambda: read_value(None))
    params: SearchParams = DEFAULT_PARAMS
    cpsat: bool = True
    search: bool = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "level", check_count("level", self.level, TOP_LEVEL))
        object.__setattr__(self, "threads", check_count("threads", self.threads, MAX_THREADS))

    def run(self, state: State, seat: int, budget: Budget, seed: int | None, **how: Any) -> "PlanSearch":
        return PlanSearch(state, seat, self, budget, seed, **how)


class PlanSearch:
    """Making one does all the thinking. ``tallies`` then has the best line first."""

    def __init__(
        self,
        state: State,
        seat: int,
        planner: Planner,
        budget: Budget,
        seed: int | None,
        whole_round: bool = False,
        starts: Sequence[RoundPlan] = (),
        earlier: RoundPlan | None = None,
    ) -> None:
        """With ``starts``, those are the only lines. ``earlier`` is the line that the seat has followed."""
        self.decision = Decision(state, seat, planner.value, budget, whole_round, planner.params)
        self.lines: list[RoundPlan] = []
        self.engines = ["beam"]
        self._proposers: list[tuple[RoundPlan, str]] = []
        self._planner, self._seed, self._whole_round = planner, seed_bits(seed), whole_round
        if starts:
            self._forecast()
            self._add(starts, "beam")
        elif planner.level < TOP_LEVEL:
            self._propose_with_noise()
        else:
            self._propose(earlier)
        self.trees: list[Tree] = new_trees(self.decision, planner.threads)
        self.optimism = planner.params.optimism * self._exposure
        for tree in self.trees:
            tree.optimism, tree.surprise = self.optimism, planner.params.surprise * self._exposure
        self.tallies = self._simulate()

    @property
    def _exposure(self) -> float:
        """How much of the round rivals still have for surprises: 1 at planning, 0 in the last turn."""
        return 1 - self.decision.kernel.turns_played % TURNS / (TURNS - 1)

    @property
    def best(self) -> RoundPlan:
        return self.lines[self.tallies[0].line]

    @property
    def steps(self) -> tuple[Step, ...]:
        """Those to play in a row now: the cards, the rest of the turn, or one step."""
        return self.decision.steps(self.tallies[0].line)

    def proposers(self, line: RoundPlan) -> tuple[str, ...]:
        """The engines that came to this very line, in the order in which they ran."""
        return tuple(dict.fromkeys(by for other, by in self._proposers if other.plays_as(line)))

    def decided(self, line: RoundPlan) -> object:
        """The part of a line that binds now: its cards, or its first move."""
        state = self.decision.state
        planning = state.phase == "planning" and len(state.players[self.decision.seat].cards) < TURNS
        return line.cards if planning else line.moves[:1]

    def _propose_with_noise(self) -> None:
        noise, width = HANDICAPS[self._planner.level]
        kernel = self.decision.kernel
        kernel.set_noise(noise, self._seed)
        kernel.propose(width, 1)
        kernel.set_noise(0, 0)
        self._add(self.decision.lines, "beam")

    def _propose(self, earlier: RoundPlan | None) -> None:
        decision, planner, params = self.decision, self._planner, self._planner.params
        decision.propose(
            params.solo_lines * (1 + decision.single),
            params.solo_share if planner.search else 1 - params.cpsat_share,
        )
        decision.resume(earlier)
        if not self._whole_round:  # a plan cannot hold a wager
            decision.vary()
        alone = self._with_earlier_cards(decision.lines)
        self._add(alone, "beam")
        if decision.single:
            return
        if planner.search and self._forecast():
            decision.propose(params.response_lines, params.response_share, against_rivals=True)
            self._add(self._with_earlier_cards(decision.lines), "beam")
        if planner.cpsat and (
            proposed := cpsat_lines(decision, self.lines, params.cpsat_share, planner.threads, self._seed)
        ):
            self.engines.append("cpsat")
            self._add(self._with_earlier_cards(proposed), "cpsat", alone[0].value)

    def _with_earlier_cards(self, lines: Sequence[RoundPlan]) -> list[RoundPlan]:
        return [
            line if self.decision.budget.spent else prefer_earlier_cards(self.decision, line)
            for line in lines
        ]

    def _forecast(self) -> bool:
        decision, params = self.decision, self._planner.params
        if decision.single or decision.budget.spent:
            return False
        rivals = [seat for seat in range(len(decision.state.players)) if seat != decision.seat]

        def run(width: int) -> bool:
            return all(
                decision.kernel.forecast(seat, width, params.forecast_miss, params.forecast_temperature)
                for seat in rivals
            )

        decision.widen(run, params.forecast_share)
        return True

    def _add(self, lines: Sequence[RoundPlan], engine: str, par: float | None = None) -> None:
        """Values from different beams do not compare, so a line keeps its distance from its beam's best."""
        par = max(line.value for line in lines) if par is None else par
        for line in lines:
            self._proposers.append((line, engine))
            if not any(line.plays_as(other) for other in self.lines):
                self.lines.append(line._replace(value=line.value - par))

    def _simulate(self) -> list[Tally]:
        decision, planner = self.decision, self._planner
        self.lines.sort(key=lambda line: -line.value)
        if not planner.search:
            del self.lines[1:]
        decision.kernel.set_lines([(*line,) for line in self.lines])
        if planner.level < TOP_LEVEL or not planner.search:
            decision.budget = Budget(decision.budget.left, decision.kernel.work + _WORK_AT_LOWER_LEVELS)
            decision.spent_elsewhere = 0
        self.engines.append("mcts")
        return simulate(decision, self.trees, None, self._seed)
