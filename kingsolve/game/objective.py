"""The objective of a best round: whole-number weights on named end-of-round features."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate

from kingsolve.game.arguments import check_count
from kingsolve.game.edition import Edition
from kingsolve.game.errors import BadInput
from kingsolve.game.names import GOODS, LEVELS, ROUNDS
from kingsolve.game.text import hint, show

_UPGRADES = range(2, LEVELS + 1)
FEATURES = (
    "cash",
    "depots",
    *(f"airship_{level}" for level in _UPGRADES),
    *(f"train_{level}" for level in _UPGRADES),
    *(f"hold_{good}" for good in GOODS),
    *(f"depot_{good}" for good in GOODS),
    "tokens",
)
MAX_WEIGHT = 100_000


@dataclass(frozen=True)
class Objective:
    """The weight of each feature. None is negative: the solvers' bounds rely on that."""

    name: str
    cash: int
    depots: int
    airship: tuple[int, ...]  # the value of being at level 1, 2, ... 6
    train: tuple[int, ...]
    hold: tuple[int, ...]  # the value of one good in the hold, by good
    stored: tuple[int, ...]  # and in a depot
    tokens: int


def make_objective(wanted: str | Mapping[str, int], edition: Edition, round: int) -> Objective:
    """The objective ``score``, ``cash`` or a mapping of weights, for a round of this edition."""
    points = edition.points
    if wanted == "score":
        nothing = (0,) * len(GOODS)
        return Objective(
            "score", points.dollar, points.depot, points.airship, points.train, nothing, nothing, 0
        )
    if wanted == "cash":
        return _weighted("cash", {"cash": 1}, round)
    if not isinstance(wanted, Mapping):
        raise BadInput(f"objective: {show(wanted)} is neither 'score', 'cash' nor a mapping of weights")
    weights = {}
    for feature, weight in wanted.items():
        if feature not in FEATURES:
            advice = hint(feature, FEATURES) or f"; the features are {', '.join(FEATURES)}"
            raise BadInput(f"objective: {show(feature)} is not a feature{advice}")
        weights[feature] = check_count(f"objective: {feature}", weight, MAX_WEIGHT, least=0)
    return _weighted("weights", weights, round)


def _weighted(name: str, weights: Mapping[str, int], round: int) -> Objective:
    def levels(what: str) -> tuple[int, ...]:
        return tuple(accumulate((weights.get(f"{what}_{level}", 0) for level in _UPGRADES), initial=0))

    def goods(place: str) -> tuple[int, ...]:
        # Once the game is over, goods have either been delivered or are worth nothing.
        return tuple(weights.get(f"{place}_{good}", 0) if round < ROUNDS else 0 for good in GOODS)

    cash, depots, tokens = (weights.get(feature, 0) for feature in ("cash", "depots", "tokens"))
    return Objective(
        name, cash, depots, levels("airship"), levels("train"), goods("hold"), goods("depot"), tokens
    )
