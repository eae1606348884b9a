import re
from pathlib import Path

from kingsolve.game.refusal import MESSAGES

SOURCE = Path(__file__).parents[2] / "kernels/rules/refusal.pyx"


def test_the_kernels_reason_codes_are_those_that_have_a_message():
    code = re.sub(r'(?s)""".*?"""', "", SOURCE.read_text())
    table = re.search(r"(?s)_OUTSIDE_A_TURN = \{.*?\}", code)[0]
    words = set(re.findall(r'"(\w+)"', code.replace(table, "")))
    prefixes = {word for word in words if word.endswith("_")}
    outside = {prefix + name for prefix in prefixes for name in re.findall(r'"(\w+)"', table)}
    assert words - prefixes | outside == set(MESSAGES)
