"""The shipped puzzles. `kingsolve puzzle prove` proves them all; this proves a sample."""

import json
from collections import Counter
from itertools import combinations
from statistics import correlation

import pytest

import kingsolve
from kingsolve.puzzles import THEMES, course, list_puzzles, load_puzzle, prove_puzzles
from kingsolve.puzzles.mining import near_copies, puzzle_keys
from kingsolve.puzzles.puzzle import summary_of
from kingsolve.puzzles.themes import ABILITIES, SACRIFICES, shown_themes
from tests import reference

LISTED = list_puzzles()


@pytest.fixture(scope="module")
def puzzles():
    return [load_puzzle(listing.id) for listing in LISTED]


def test_the_collection_has_its_spread():
    assert len(LISTED) >= 150
    for trait, values in {
        "round": range(1, 6),
        "difficulty": range(1, 6),
        "players": range(2, 8),
        "objective": ("score", "cash"),
    }.items():
        counts = Counter(getattr(listing, trait) for listing in LISTED)
        assert min(counts[value] for value in values) >= 5, trait
    assert {theme for listing in LISTED for theme in listing.themes} == set(THEMES)
    assert {listing.character for listing in LISTED if "ability" in listing.themes} == set(ABILITIES)


def test_each_level_has_small_boards_with_a_step_that_looks_wrong(puzzles):
    small = [puzzle for puzzle in puzzles if len(puzzle.state.map.hexes) < 60]
    counts = Counter(puzzle.difficulty for puzzle in small if set(puzzle.themes) & set(SACRIFICES))
    assert min(counts[level] for level in range(1, 6)) >= 20


def test_size_does_not_make_a_puzzle_hard(puzzles):
    sizes, levels = zip(*((len(p.state.map.hexes), p.difficulty) for p in puzzles), strict=True)
    assert correlation(sizes, levels) < 0.1


def test_the_course_covers_every_theme_on_small_boards():
    lessons = [load_puzzle(lesson.id) for lesson in course()]
    assert {theme for puzzle in lessons for theme in puzzle.themes} == set(THEMES)
    assert all(len(puzzle.state.map.hexes) < 60 and puzzle.difficulty <= 3 for puzzle in lessons)


def test_each_solution_reaches_its_optimum_by_the_reference_rules(puzzles):
    for puzzle in puzzles:
        measure = reference.measure_plan(reference.load(puzzle.state.to_dict()), puzzle.solution.to_dict())
        assert getattr(measure, puzzle.objective) == puzzle.optimum, puzzle.id


def test_each_has_its_margins_themes_and_words(puzzles):
    for puzzle in puzzles:
        assert puzzle.optimum >= max(puzzle.obvious.value + 5, puzzle.runner_up.value + 3), puzzle.id
        assert set(puzzle.themes) <= {"plain-haul", *shown_themes(summary_of(puzzle))}, puzzle.id
        assert all(city in puzzle.hints[1] for city, _ in summary_of(puzzle).deliveries), puzzle.id
        assert f"reaches {puzzle.runner_up.value}," in puzzle.explanation, puzzle.id


def test_an_id_is_the_files_name_and_follows_from_the_question(puzzles):
    for listing, puzzle in zip(LISTED, puzzles, strict=True):
        stored = json.loads(listing.path.read_text())
        position = {k: v for k, v in stored.items() if k not in ("objective", "optimum", "puzzle")}
        assert puzzle_keys(position, puzzle) == stored
        assert listing.path.stem == puzzle.id


def test_none_is_a_near_copy(puzzles):
    assert [(a.id, b.id) for a, b in combinations(puzzles, 2) if near_copies(a, b)] == []


def test_both_engines_prove_a_sample():
    sample = [listing.id for listing in LISTED[::30]]
    proofs = list(prove_puzzles(sample))
    assert [(proof.id, proof.faults) for proof in proofs] == [(name, ()) for name in sample]
    assert all(set(proof.seconds) == {"search", "cpsat"} for proof in proofs)


@pytest.mark.parametrize("character", ["aurelia", "isaac", "eva", "corey"])
def test_an_ability_puzzle_needs_its_tokens(character):
    puzzle = load_puzzle(list_puzzles(themes=["ability"], character=character)[0].id)
    position = puzzle.state.to_dict()
    position["players"][puzzle.player]["tokens"] = 0
    assert kingsolve.solve_round(position, puzzle.objective, "search").value < puzzle.optimum


def test_filters_narrow_the_list():
    found = list_puzzles(themes=["ability", "jettison"], difficulty=3)
    assert found
    assert found == [x for x in LISTED if x.difficulty == 3 and {"ability", "jettison"} <= set(x.themes)]
    assert {listing.character for listing in list_puzzles(character="none")} == {None}
