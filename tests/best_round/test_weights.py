"""The user's own weights on the end-of-round features."""

import random
from dataclasses import replace

import pytest

import kingsolve
from kingsolve.game.objective import FEATURES, MAX_WEIGHT
from tests.rules.known_cases import ANSWERS

from .positions import known, random_weights
from .referee import ENGINES, proved

NAME = "example.toml"
each_engine = pytest.mark.parametrize("engine", ENGINES)


def weighted(weights, name=NAME):
    return replace(known(name), objective=weights)


@each_engine
@pytest.mark.parametrize("scale", [1, MAX_WEIGHT // 15])
def test_the_score_can_be_spelled_as_weights(engine, scale):
    points = {"cash": 1, "depots": 10, "airship_6": 15, "train_4": 5, "train_5": 10, "train_6": 15}
    solution = proved(weighted({feature: scale * n for feature, n in points.items()}), engine)
    assert solution.value == scale * solution.score == scale * ANSWERS[NAME]["score"]["value"]
    assert solution.objective == "weights"


@each_engine
def test_no_weights_make_any_plan_optimal(engine):
    assert proved(weighted({}), engine).value == 0


@pytest.mark.parametrize("feature", FEATURES)
def test_one_feature_alone(feature):
    asked = weighted({feature: MAX_WEIGHT}, "pocket/basic-3.json")
    assert proved(asked, "search").value == proved(asked, "cpsat").value


@pytest.mark.parametrize("name", ["basic-3", "victor-3", "corey-2", "thaddeus-2"])
def test_random_weights_against_the_unaided_model(name):
    asked = weighted(random_weights(random.Random(name)), f"pocket/{name}.json")
    assert proved(asked, "search").value == proved(asked, "cpsat", assist=False).value


@each_engine
def test_goods_left_after_the_last_round_are_worth_nothing(engine):
    name = "pocket/basic-1.json"
    goods = {feature: 50 for feature in FEATURES if feature.startswith(("hold_", "depot_"))}
    assert proved(weighted(goods | {"cash": 1}, name), engine).value == ANSWERS[name]["cash"]["value"]


@pytest.mark.parametrize(
    ("objective", "message"),
    [
        ("points", "neither 'score', 'cash' nor a mapping"),
        (["cash"], "neither"),
        ({"depot": 1}, "did you mean 'depots'"),
        ({3: 1}, "the features are cash, "),
        ({"cash": -1}, "cash: -1 is not a whole number"),
        ({"cash": 0.5}, "cash: 0.5 is not a whole number"),
        ({"cash": True}, "cash: true is not a whole number"),
        ({"tokens": MAX_WEIGHT + 1}, f"from 0 to {MAX_WEIGHT:,}"),
    ],
)
def test_bad_weights(objective, message):
    with pytest.raises(kingsolve.BadInput, match=message):
        weighted(objective).solve("search")
