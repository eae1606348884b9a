from concurrent.futures import ThreadPoolExecutor

import pytest

import kingsolve
from kingsolve.formats.values import read_value
from kingsolve.lab.training import EXTRA_ROUNDS, fit_value
from tests.game.largest import largest_edition
from tests.rules import tables
from tests.rules.settings import house_edition, small_map
from tests.search.playing import VALUE_FILE, check

SMALL = {"games": 4, "generations": 1, "players": [2], "map": tables.MAP}


def test_a_seed_gives_the_same_file_with_or_without_an_executor():
    settings, counts = SMALL | {"games": 51}, []
    alone = fit_value(**settings, seed=1, on_games=counts.append)
    with ThreadPoolExecutor(2) as pool:
        assert fit_value(**settings, seed=1, executor=pool) == alone
    assert sum(counts) == 51 * (1 + EXTRA_ROUNDS)
    assert fit_value(**SMALL, seed=1)["weights"] != fit_value(**SMALL, seed=2)["weights"]


def test_on_another_edition_and_map_it_beats_the_score_alone_and_can_be_searched_with():
    table = {"edition": house_edition(3), "map": small_map(7)}
    value = fit_value(games=100, generations=2, players=[2], seed=1, **table)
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


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"games": 0}, "games: 0"),
        ({"generations": 1001}, "generations: 1001"),
        ({"seed": 1.5}, "seed: 1.5"),
        ({"players": []}, "players: give at least one"),
        ({"players": [2, 8]}, "players: 8"),
        ({"players": [7]}, "link"),
        ({"name": " "}, "name"),
        ({"start": "missing.json"}, "missing.json"),
    ],
)
def test_bad_settings(settings, words):
    with pytest.raises(kingsolve.BadInput, match=words):
        fit_value(**SMALL | settings)
