"""Ranking candidate lines: sequential halving on common random numbers, and calibrated figures."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from kingsolve._kernels.search.last_turn import LastTurn
from kingsolve._kernels.search.rollouts import Rollouts, Scenarios, Simulator
from kingsolve._kernels.search.root import Line
from kingsolve.game.names import TURNS
from kingsolve.game.value import GAME_TURNS
from kingsolve.search.decision import Decision

_HALVINGS = 3
_FEWEST_KEPT = 3  # by a halving
_FULL_STOCK = 4  # goods at a contested factory that give an exposure of 1
_FEWEST_LOOKAHEADS = 2  # one is too noisy to help


@dataclass(eq=False)
class Candidate:
    """``line.value`` is the prior: the line's value against idle rivals."""

    line: Line
    idea: tuple[Any, ...]  # factories, sales and other actions, as SearchRoot.idea gives them
    proposers: list[str] = field(default_factory=list)
    rollouts: Rollouts | None = None
    gains: list[float] = field(default_factory=list)  # of the lead, in each lookahead


class Estimate(NamedTuple):
    """A candidate's figures, from its first ``simulations`` rollouts; from none if they are exact."""

    candidate: Candidate
    rollouts: Rollouts | None
    simulations: int
    wins: list[float]  # by seat
    win: float
    win_error: float
    lead: float
    score: float
    score_deviation: float
    gain: float = 0  # the part of the lead that is from lookaheads

    @property
    def line(self) -> Line:
        return self.candidate.line


class Ranking(NamedTuple):
    """Different plans, the best first, and the best of those that were asked about, if any was."""

    estimates: list[Estimate]
    subject: Estimate | None
    lead_error: float = 0  # in points: of a difference in lead, beyond the rollouts' sampling
    exact: bool = False

    def difference(self, one: Estimate, other: Estimate) -> tuple[float, float]:
        """The points by which one plan leads more than another, with a standard error."""
        if one.candidate is other.candidate or one.rollouts is None or other.rollouts is None:
            return one.lead - other.lead, 0.0
        sampling = one.rollouts.paired_error(other.rollouts, one.simulations)
        return one.lead - other.lead, math.hypot(sampling, self.lead_error)


