"""Both engines prove the known values. `agreement --cases` does the pocket ones with CP-SAT unaided."""

import pytest

from tests.rules.known_cases import ANSWERS

from .agreement import reaches
from .positions import known
from .referee import ENGINES, proved


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(("name", "objective"), [(name, goal) for name in ANSWERS for goal in ANSWERS[name]])
def test_known_value(name, objective, engine):
    solution = proved(known(name, objective), engine)
    assert reaches(solution.value, ANSWERS[name][objective])
    assert (solution.engine, solution.objective) == (engine, objective)
    assert solution.value == getattr(solution, objective)
