"""Several faults are listed together, and none is made up."""

import pytest

from kingsolve.formats.editions import read_edition
from kingsolve.formats.maps.map import read_map
from kingsolve.formats.plans import read_plan
from kingsolve.formats.positions import read_position
from kingsolve.formats.read import read_file, table_from

from .samples import CASES, EDITION, EXAMPLE, GONE, MAP, SET_UP, TURN, changed, refusal
from .test_typed import PLAN


@pytest.mark.parametrize(
    ("read", "clean", "changes", "named"),
    [
        (
            read_position,
            EXAMPLE,
            {"players.0.trian": 2, "players.0.cash": True, "players.0.ship": "B1", "market.prices.food": 7},
            ["players[0].trian", "players[0].cash", "players[0].ship", "market.prices.food"],
        ),
        (
            read_position,
            EXAMPLE,
            {"notes": "", "map.cities.Albany.wants": "fod", "edition": "reconstructed-2"},
            ["notes", "map: cities.Albany.wants", "edition"],
        ),
        (
            read_map,
            MAP,
            {"cities.Albany.demand": 2.5, "links.0.hexes": ["D2"]},
            ["cities.Albany.demand", "links[0].hexes"],
        ),
        (
            read_edition,
            EDITION,
            {"cards.0.speed": "fast", "market.track": [5, 4]},
            ["cards[0].speed", "market.track"],
        ),
        (
            read_plan,
            PLAN,
            {"turns.0.card": GONE, "turns.0.crad": "1a", "turns.1.steps.0.do": "fli"},
            ["turns[0].crad", "turns[1].steps[0].do"],
        ),
    ],
)
def test_faults_of_spelling_and_of_meaning_come_in_one_list(read, clean, changes, named):
    message = refusal(read, changed(clean, changes))
    assert [field for field in named if f"\n  {field}: " not in message] == []


def places(data, outer=""):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        if key not in ("map", "edition", "about"):
            yield f"{outer}{key}"
            if isinstance(value, dict | list):
                yield from places(value, f"{outer}{key}.")


@pytest.mark.parametrize(
    ("read", "clean"),
    [
        *((read_position, position) for position in (EXAMPLE, TURN, SET_UP)),
        *((read_position, read_file(path)) for path in sorted(CASES.glob("pocket/*-1.json"))[::3]),
        (read_map, MAP),
        (read_edition, EDITION),
    ],
)
def test_one_wrong_value_is_one_fault(read, clean):
    for place in places(clean):
        message = refusal(read, changed(clean, {place: 2.5}))
        assert "\n" not in message and "2.5" in message, place


def test_a_misspelt_key_that_others_lean_on_names_no_further_fault():
    laden = changed(EXAMPLE, {"players.0.airshp": 6, "players.0.hold.food": 7})
    assert refusal(read_position, laden).endswith("players[0].airshp: unknown key; did you mean 'airship'?")


def test_each_repeated_key_is_placed():
    message = refusal(table_from, '{"players": [{}, {"cash": 1, "cash": 2}], "round": 1, "round": 1}', "a")
    assert "\n  players[1]: the key 'cash' is repeated" in message and "\n  the key 'round'" in message
