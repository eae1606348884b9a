import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import kingsolve
from kingsolve.formats.values import read_value
from kingsolve.formats.write import write_file
from kingsolve.lab.training import regression
from kingsolve.lab.training.boards import random_table
from kingsolve.lab.training.games import play
from kingsolve.lab.training.run import EXTRA_ROUNDS, fit_value
from tests.game.largest import largest_edition
from tests.rules import tables
from tests.rules.settings import house_edition, small_map
from tests.search.playing import VALUE_FILE, check

SMALL = {"games": 4, "generations": 1, "players": [2], "map": tables.MAP}
GENERAL = replace(read_value(None), specialist=None)


def test_a_seed_gives_the_same_file_with_or_without_an_executor():
    settings, counts = SMALL | {"games": 51}, []
    alone = fit_value(**settings, seed=1, on_games=counts.append)
    with ThreadPoolExecutor(2) as pool:
        assert fit_value(**settings, seed=1, executor=pool) == alone
    assert sum(counts) == 51 * (1 + EXTRA_ROUNDS)
    assert fit_value(**SMALL, seed=1)["weights"] != fit_value(**SMALL, seed=2)["weights"]


def test_on_another_edition_and_map_it_beats_the_score_alone_and_can_be_searched_with():
    table = {"edition": house_edition(3), "map": small_map(7)}
    value = fit_value(games=300, generations=2, players=[2], seed=1, **table)
    for fitted, plain in zip(value["fit"]["error"][1:], value["fit"]["error_of_score"][1:], strict=True):
        assert fitted < plain
    state = kingsolve.new_game(seed=1, **table)
    check(state, kingsolve.Mcts(value=value).search(state, work=2000, seed=1))


def test_the_largest_numbers_give_a_valid_file():
    assert read_value(fit_value(**SMALL, edition=largest_edition(1000), name="Large")).name == "Large"


def test_it_starts_from_the_value_given():
    assert fit_value(**SMALL, start=VALUE_FILE)["weights"] != fit_value(**SMALL)["weights"]


def test_numbers_of_players_that_the_map_cannot_seat_are_left_out():
    assert fit_value(**SMALL | {"players": [2, 7, 3]})["fit"]["players"] == [2, 3]


def test_a_refit_is_refused_where_it_does_not_apply():
    value, state = fit_value(**SMALL), kingsolve.new_game(2, map=tables.MAP)
    map = state.map.to_dict()
    renamed = kingsolve.new_game(2, map=map | {"name": "Another name", "links": map["links"][::-1]})
    assert kingsolve.suggest_plan(renamed, value=value, work=100).cards
    tolls = state.edition.to_dict() | {"money": {"toll": 2}}
    for other, words in [
        (kingsolve.new_game(2, map=tables.MAP, edition=tolls), "other house rules"),
        (kingsolve.new_game(3, map=tables.MAP), "2 players, not 3"),
        (kingsolve.new_game(2), "another map"),
    ]:
        with pytest.raises(kingsolve.BadInput, match=words):
            kingsolve.suggest_plan(other, value=value, work=100)
    assert [*fit_value(**SMALL | {"players": [3]}, start=value)["fitted_on"]["maps"].values()] == [[3]]


def test_a_match_with_a_value_for_another_board_is_refused_before_it_starts(tmp_path):
    write_file(fit_value(**SMALL), tmp_path / "value.json")
    searches = (kind(value=tmp_path / "value.json") for kind in (kingsolve.Mcts, kingsolve.Expectimax))
    for bot in (f"mcts:work=10,value={tmp_path / 'value.json'}", *((each, "work=10") for each in searches)):
        with pytest.raises(kingsolve.BadInput, match="another map"):
            kingsolve.arena([bot, "random"], 2)


@pytest.mark.parametrize("more", [{"map": tables.MAP}, {"any_board": True}])
def test_a_resumed_fit_equals_one_that_ran_through(more, tmp_path):
    settings = {"games": 3, "generations": 10, "players": [2], "checkpoints": tmp_path} | more
    whole, counts = fit_value(**settings), []
    (tmp_path / "generation-10.json").unlink()
    written = (tmp_path / "generation-3.json").stat().st_ino
    assert fit_value(**settings, on_games=counts.append) == whole
    assert (sum(counts), (tmp_path / "generation-3.json").stat().st_ino) == (3 * (10 + EXTRA_ROUNDS), written)
    assert ("network" in whole, "fitted_on" in whole) == ("any_board" in more, "map" in more)
    with pytest.raises(kingsolve.BadInput, match="from other settings"):
        fit_value(**settings, seed=1)


def test_random_tables_vary_and_repeat():
    states = [random_table(random.Random(seed), 2 + seed % 6) for seed in range(24)]
    assert min(len({state.map for state in states}), len({state.edition for state in states})) > 8
    assert random_table(random.Random(5), 7) == states[5]


@pytest.fixture(scope="module")
def games():
    return play([2, 3], GENERAL, 1, 100, range(24))


def test_the_kernels_and_the_training_compute_the_same_values(games):
    expected = regression._expected(games, GENERAL)
    assert expected[games.seen] == pytest.approx(games.values[games.seen], rel=1e-4, abs=0.01)


def test_descent_lowers_the_error(games):
    def error(value):
        return np.abs(games.scores[:, None] - regression._expected(games, value))[games.seen].mean()

    value, rng = read_value(VALUE_FILE), np.random.default_rng(1)
    before = error(value)
    for _ in range(30):
        value = regression.descend(games, value, 0.2, rng)
    assert error(value) < before / 2


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"games": 0}, "games: 0"),
        ({"generations": 1001}, "generations: 1001"),
        ({"seed": 1.5}, "seed: 1.5"),
        ({"players": []}, "players: give at least one"),
        ({"players": [2, 8]}, "players: 8"),
        ({"players": [7]}, "link"),
        ({"beam": 5000}, "beam: 5000"),
        ({"any_board": True}, "give neither"),
        ({"name": " "}, "name"),
        ({"start": "missing.json"}, "missing.json"),
    ],
)
def test_bad_settings(settings, words):
    with pytest.raises(kingsolve.BadInput, match=words):
        fit_value(**SMALL | settings)
