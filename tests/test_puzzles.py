from pathlib import Path

import pytest

import kingsolve
from kingsolve.formats import read_puzzle
from tests import reference

FOLDER = Path(__file__).parents[1] / "puzzles"
each_puzzle = pytest.mark.parametrize("path", sorted(FOLDER.glob("*.toml")), ids=lambda path: path.stem)


@each_puzzle
def test_a_puzzle_is_listed_with_its_objective(path):
    _, objective, _ = read_puzzle(path)
    assert f"({path.name}) | `{objective}` |" in (FOLDER / "README.md").read_text(encoding="utf-8")


@each_puzzle
@pytest.mark.parametrize("engine", ["cpsat", "search"])
def test_both_engines_prove_the_stated_optimum(path, engine):
    position, objective, optimum = read_puzzle(path)
    solution = kingsolve.solve_round(kingsolve.load(path), objective, engine)
    assert (solution.status, solution.value) == ("optimal", optimum)
    measure = reference.measure_plan(reference.load(position.to_dict()), solution.to_dict())
    assert getattr(measure, objective) == optimum
