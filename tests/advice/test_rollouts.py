import math
from itertools import pairwise

import pytest

import kingsolve
from kingsolve._kernels.search.rollouts import Rollouts, Scenarios, Simulator
from kingsolve.advice.planner import Planner, Request
from kingsolve.lab import sample_positions
from kingsolve.search.budget import Budget
from kingsolve.search.decision import Decision
from tests.advice.positions import race
from tests.search.playing import VALUE


def test_a_rollout_is_copied_only_if_playing_it_gives_the_same():
    copied = differed = 0
    for view in sample_positions(12, decisions=["planning"], players=[2], rounds=[1, 4]).values():
        kernel = (decision := Decision(view, view.to_plan, VALUE, Budget(None, 1))).kernel
        (own,), rivals = kernel.find_lines(view.to_plan, 8, 1), kernel.find_lines(1 - view.to_plan, 8, 3)
        mixture = [(1 / len(rivals), line) for line in rivals]
        rollouts = Rollouts(own, Scenarios([mixture * (seat != own.seat) for seat in range(2)], 1))
        simulator = Simulator(kernel, decision.round_end, None)
        simulator.extend(rollouts, 80)
        totals = [0, *(count * rollouts.lead(count) for count in range(1, 81))]
        leads = {}
        for number, (before, after) in enumerate(pairwise(totals)):
            steps = repr(simulator.trace(rollouts, number))  # always played afresh
            assert leads.setdefault(steps, after - before) == pytest.approx(after - before, abs=1e-6)
        copied += len(leads) <= len(rivals)
        differed += len({round(lead, 3) for lead in leads.values()}) > len(rivals)
    assert copied and differed


@pytest.mark.parametrize("round", [3, 4, 5])
def test_round_4_looks_into_the_last_round(round):
    """Only Red is near the food. The hand-set value underrates that, and the next round shows it."""
    position = race("C40") | {"round": round}
    position["market"]["deck"] = {"chemicals": 3, "luxuries": 3} if round < 5 else {}
    state = kingsolve.load(position)
    best = Planner(value=VALUE).run(Request(state, 0), Budget(None, 100_000), 1).ranking.estimates[0]
    assert best.gain > 5 if round == 4 else best.gain == 0


def test_a_stopped_lookahead_gives_no_figure():
    (view,) = sample_positions(1, decisions=["planning"], players=[4], rounds=[4]).values()
    decision = Decision(view, view.to_plan, VALUE, Budget(None, 1))
    (line,), scenarios = decision.kernel.find_lines(view.to_plan, 1, 1), Scenarios([[]] * 4, 1)
    simulator = Simulator(decision.kernel, decision.round_end, None)
    assert simulator.look_ahead(line, scenarios, 0) is not None
    simulator.limit(math.inf, 10, bool)
    assert simulator.look_ahead(line, scenarios, 0) is None