class Ranker:
    """Keeps the candidates and their rollouts from one comparison to the next. For one thread at a time."""

    def __init__(self, decision: Decision, best: int, is_subject: Callable[[Line], bool]) -> None:
        self.candidates: dict[int, Candidate] = {}
        self.contested: dict[int, int] = {}  # by hex, the stock of the factories that a rival can reach
        self._decision, self._best, self._is_subject = decision, best, is_subject
        self._exposure = 0.0
        self._lookaheads: list[Scenarios] = []  # they outlast the forecasts, since each costs a beam a seat
        self._finalists: list[Candidate] = []

    def add(self, line: Line, idea: tuple[Any, ...], proposer: str) -> None:
        candidate = self.candidates.setdefault(line.key, Candidate(line, idea))
        if proposer not in candidate.proposers:
            candidate.proposers.append(proposer)

    def compare(self, simulator: Simulator, scenarios: Scenarios, size: int) -> Ranking | None:
        """Give every candidate a few rollouts, and the better half twice as many, up to ``size``.

        None if the simulator was stopped. The last finalists stay to the end, so that a few unlucky
        rollouts cannot undo what many have shown.
        """
        params, alive = self._decision.params, list(self.candidates.values())
        count = min(size, max(params.first_rollouts, size >> _HALVINGS))
        dropped = list[Candidate]()
        while True:
            if (measured := self.measure(simulator, alive, scenarios, count, not dropped)) is None:
                return None
            estimates = _in_order(measured)
            ranking = self.ranking(estimates)
            finalists = [each.candidate for each in (*ranking.estimates, ranking.subject) if each]
            if count == size:
                break
            ranked = [each.candidate for each in estimates]
            better = ranked[: max(_FEWEST_KEPT, len(ranked) // 2)]
            alive = list(dict.fromkeys([*better, *finalists, *self._finalists]))
            dropped = [candidate for candidate in ranked if candidate not in alive] + dropped
            count = min(size, 2 * count)
        kept = [*(each.candidate for each in estimates), *dropped][: params.kept_lines]
        self.candidates = {candidate.line.key: candidate for candidate in (*finalists, *kept)}
        self._finalists = finalists
        forecast_error = params.lead_error * self._exposure * self._decision.evaluator.unit
        return ranking._replace(lead_error=math.hypot(forecast_error, self._gain_error(size)))

    def measure(
        self,
        simulator: Simulator,
        candidates: Sequence[Candidate],
        scenarios: Scenarios,
        count: int,
        is_all: bool = False,
    ) -> list[Estimate] | None:
        """None if the simulator was stopped. If these are all the candidates, they set the exposure."""
        played = []
        for candidate in candidates:
            if candidate.rollouts is None or candidate.rollouts.scenarios is not scenarios:
                candidate.rollouts = Rollouts(candidate.line, scenarios)
            if not simulator.extend(candidate.rollouts, count):
                return None
            played.append(candidate.rollouts)
        if not self._look_ahead(simulator, candidates, scenarios, self._lookahead_count(count)):
            return None
        if is_all:
            self._exposure = self._find_exposure(candidates, played, count)
        return list(self._estimates(candidates, played, count, self._exposure))

    def _look_ahead(
        self, simulator: Simulator, candidates: Sequence[Candidate], scenarios: Scenarios, count: int
    ) -> bool:
        """False if the simulator was stopped."""
        self._lookaheads += [scenarios] * (count - len(self._lookaheads))
        for candidate in candidates:
            for number in range(len(candidate.gains), count):
                if (gain := simulator.look_ahead(candidate.line, self._lookaheads[number], number)) is None:
                    return False
                candidate.gains.append(gain)
        return True

    def _lookahead_count(self, rollouts: int) -> int:
        """Only the last round is looked into: there a beam ends in a score, not in another estimate."""
        decision = self._decision
        count = rollouts // decision.params.rollouts_per_lookahead
        is_due = not decision.single and decision.round_end == GAME_TURNS - TURNS
        return count if is_due and decision.params.lookahead_weight and count >= _FEWEST_LOOKAHEADS else 0

    def _gain_error(self, rollouts: int) -> float:
        """The standard error, in points, of a gain or of the difference between two."""
        params, count = self._decision.params, self._lookahead_count(rollouts)
        deviation = params.lookahead_weight * params.lookahead_error * self._decision.evaluator.unit
        return deviation * math.sqrt(count) / (count + 1)

    def ranking(self, estimates: Sequence[Estimate]) -> Ranking:
        """From estimates in order: plans that differ in factories or sales, or failing that in any action."""
        decision, chosen = self._decision, list[Estimate]()
        planning = len(decision.state.players[decision.seat].cards) < TURNS

        def differ(one: Estimate, other: Estimate, parts: int) -> bool:
            if planning and one.line.cards == other.line.cards:
                return False
            return one.candidate.idea[:parts] != other.candidate.idea[:parts]

        for parts in (2, 3):
            for each in estimates:
                if len(chosen) < self._best and all(
                    each is not other and (decision.single or differ(each, other, parts)) for other in chosen
                ):
                    chosen.append(each)
        subject = next((each for each in estimates if self._is_subject(each.line)), None)
        return Ranking([each for each in estimates if any(each is other for other in chosen)], subject)

    def _find_exposure(
        self, candidates: Sequence[Candidate], played: Sequence[Rollouts], count: int
    ) -> float:
        """From 0 to 1: how far the players can get in each other's way. It scales the calibration."""
        disturbed = sum(rollouts.disturbed(count) for rollouts in played) / len(played)
        stock = max((self.contested.get(at, 0) for each in candidates for at in each.idea[0]), default=0)
        return max(disturbed, min(1, stock / _FULL_STOCK))

    def _estimates(
        self, candidates: Sequence[Candidate], played: Sequence[Rollouts], count: int, exposure: float
    ) -> Iterable[Estimate]:
        decision = self._decision
        params, unit, horizon = decision.params, decision.evaluator.unit, decision.round_end
        spread, error = 0.0, 0.0
        if horizon < GAME_TURNS:
            spread, error = decision.evaluator.spread[horizon], decision.evaluator.error[horizon]
        # Fitted in self-play: the forecasts' errors fade with each turn, and more rivals share them.
        ahead = 0 if decision.single else (horizon - decision.kernel.turns_played) / TURNS
        spread = unit * math.hypot(spread, params.surprise * exposure * ahead)
        optimism = unit * params.optimism * exposure * ahead**2 * math.sqrt(2 / len(decision.state.players))
        # Shrink each lead toward the prior. Only differences between priors mean anything.
        leads = [rollouts.lead(count) for rollouts in played]
        gaps = [candidate.line.value - lead for candidate, lead in zip(candidates, leads, strict=True)]
        weight = params.step_prior_rollouts if decision.single else params.prior_rollouts
        trust, mean_gap = weight / (weight + count) if spread else 0, sum(gaps) / len(gaps)
        lookaheads, gain_error = self._lookahead_count(count), self._gain_error(count)
        odds_error = math.hypot(params.win_error * exposure, gain_error / spread if spread else 0)
        error = unit * math.hypot(error, params.surprise * exposure * ahead)
        for candidate, rollouts, lead, gap in zip(candidates, played, leads, gaps, strict=True):
            # The evaluation counts as one more lookahead, which gained nothing.
            gain = params.lookahead_weight * sum(candidate.gains[:lookaheads]) / (lookaheads + 1)
            shift = trust * (gap - mean_gap) + gain - optimism
            wins, sampling, score, score_variance = rollouts.summary(count, shift, spread)
            win = wins[decision.seat]
            yield Estimate(
                candidate,
                rollouts,
                count,
                wins,
                win,
                math.hypot(sampling, odds_error * win * (1 - win)),
                lead + shift,
                score - params.own_optimism * optimism,
                math.hypot(math.sqrt(score_variance), error),
                gain,
            )


def _in_order(estimates: Iterable[Estimate]) -> list[Estimate]:
    return sorted(estimates, key=lambda each: (-each.win, -each.lead))


def exact_estimate(
    candidate: Candidate, solver: LastTurn, line: Line | None, is_whole: bool = True
) -> Estimate:
    """The figures of a line, or of the best play for None. The solver must have no limit."""
    figures = solver.expectation(line, is_whole=is_whole)
    assert figures is not None
    win, deviation = figures["win"], math.sqrt(figures["score_variance"])
    return Estimate(candidate, None, 0, figures["wins"], win, 0, figures["lead"], figures["score"], deviation)
