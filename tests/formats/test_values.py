import json
import math
import pickle
from statistics import fmean

import pytest

import kingsolve
from kingsolve.formats.read import DATA
from kingsolve.formats.values import read_value
from kingsolve.game.state import kernel_of
from kingsolve.game.value import MOMENTS, evaluator_for
from tests.benchmarks.boards import boards, self_play
from tests.rules import tables

FILE = {"format": "kingsolve-value/1", "name": "Mine", "spread": [2] * 20, "error": [4] * 20, "weights": {}}
NETWORK = {"inputs": {}, "biases": [[0]] * MOMENTS, "outputs": {}, "scale": [0]}


def test_the_bundled_value_has_every_feature_and_survives_a_round_trip():
    value = read_value(None)
    assert all(any(weights) for weights in value.to_dict()["weights"].values())
    assert len(value.weights) == MOMENTS
    assert read_value(value.to_dict()).to_dict() == value.to_dict()


def test_a_weight_multiplies_its_feature_and_the_others_are_zero():
    state = kingsolve.load(tables.position({"hold": {"food": 2}}))
    value = read_value(FILE | {"weights": {"cargo": [0.5] + [0] * 40}})
    assert evaluator_for(state, value).values(kernel_of(state)) == [12 + 0.5 * 2 * 6, 12]


def test_a_network_changes_a_weight_by_board_and_character():
    outputs = {"outputs": {"cargo": [0.25, 1]}, "scale": [0, 0]}
    network = {"inputs": {"rivals": [-1.5, 1.5], "eva": [0, 4]}, "biases": [[1, 0]] * MOMENTS} | outputs
    value, rivals = read_value(FILE | {"network": network}), 2 * (1 - 2) / (1 + 2)
    for character, second in ((None, 0), ("eva", 1.5 * rivals + 4)):
        state = kingsolve.load(
            tables.position({"hold": {"food": 2}, "character": character}, {"character": character and "eli"})
        )
        weight = 0.25 * (1 - 1.5 * rivals) + second
        assert evaluator_for(state, value).values(kernel_of(state))[0] == pytest.approx(12 + weight * 2 * 6)


@pytest.mark.parametrize(
    "board",
    [{"map": DATA / "templates" / "map.toml"}, {"edition": boards()["Depots worth 5"]["edition"]}],
)
def test_the_bundled_value_forecasts_other_boards(board):
    played = [self_play(board, 1500, seed) for seed in range(6)]
    forecast, score, _ = map(fmean, zip(*played, strict=True))
    assert forecast == pytest.approx(score, rel=0.12)


@pytest.mark.parametrize(
    ("table", "is_bundled"),
    [
        *(({"players": players}, players == 2) for players in range(2, 8)),
        ({"players": 4, "map": "continent-small-1"}, False),
        ({"edition": boards()["Depots worth 5"]["edition"]}, False),
    ],
)
def test_the_default_is_the_specialist_only_in_the_bundled_game_for_two(table, is_bundled):
    state, copied = kingsolve.new_game(seed=1, **table), pickle.loads(pickle.dumps(kingsolve.Evaluator()))
    assert (copied.values(state) == kingsolve.Evaluator("fitted-1").values(state)) == is_bundled


def test_an_edited_copy_of_the_default_counts_in_the_bundled_games_too():
    state, keys = kingsolve.new_game(players=2, seed=1), read_value(None).to_dict() | {"name": "mine"}
    assert kingsolve.Evaluator(keys).values(state) == kingsolve.Evaluator().values(state)
    values = []
    for _ in range(2):
        keys["weights"]["base"][0] += 1
        values.append(kingsolve.Evaluator(keys).values(state)[0])
    assert values[1] - values[0] == pytest.approx(5.75, abs=0.01)  # one unit: the mean price


@pytest.mark.parametrize(
    ("feature", "amount"),
    [("sites_in_time", 2 * 6), ("rival_goods", 2 * 6), ("cargo_for_sites", 6), ("train_gain", 25)],
)
def test_an_optional_feature_is_computed_once_it_has_a_weight(feature, amount):
    """Of three links the player has one, beside a city that wants food. So has the rival, with two food."""
    links = [
        {"cities": ["West", "Mid"], "hexes": ["A2", "A3"]},
        {"cities": ["Mid", "East"], "hexes": ["A5", "A6"]},
        {"cities": ["East", "Far"], "hexes": ["A8", "A9"]},
    ]
    wants = {
        "West": ("A1", "food"),
        "Mid": ("A4", "textiles"),
        "East": ("A7", "food"),
        "Far": ("A10", "food"),
    }
    cities = {name: {"at": at, "wants": good, "demand": 5} for name, (at, good) in wants.items()}
    position = tables.position({"hold": {"food": 1}}, {"hold": {"food": 2}})
    for player, depot in zip(position["players"], ("A2", "A3"), strict=True):
        player |= {"ship": "B1", "depots": {depot: {}}}
    position |= {"edition": boards()["Trains at $1"]["edition"], "factories": {}, "cities": {}}
    position["map"] = {
        "rows": {"A": [1, 10], "B": [1, 10]},
        "cities": cities,
        "factories": {"B5": "food"},
        "links": links,
    }
    values = (
        kingsolve.Evaluator(FILE | {"weights": {feature: [weight] * MOMENTS}}).values(position)[0]
        for weight in (1, 0)
    )
    assert next(values) - next(values) == amount


def test_cheap_trains_are_bought():
    assert fmean(self_play(boards()["Trains at $1"], 1500, seed)[2] for seed in range(6)) > 3


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"format": "kingsolve-value/2"}, "format"),
        ({"name": ""}, "name"),
        ({"spread": [2.0] * 19}, "spread"),
        ({"spread": [0] * 20}, r"spread\[0\]"),
        ({"weights": {"for_sail": [0] * 41}}, "did you mean 'for_sale'"),
        ({"weights": {"cargo": [0] * 40}}, "weights.cargo"),
        ({"weights": {"cargo": [0] * 40 + [1001]}}, r"weights.cargo\[40\]"),
        ({"weights": {"cargo": [0] * 40 + [math.nan]}}, r"weights.cargo\[40\]"),
        ({"weights": {"cargo": [0] * 40 + ["1"]}}, r"weights.cargo\[40\]"),
        ({"error": [4.0] * 21}, "error"),
        ({"weights": []}, "weights"),
        ({"network": NETWORK | {"scale": [0, 0]}}, "a number for each hidden unit"),
        ({"network": NETWORK | {"inputs": {"lynx": [0]}}}, "network.inputs"),
        ({"network": NETWORK | {"scale": [0] * 129}}, "network.scale"),
        ({"fitted_on": {"edition": "1f", "maps": {}}}, "fitted_on.maps"),
        ({"fitted_on": {"edition": "1f", "maps": {"2e": []}}}, "fitted_on.maps"),
        ({"spraed": 1}, "spraed: unknown key"),
    ],
)
def test_a_fault_names_the_file_and_the_field(tmp_path, change, words):
    path = tmp_path / "mine.json"
    path.write_text(json.dumps(FILE | change))
    with pytest.raises(kingsolve.BadInput, match=f"(?s)mine.json.*{words}"):
        read_value(path)
