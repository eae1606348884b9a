import pytest

import kingsolve

from .games import ANSWERS, CASES

KNOWN = [(name, objective) for name, answers in ANSWERS.items() for objective in answers]


@pytest.mark.parametrize(("name", "objective"), KNOWN)
def test_a_known_plan_is_legal_and_has_its_value(name, objective):
    answer = ANSWERS[name][objective]
    state = kingsolve.load(CASES / name)
    verdict = kingsolve.check_plan(state, answer["plan"], objective=objective)
    assert verdict.legal, verdict.reason
    assert verdict.value == getattr(verdict, objective) == answer["value"]
    assert state == kingsolve.load(CASES / name)
