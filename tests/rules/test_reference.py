"""The reference itself, against the known cases and against optima small enough to work out."""

import pytest

from tests import reference

from .known_cases import ANSWERS, EDITION, read_case

# Albany, a depot, Boston and a food factory in a row: only a card of speed 2 moves the airship.
TINY = {
    "format": "kingsolve-position/1",
    "edition": EDITION
    | {"cards": [card for card in EDITION["cards"] if card["id"] in ("1a", "2b", "2c", "3b")]},
    "map": {
        "rows": {"A": [1, 4]},
        "cities": {
            "Albany": {"at": "A1", "wants": "food", "demand": 5},
            "Boston": {"at": "A3", "wants": "textiles", "demand": 5},
        },
        "factories": {"A4": "food"},
        "links": [{"cities": ["Albany", "Boston"], "hexes": ["A2"]}],
    },
    "round": 2,
    "market": {"prices": {"chemicals": 5, "food": 8, "luxuries": 5, "machinery": 5, "textiles": 4}},
    "factories": {"A4": 3},
    "players": [{"cash": 0, "ship": "A2", "depots": {"A2": {}}}, {"cash": 0, "ship": "A2"}],
}


@pytest.mark.parametrize("name", ANSWERS)
def test_every_known_plan_gets_its_value(name):
    game = reference.load(read_case(name))
    assert reference.load(reference.write(game)) == game
    for objective, answer in ANSWERS[name].items():
        assert reference.measure_plan(game, answer["plan"], objective).value == answer["value"]


@pytest.mark.parametrize(
    ("objective", "best"),
    [
        ("cash", 3 * 3 + 3 * 8),
        ("score", 3 * 3 + 3 * 8 + 10),
        ({"cash": 1, "hold_food": 20}, 4 * 3 - 3 + 3 * 20),
        ({"train_3": 1, "train_4": 10}, 1),  # funds, the sale and two upgrades use up the four actions
    ],
)
def test_the_best_round_of_a_tiny_board(objective, best):
    assert reference.best_round(reference.load(TINY), 0, objective) == best


def test_the_best_round_keeps_to_what_has_been_laid_and_played():
    game = reference.load(TINY)
    for card in ["1a", "2b", "2c", "3b", "1a", "2b", "2c", "3b"]:
        reference.apply(game, {"do": "plan", "card": card})
    for seat in (0, 1):
        assert reference.best_round(game, 0, "cash") == 33
        assert reference.to_move(game) == seat
        reference.apply(game, {"do": "fly", "to": "A2"})
        reference.apply(game, {"do": "funds"})
    reference.apply(game, {"do": "fly", "to": "A4"})
    reference.apply(game, {"do": "funds"})
    assert reference.best_round(game, 0, "cash") == 12
    assert reference.best_round(game, 1, "cash") == 12
