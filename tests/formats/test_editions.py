from dataclasses import replace

import pytest

from kingsolve.formats.editions import read_edition
from kingsolve.game.edition import Card, Money

from .samples import EDITION, GONE, changed, refusal


def test_the_bundled_edition_equals_itself_written_out_in_any_order():
    edition = read_edition("reconstructed-1")
    assert edition.cards[2] == Card("2a", 3, 2, 1) and edition.ship("sky-castle").special_diamonds == 2
    assert read_edition(changed(EDITION, {"ships": dict(reversed(EDITION["ships"].items()))})) == edition
    assert read_edition(edition) == edition


def test_house_rules_change_only_what_they_name():
    edition = read_edition(changed(EDITION, {"money": {"toll": 2}, "points": {"depot": 8}}))
    assert edition.money == Money(toll=2)
    assert (edition.points.depot, edition.points.train[-1]) == (8, 30)
    assert read_edition(edition.to_dict()) == edition


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": "kingsolve-edition/2"}, "format: must be 'kingsolve-edition/1'"),
        ({"cards": EDITION["cards"][:3]}, "cards: must list at least 4, not 3"),
        ({"cards": EDITION["cards"] * 2}, "cards: may list at most 20, not 24"),
        ({"cards.1.id": "1a"}, "2 cards have the id '1a'"),
        ({"cards.1.id": "special"}, "'special' is reserved"),
        ({"cards.1.id": "?"}, "'?' is reserved"),
        ({"cards.1.speed": 13}, "cards[1].speed: must be at most 12"),
        ({"market.track": [4, 5, 5]}, "market.track: each price must be higher"),
        ({"market.deck_per_good": 2}, "deck_per_good: must be at least 3"),
        ({"market.spare_per_good": 48}, "together may be at most 50"),
        ({"upgrades.train": [4, 5]}, "upgrades.train: must list at least 5"),
        ({"ships.basic.hold.2": 3}, "ships.basic.hold: may not fall, but goes from 4 to 3 at level 3"),
        ({"ships.ace.diamonds.5": 0}, "ships.ace.diamonds: may not fall"),
        ({"ships.ace.special": GONE}, "ships.ace.special: is missing"),
        ({"ships.basic.special": {"order": 1, "diamonds": 0}}, "has no special card"),
        ({"ships.davinchi": EDITION["ships"]["ace"]}, "did you mean 'da-vinci'?"),
        ({"points": {"train": [0, 0, 0, 5, 4, 30]}}, "points.train: may not fall"),
        ({"money": {"tolls": 2}}, "money.tolls: unknown key; did you mean 'toll'?"),
        ({"money": {"toll": 1001}}, "must be at most 1,000"),
    ],
)
def test_a_fault_is_named(changes, message):
    assert message in refusal(read_edition, changed(EDITION, changes))


def test_a_misspelt_name_gets_the_bundled_one():
    assert "did you mean 'reconstructed-1'?" in refusal(read_edition, "reconstructed")


def test_an_edition_made_in_code_is_checked():
    edition = read_edition(EDITION)
    assert "market.track" in refusal(read_edition, replace(edition, track=(5, 4)))
    assert "two airships" in refusal(read_edition, replace(edition, ships=edition.ships * 2))
    assert "wrong type" in refusal(read_edition, replace(edition, track=[4, 5]))
