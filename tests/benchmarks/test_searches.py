"""The search figures of ``kingsolve bench``. Time them with: pytest tests/benchmarks --benchmark-enable"""

import pytest

import kingsolve
from kingsolve.lab.bench.positions import SUITE, Suite
from kingsolve.lab.bench.solvers import BEAM, simulations, with_candidates
from kingsolve.search.budget import Budget
from kingsolve.search.expectimax import Expectimax
from kingsolve.search.mcts import Mcts

DEEPEST = dict.fromkeys(SUITE, 3) | {"2p-last-turn": 1, "4p-turn": 2, "4p-standard-planning": 1}
DEPTHS = [(name, turns) for name, deepest in DEEPEST.items() for turns in range(1, deepest + 1)]


@pytest.fixture(scope="module")
def suite():
    return Suite()


def record(benchmark, found, **counts):
    benchmark.extra_info |= {"depth": found.depth, "turns": found.turns, "value": found.value} | counts
    if benchmark.stats:
        benchmark.extra_info |= {f"{key}_per_s": n / benchmark.stats["min"] for key, n in counts.items()}


@pytest.mark.parametrize(("name", "turns"), DEPTHS)
def test_expectimax_to_a_depth(benchmark, suite, name, turns):
    benchmark.group = f"expectimax, {name}"
    found = benchmark(Expectimax(beam=BEAM).search, suite.case(name).state, depth=turns)
    assert (found.turns, found.iterations[-1].complete) == (turns, True)
    record(benchmark, found, nodes=found.nodes)


@pytest.mark.parametrize("work", [10_000, 40_000, 160_000])
@pytest.mark.parametrize("name", SUITE)
def test_mcts_at_a_budget(benchmark, suite, name, work):
    benchmark.group = f"mcts, {name}"
    state = suite.case(name).state
    found = benchmark(lambda: Mcts().search(state, work=work, seed=1))
    assert found.work >= work * 0.9
    record(benchmark, found, nodes=found.nodes, simulations=found.simulations)


@pytest.mark.benchmark(group="mcts, the same work on one thread and on two")
@pytest.mark.parametrize("threads", [1, 2])
def test_mcts_on_threads(benchmark, suite, threads):
    decision = with_candidates(suite.case("2p-planning"))
    count = benchmark(lambda: simulations(decision, threads, Budget(work=400_000)))
    assert count > 100
    if benchmark.stats:
        benchmark.extra_info["simulations_per_s"] = count / benchmark.stats["min"]


@pytest.mark.parametrize("engine", ["search", "cpsat"])
@pytest.mark.parametrize("name", SUITE)
def test_a_round_to_its_proof(benchmark, suite, name, engine):
    benchmark.group = f"the best round, {name}"
    found = benchmark(kingsolve.solve_round, suite.case(name).state, engine=engine)
    assert (found.status, found.bound) == ("optimal", found.value)
    benchmark.extra_info["value"] = found.value
