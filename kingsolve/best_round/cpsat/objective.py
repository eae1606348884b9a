"""The end of the round: upkeep, the final delivery, and what the plan is worth."""

from dataclasses import dataclass

from kingsolve.best_round.cpsat.builder import Builder, Number, Sum, no, total
from kingsolve.best_round.cpsat.depots import Depots
from kingsolve.best_round.cpsat.final_delivery import FinalDelivery
from kingsolve.best_round.cpsat.goods import Goods, Place
from kingsolve.best_round.cpsat.timeline import Timeline
from kingsolve.game.names import GOODS
from kingsolve.game.round_problem import RoundProblem


@dataclass
class Purse:
    cash: Sum
    most: int
    tokens: Sum


@dataclass(frozen=True)
class Measure:
    value: Sum
    cash: Sum
    unpaid: Sum  # upkeep
    piles: dict[tuple[Place, str], Sum]  # what each adds to the value


def measure(
    build: Builder,
    round: RoundProblem,
    timeline: Timeline,
    depots: Depots,
    goods: Goods,
    delivery: FinalDelivery | None,
    purse: Purse,
) -> Measure:
    weights = round.objective

    def worth(place: Place, good: str) -> int:
        return (weights.hold if place is None else weights.stored)[GOODS.index(good)]

    counting = [key for key in goods.piles if worth(*key) or (delivery and key[0] is not None)]
    cash, unpaid, kept = _pay_upkeep(build, round, goods, purse, counting)
    piles = {key: worth(*key) * kept.get(key, 0) for key in goods.piles}
    if delivery:
        incomes = {
            (place, good): delivery.income(place, good, count, goods.most(place, good))
            for (place, good), count in kept.items()
            if place is not None
        }
        piles |= {key: piles[key] + weights.cash * income for key, income in incomes.items()}
    else:
        incomes = {}
    parts = (
        weights.cash * cash,
        weights.depots * total(depot.stands for depot in depots.all),
        timeline.airship.look_up(weights.airship).value,
        timeline.train.look_up(weights.train).value,
        weights.tokens * purse.tokens,
        *piles.values(),
    )
    return Measure(build.named(total(parts), 0, 2**50), cash + total(incomes.values()), unpaid, piles)


def _pay_upkeep(
    build: Builder, round: RoundProblem, goods: Goods, purse: Purse, counting: list[tuple[Place, str]]
) -> tuple[Sum, Sum, dict[tuple[Place, str], Number]]:
    """The cash after upkeep, the sum unpaid, and what is left of the piles that count for something."""
    rate = round.position.edition.money.upkeep
    piles = {key: goods.piles[key] for key in counting}
    if not rate:
        return purse.cash, 0, piles
    most = sum(goods.supply.values())
    owned = build.named(total(goods.piles.values()), 0, most)
    # Redundant: the same number by what came and went, which does not depend on where the goods lie.
    build.add(owned == total(total(goods.gained[good]) - total(goods.lost[good]) for good in GOODS))
    short, missing = build.flag(), build.number(0, rate * most)
    cash = build.named(purse.cash - rate * owned + missing, 0, purse.most)
    build.add(missing == 0, no(short))
    build.add(missing >= 1, short)
    build.add(cash == 0, short)
    # Whoever is short keeps as many goods as the cash paid for, and the solver picks the best.
    kept = {key: build.number(0, goods.most(*key)) for key in piles}
    for key, count in kept.items():
        build.add(count <= piles[key])
        build.add(count == piles[key], no(short))
    build.add(rate * total(kept.values()) <= purse.cash - cash)
    return cash, missing, kept
