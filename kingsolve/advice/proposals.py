"""Lines from the exact solvers, which find what a beam prunes early.

Their objective is the evaluation, linearised at the best line. In the last round it is the score itself.
"""

from contextlib import closing
from dataclasses import replace
from itertools import pairwise

from kingsolve._kernels.evaluation.evaluator import objective_slopes
from kingsolve._kernels.search.root import Line, SearchRoot
from kingsolve.advice.ranking import Ranking
from kingsolve.best_round.cpsat import load_solver
from kingsolve.best_round.incumbent import Incumbent, idle_plan, trivial_bound
from kingsolve.best_round.native import KernelSearch
from kingsolve.best_round.shortlist import Idea, idea_of, shortlist_of
from kingsolve.best_round.solve import solve_round
from kingsolve.best_round.what_if import WhatIf
from kingsolve.game.names import GOODS, ROUNDS
from kingsolve.game.objective import MAX_WEIGHT, make_objective
from kingsolve.game.round_problem import Outcome, RoundProblem
from kingsolve.search.budget import Budget
from kingsolve.search.decision import Decision, line_of, outcome_of

_STEPS_IN_A_UNIT = 24  # finer weights only make the proofs longer


class Solvers:
    """The round search and CP-SAT for one decision. They remember what they have tried."""

    def __init__(self, decision: Decision, what_if: WhatIf | None, seed: int) -> None:
        self._decision, self._what_if, self._seed = decision, what_if, seed
        self._is_last_round = decision.state.round == ROUNDS
        self._linear: RoundProblem | None = None
        self._tried: set[Idea] = set()
        self._is_proved = False

    def _problem(self, best: Line) -> RoundProblem:
        if self._linear is None:
            problem = RoundProblem(self._decision.state, self._decision.seat)
            weights = self._weights(outcome_of(problem, best))
            problem.objective = make_objective(weights, problem.position.edition, problem.position.round)
            self._linear = problem
        return self._linear

    def _weights(self, around: Outcome) -> str | dict[str, int]:
        if self._is_last_round:
            return "score"
        evaluator = self._decision.evaluator
        found = objective_slopes(evaluator, around.end, self._decision.seat)
        points = {feature: found[feature] for feature in ("cash", "depots", "tokens")}
        for what in ("airship", "train"):
            for level, (below, here) in enumerate(pairwise(found[what]), 2):
                points[f"{what}_{level}"] = here - below
        for place in ("hold", "depot"):
            points |= {f"{place}_{good}": slope for good, slope in zip(GOODS, found[place], strict=True)}
        scale = _STEPS_IN_A_UNIT / evaluator.unit
        return {feature: min(MAX_WEIGHT, max(0, int(scale * each + 0.5))) for feature, each in points.items()}

    def any_line(self, budget: Budget) -> Line:
        """A line that meets the what-if, where no beam found one. Raises ``NoPlan``."""
        state, seat = self._decision.state, self._decision.seat
        problem = RoundProblem(state, seat)
        load_solver(budget)
        plan = solve_round(
            state.view(seat),
            self._weights(idle_plan(problem)),
            player=seat,
            what_if=self._what_if,
            time_limit=budget.left,
            work=budget.work,
            seed=self._seed,
            stop=budget.stop,
        )
        return line_of(problem, plan)

    def round_search(self, ranking: Ranking, budget: Budget) -> tuple[list[Line], int]:
        """The last round's best line against idle rivals, as far as the budget goes, and the nodes used."""
        if self._is_proved:
            return [], 0
        best = ranking.estimates[0].line
        problem = self._problem(best)
        incumbent = Incumbent(budget, trivial_bound(problem))
        incumbent.offer(outcome_of(problem, best), "beam")
        with closing(KernelSearch(problem, budget, incumbent, what_if=self._what_if)) as search:
            search.prove()
            self._is_proved, nodes = incumbent.proved, search.nodes
        if incumbent.best is None or incumbent.found_by == "beam":
            return [], nodes
        return [line_of(problem, incumbent.best.plan)], nodes

    def next_idea(self, ranking: Ranking) -> Outcome | None:
        """A plan whose factories and deliveries CP-SAT has not had yet."""
        problem = self._problem(ranking.estimates[0].line)
        for each in ranking.estimates:
            outcome = outcome_of(problem, each.line)
            if (idea := idea_of(problem, outcome.plan)) not in self._tried:
                self._tried.add(idea)
                return outcome
        return None

    def cpsat(self, kernel: SearchRoot, start: Outcome, budget: Budget) -> list[Line]:
        """Lines from the best plan with these stops. Cards, amounts, actions and routes are CP-SAT's."""
        from kingsolve.best_round.cpsat.solver import solve_model

        problem = self._linear
        assert problem is not None
        shortlist = shortlist_of(problem, start.plan)
        relays = tuple(count for count in shortlist.purchases if count[0] == "relay")
        answer = solve_model(
            problem,
            budget,
            shortlist=replace(shortlist, purchases=relays),
            at_least=start.value,
            hint=start.plan,
            what_if=self._what_if,
            seed=self._seed,
        )
        return self._polished(kernel, line_of(problem, answer.outcome.plan)) if answer.outcome else []

    def _polished(self, kernel: SearchRoot, line: Line) -> list[Line]:
        """A linear objective cannot see where the airship and depots end up, so a beam redoes the end."""
        if self._is_last_round:
            return [line]
        start = Line(line.seat, line.cards, line.first, line.moves[:-2])
        return [line, kernel.complete(start, self._decision.params.polish_beam)]
