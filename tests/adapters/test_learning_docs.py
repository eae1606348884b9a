import re
from pathlib import Path

import pytest

import kingsolve
from kingsolve.adapters.spaces import Spaces

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize(
    ("page", "library", "printed"),
    [("openspiel.md", "pyspiel", "[1.0, -1.0]\ncard "), ("pettingzoo.md", "pettingzoo", "games; (64, 4, 5)")],
)
def test_examples_run(page, library, printed, capsys):
    pytest.importorskip(library)
    for example in re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL):
        exec(compile(example, page, "exec"), {"__name__": "example"})
    assert printed in capsys.readouterr().out


def test_the_manual_has_the_parts_of_an_observation_in_order():
    table = (DOCS / "pettingzoo.md").read_text(encoding="utf-8").split("| Part |")[1].split("\n\n")[0]
    names = [name for row in table.splitlines()[2:] for name in re.findall(r"`(\w+)`", row.split("|")[1])]
    assert names == list(Spaces(kingsolve.new_game(seed=1)).shapes)
