import random
from concurrent.futures import ThreadPoolExecutor

import pytest

import kingsolve
from kingsolve.formats.editions import read_edition
from kingsolve.formats.maps.map import read_map
from kingsolve.formats.positions import read_position
from kingsolve.puzzles import generate_puzzles, list_puzzles, load_puzzle, mining
from kingsolve.puzzles.mining import Trials, near_copies, screen
from kingsolve.puzzles.positions import TEACHING, compose, played_positions
from tests.puzzles.test_puzzle import FIRST, FULL_HOLD


def test_a_seed_repeats_with_any_executor_and_in_a_filled_folder(tmp_path):
    seen = []
    asked = {"seed": 4, "map": TEACHING[1], "folder": tmp_path}
    first = generate_puzzles(2, **asked, on_progress=lambda _, puzzle: seen.append(puzzle))
    with ThreadPoolExecutor(1) as pool:
        again = generate_puzzles(2, **asked, executor=pool)
    assert [puzzle.to_dict() for puzzle in again] == [puzzle.to_dict() for puzzle in first]
    assert [puzzle for puzzle in seen if puzzle] == first
    assert {listing.id for listing in list_puzzles(folder=tmp_path)} == {puzzle.id for puzzle in first}


def test_near_copies_are_dropped_until_the_patience_ends(monkeypatch):
    keys = kingsolve.formats.read.read_file(FIRST.path)
    monkeypatch.setattr(Trials, "run", lambda _, n: keys | {"puzzle": keys["puzzle"] | {"id": f"copy{n}"}})
    monkeypatch.setattr(mining, "_PATIENCE", 3)
    assert [puzzle.id for puzzle in generate_puzzles(5)] == ["copy0"]


def test_a_richer_twin_is_a_near_copy():
    puzzle = load_puzzle(FULL_HOLD)
    richer = puzzle.state.to_dict() | {"objective": "cash"}
    richer["players"][0]["cash"] += 5
    assert near_copies(puzzle, load_puzzle(richer))
    assert not near_copies(puzzle, load_puzzle(FIRST.id))


def test_screening_keeps_a_clear_position_and_drops_a_close_one():
    puzzle = load_puzzle("ds67mo")
    assert screen(puzzle.state, puzzle.objective).runner_up.value == puzzle.runner_up.value
    assert screen(puzzle.state, puzzle.objective, "theft") is None
    assert screen(kingsolve.load(FULL_HOLD), "cash") is None
    assert screen(load_puzzle("dhvhuc").state, "cash") is None  # no step of it looks wrong


@pytest.mark.parametrize("board", TEACHING, ids=lambda board: board["name"])
def test_composed_positions_are_valid(board):
    edition, map, rng = read_edition("reconstructed-1"), read_map(board), random.Random(1)
    for round in range(1, 6):
        for cast, seats in (((), 7), (("eva", "clint"), 2)):
            read_position(compose(edition, map, cast, seats, round, rng))


def test_a_played_game_gives_each_round_and_its_players_prosper():
    state = kingsolve.new_game(2, 1, characters=["flora", "thaddeus"], map="atlantic-1")
    start = state.scores()
    assert [position.round for position in played_positions(state, random.Random(1))] == [1, 2, 3, 4, 5]
    assert all(now > then + 48 for now, then in zip(state.scores(), start, strict=True))  # 16 times funds


def test_a_map_with_no_rail_is_refused_at_once():
    with pytest.raises(kingsolve.BadInput, match="no links"):
        generate_puzzles(1, map=TEACHING[0] | {"links": []})
