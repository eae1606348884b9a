import json
import math

import pytest

import kingsolve
from kingsolve.formats.values import read_value
from kingsolve.game.state import board_of, kernel_of
from kingsolve.game.value import MOMENTS, evaluator_for
from tests.rules import tables

FILE = {"format": "kingsolve-value/1", "name": "Mine", "spread": [2] * 20, "error": [4] * 20, "weights": {}}


def test_the_bundled_value_has_every_feature_and_survives_a_round_trip():
    value = read_value(None)
    assert all(any(weights) for weights in value.to_dict()["weights"].values())
    assert len(value.weights) == MOMENTS
    assert read_value(value.to_dict()).weights == value.weights


def test_a_weight_multiplies_its_feature_and_the_others_are_zero():
    state = kingsolve.load(tables.position({"hold": {"food": 2}}))
    value = read_value(FILE | {"weights": {"cargo": [0.5] + [0] * 40}})
    assert evaluator_for(board_of(state), value).values(kernel_of(state)) == [12 + 0.5 * 2 * 6, 12]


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
        ({"spraed": 1}, "spraed: unknown key"),
    ],
)
def test_a_fault_names_the_file_and_the_field(tmp_path, change, words):
    path = tmp_path / "mine.json"
    path.write_text(json.dumps(FILE | change))
    with pytest.raises(kingsolve.BadInput, match=f"(?s)mine.json.*{words}"):
        read_value(path)
