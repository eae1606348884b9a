"""How a decision is made: forecast the rivals, gather lines, and weigh them in simulations."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from kingsolve._kernels.search.mcts import Tree
from kingsolve.advice.haste import hastened
from kingsolve.advice.proposals import cpsat_lines
from kingsolve.formats.values import read_value
from kingsolve.game.arguments import check_count, seed_bits
from kingsolve.game.names import TURNS
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.game.value import Value
from kingsolve.search.budget import MAX_THREADS, Budget
from kingsolve.search.decision import Decision
from kingsolve.search.mcts import Tally, new_trees, simulate
from kingsolve.search.plans import RoundPlan

# For each level below the top: the error added to every value, in goods' prices, and the beam's width.
HANDICAPS = {1: (4.0, 1), 2: (2.0, 2), 3: (0.8, 6)}
TOP_LEVEL = len(HANDICAPS) + 1

# Shares of the budget. The simulations get the rest.
_FORECASTS, _ALONE, _WARY, _CPSAT = 0.12, 0.12, 0.18, 0.3
_LINES_ALONE, _LINES_WARY = 6, 8
_DOUBT = 0.15  # that a rival plays none of the lines that are forecast
_FORECAST_SPREAD = 0.4
# In goods' prices, measured in self-play. A rival that also plans around the player's line is not what the
# forecasts expect, so a simulated lead is too high by the first, and strays by the second.
_OPTIMISM, _SURPRISE = 1.3, 1.0
_WORK_AT_LOWER_LEVELS = 5000  # for the estimates


@dataclass(frozen=True)
class Method:
    """``cpsat`` and ``search`` can be switched off, to measure what each is worth."""

    level: int = TOP_LEVEL
    threads: int = 1
    value: Value = field(default_factory=lambda: read_value(None))
    cpsat: bool = True
    search: bool = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "level", check_count("level", self.level, TOP_LEVEL))
        object.__setattr__(self, "threads", check_count("threads", self.threads, MAX_THREADS))


class Deliberation:
    """Making one does all the thinking. ``tallies`` then has the best line first."""

    def __init__(
        self,
        state: State,
        seat: int,
        method: Method,
        budget: Budget,
        seed: int | None,
        whole_round: bool = False,
        starts: Sequence[RoundPlan] = (),
        earlier: RoundPlan | None = None,
    ) -> None:
        """With ``starts``, those are the only lines. ``earlier`` is the line that the seat has followed."""
        self.decision = Decision(state, seat, method.value, budget, whole_round)
        self.lines: list[RoundPlan] = []
        self.engines = ["beam"]
        self._proposers: list[tuple[RoundPlan, str]] = []
        self._method, self._seed, self._whole_round = method, seed_bits(seed), whole_round
        if starts:
            self._forecast()
            self._add(starts, "beam")
        elif method.level < TOP_LEVEL:
            self._blunder()
        else:
            self._gather(earlier)
        self.trees: list[Tree] = new_trees(self.decision, method.threads)
        self.optimism = _OPTIMISM * self._exposure
        for tree in self.trees:
            tree.optimism, tree.surprise = self.optimism, _SURPRISE * self._exposure
        self.tallies = self._weigh()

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

    def _blunder(self) -> None:
        noise, width = HANDICAPS[self._method.level]
        kernel = self.decision.kernel
        kernel.blur(noise, self._seed)
        kernel.propose(width, 1)
        kernel.blur(0, 0)
        self._add(self.decision.lines, "beam")

    def _gather(self, earlier: RoundPlan | None) -> None:
        decision, method = self.decision, self._method
        decision.propose(_LINES_ALONE * (1 + decision.single), _ALONE if method.search else 1 - _CPSAT)
        decision.resume(earlier)
        if not self._whole_round:  # a plan cannot hold a wager
            decision.vary()
        alone = self._hastened(decision.lines)
        self._add(alone, "beam")
        if decision.single:
            return
        if method.search and self._forecast():
            decision.propose(_LINES_WARY, _WARY, wary=True)
            self._add(self._hastened(decision.lines), "beam")
        if method.cpsat and (
            proposed := cpsat_lines(decision, self.lines, _CPSAT, method.threads, self._seed)
        ):
            self.engines.append("cpsat")
            self._add(self._hastened(proposed), "cpsat", alone[0].value)

    def _hastened(self, lines: Sequence[RoundPlan]) -> list[RoundPlan]:
        return [line if self.decision.budget.spent else hastened(self.decision, line) for line in lines]

    def _forecast(self) -> bool:
        decision = self.decision
        if decision.single or decision.budget.spent:
            return False
        rivals = [seat for seat in range(len(decision.state.players)) if seat != decision.seat]

        def run(width: int) -> bool:
            return all(decision.kernel.forecast(seat, width, _DOUBT, _FORECAST_SPREAD) for seat in rivals)

        decision.widen(run, _FORECASTS)
        return True

    def _add(self, lines: Sequence[RoundPlan], engine: str, par: float | None = None) -> None:
        """Values from different beams do not compare, so a line keeps its distance from its beam's best."""
        par = max(line.value for line in lines) if par is None else par
        for line in lines:
            self._proposers.append((line, engine))
            if not any(line.plays_as(other) for other in self.lines):
                self.lines.append(line._replace(value=line.value - par))

    def _weigh(self) -> list[Tally]:
        decision, method = self.decision, self._method
        self.lines.sort(key=lambda line: -line.value)
        if not method.search:
            del self.lines[1:]
        decision.kernel.set_lines([(*line,) for line in self.lines])
        if method.level < TOP_LEVEL or not method.search:
            decision.budget = Budget(decision.budget.left, decision.kernel.work + _WORK_AT_LOWER_LEVELS)
            decision.spent_elsewhere = 0
        self.engines.append("mcts")
        return simulate(decision, self.trees, None, self._seed)
