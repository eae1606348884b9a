"""Redundant bounds: the round's value as a sum of what each slot earns.

Give every good a book value, no less than it can be worth at the end. A slot then earns its change in cash,
points and book value, and moving goods about earns nothing. Each choice caps its slot's earnings, so a
target value soon rules out most choices, before any amount is known.
"""

from collections.abc import Mapping

from kingsolve.best_round.cpsat.builder import Lit, Number, Sum, no, total
from kingsolve.best_round.cpsat.model import RoundModel
from kingsolve.best_round.cpsat.timeline import Action, Move, Theft, Transfer
from kingsolve.game.names import GOODS, ROUNDS

_ANY_LOSS = -(2**46)  # more than any accepted position can lose in one slot


def add_ledgers(model: RoundModel) -> None:
    round = model.round
    weights, money = round.objective, round.position.edition.money
    final = money.final_delivery if round.position.round == ROUNDS else 0
    kept = {
        good: max(hold, stored) + weights.cash * (final - money.upkeep)
        for good, hold, stored in zip(GOODS, weights.hold, weights.stored, strict=True)
    }
    _Ledger(model, kept)
    # At market prices a good earns when it is loaded, so this one bounds the round by what can be fetched.
    prices = round.position.market.prices
    _Ledger(model, {good: max(kept[good], weights.cash * prices[good]) for good in GOODS})


class _Ledger:
    def __init__(self, model: RoundModel, book: Mapping[str, int]) -> None:
        self._model, self._build, self._book = model, model.build, book
        self._weights, self._edition = model.round.objective, model.round.position.edition
        player, weights, slots = model.round.player, self._weights, model.timeline.slots
        earned: list[Sum] = [
            weights.cash * player.cash + weights.depots * len(player.depots) + weights.tokens * player.tokens,
            weights.airship[player.airship - 1] + weights.train[player.train - 1],
            *(book[good] * n for held in (player.hold, *player.depots.values()) for good, n in held.items()),
        ]
        rest = iter(slots)
        for slot in rest:
            if isinstance(slot, Action):
                move, transfer = next(rest), next(rest)
                assert isinstance(move, Move) and isinstance(transfer, Transfer)
                earned.append(self._action(slot, move, transfer))
            elif isinstance(slot, Move):
                earned.append(self._move(slot)[0])
            elif isinstance(slot, Theft):
                earned += [book[good] * stolen for good, stolen in model.thefts[slot].items()]
            else:
                earned.append(self._transfer(slot)[0])
        unpaid = weights.cash * model.measure.unpaid
        model.build.add(model.measure.value <= total(earned) - self._written_off() + unpaid)

    def _written_off(self) -> Sum:
        """By how much the goods that are left, less their upkeep, fall short of their book value."""
        build, goods, upkeep = self._build, self._model.goods, self._weights.cash * self._edition.money.upkeep
        losses = []
        for good in GOODS:
            top = self._book[good] + upkeep
            piles = [
                build.named(top * goods.count(*key) - worth, 0, top * goods.most(*key))
                for key, worth in self._model.measure.piles.items()
                if key[1] == good and top
            ]
            losses.append(build.named(total(piles), 0, top * goods.supply[good]))
        return total(losses)

    def _capped(self, earns: Sum, caps: list[tuple[Lit, int]]) -> tuple[Number, int]:
        """A slot's earnings, which are 0 unless one of the choices holds, and the most that they can be."""
        build, most = self._build, max([0, *(cap for _, cap in caps)])
        if isinstance(earns, int):
            return earns, most
        number = build.named(earns, _ANY_LOSS, most)
        for chosen, cap in caps:
            if cap < most:
                build.add(number <= cap, chosen)
        for step in sorted({0, *(cap for _, cap in caps if 0 < cap < most)}):
            build.add(number <= step, *(no(chosen) for chosen, cap in caps if cap > step))
        return number, most

    def _move(self, move: Move) -> tuple[Sum, int]:
        income, most = self._model.tributes[move]
        return self._capped(self._weights.cash * income, [(move.moves, self._weights.cash * most)])

    def _transfer(self, slot: Transfer) -> tuple[Sum, int]:
        handling, book = self._model.goods.handlings.get(slot), self._book
        if handling is None:
            return 0, 0
        relief = max([0, *(-book[good] for good in handling.jettison)])  # a load displaces at most as many
        earns = [-book[good] * count for good, count in handling.jettison.items()]
        caps = []
        for lot in handling.loads:
            each = book[lot.good] if isinstance(lot.place, str) else 0
            earns.append(each * lot.count)
            caps.append((lot.chosen, max(0, each + relief) * lot.most))
        return self._capped(total(earns), caps)

    def _action(self, action: Action, move: Move, transfer: Transfer) -> Sum:
        model, weights, book, money = self._model, self._weights, self._book, self._edition.money
        (tribute, most_tribute), (handled, most_handled) = self._move(move), self._transfer(transfer)
        spent, tokens = model.spending[action]
        earns = [
            tribute,
            handled,
            weights.cash * (money.funds * action.does("funds") - spent),
            -weights.tokens * tokens,
        ]
        caps = [(action.does("funds"), weights.cash * money.funds), (move.moves, most_tribute + most_handled)]
        for what, worth, prices in (
            ("airship", weights.airship, self._edition.airship_prices),
            ("train", weights.train, self._edition.train_prices),
        ):
            for level, step in action.upgrades[what].items():
                rise = worth[level - 1] - worth[level - 2]
                earns.append(rise * step)
                caps.append((step, rise - weights.cash * prices[level - 2]))
        if depot := model.depots.built.get(action):
            earns.append(weights.depots * depot.stands)
            caps.append((action.does("build"), weights.depots - weights.cash * min(model.depots.prices)))
            caps.append((action.does("track"), weights.depots - weights.cash * money.track_hex))
        if change := model.transformations.get(action):
            earns += [2 * book[good] * lit for (_, good), lit in change.made.items()]
            earns += [-book[good] * lit for (_, good), lit in change.taken.items()]
            caps.append((action.does("transform"), 2 * max(book.values()) - min(book.values())))
        if shipment := model.shipping.shipments.get(action):
            disguises = shipment.disguises
            swap = max(book.values()) - min(book.values()) if disguises.really else 0
            earns += [
                -weights.cash * shipment.fee,
                *(-book[good] * disguises.net_loss(good) for good in GOODS),
            ]
            for sale in shipment.sales:
                each = weights.cash * model.round.position.market.prices[sale.good] - book[sale.good]
                earns.append(each * sale.count)
                caps.append((sale.chosen, max(each, each * sale.most) + swap))
            caps.append((shipment.relays, 0))
        return self._capped(total(earns), caps)[0]
