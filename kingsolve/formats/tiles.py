"""The market's tiles: how many are still to be drawn, and the piles that a position may leave out."""

from collections import Counter
from collections.abc import Iterable, Mapping

from kingsolve.formats.fields import in_order
from kingsolve.game.edition import Edition
from kingsolve.game.names import GOODS, ROUNDS, SET_UP, TILES_A_ROUND

DRAWS_A_GAME = ROUNDS * TILES_A_ROUND


def draws_made(phase: str, round: int, face_up: Mapping[str, int]) -> int:
    if phase in SET_UP:
        return 0
    return (round - 1) * TILES_A_ROUND + (sum(face_up.values()) if phase == "market" else TILES_A_ROUND)


def default_deck(
    edition: Edition, prices: Mapping[str, int], face_up: Mapping[str, int], draws: int
) -> dict[str, int]:
    """Each space that a price has climbed took one tile from the deck."""
    full = edition.deck_per_good
    drawn = {good: min(full, sum(price < prices[good] for price in edition.track)) for good in GOODS}
    # A price at the top no longer counts its draws. Tiles that lie face up are surely among those.
    at_top = [good for good in GOODS if prices[good] == edition.track[-1]]
    while sum(drawn.values()) < draws and (left := [good for good in at_top if drawn[good] < full]):
        drawn[min(left, key=lambda good: (drawn[good] >= face_up.get(good, 0), drawn[good]))] += 1
    return in_order({good: full - drawn[good] for good in GOODS})


def default_discard(
    edition: Edition, deck: Mapping[str, int], face_up: Mapping[str, int], elsewhere: Iterable[str]
) -> dict[str, int]:
    """Every tile that is in no other place."""
    tiles = Counter(dict.fromkeys(GOODS, edition.deck_per_good + edition.spare_per_good))
    return in_order(tiles - Counter(deck) - Counter(face_up) - Counter(elsewhere))
