import pytest

import kingsolve
from kingsolve._kernels.evaluation.places import use_avx2
from tests.benchmarks.boards import boards


@pytest.mark.skipif(not use_avx2(True), reason="this processor has no AVX2")
@pytest.mark.parametrize(
    "table", [{"players": 2}, {"players": 7}, boards()["Six boards for two"], boards()["The template map"]]
)
def test_avx2_gives_the_same_advice_as_the_portable_code(table):
    state = kingsolve.new_game(seed=1, standard=True, **table)
    fast = kingsolve.suggest_plan(state, work=40_000, best=3)
    try:
        assert not use_avx2(False)
        assert kingsolve.suggest_plan(state, work=40_000, best=3) == fast
    finally:
        use_avx2(True)
