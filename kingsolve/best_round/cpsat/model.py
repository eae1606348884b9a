"""The model of a round: the parts, added slot by slot along the timeline."""

from collections.abc import Collection

from kingsolve.best_round.cpsat import abilities
from kingsolve.best_round.cpsat.builder import Builder, Lit, Sum, total
from kingsolve.best_round.cpsat.cities import Cities
from kingsolve.best_round.cpsat.depots import Depots
from kingsolve.best_round.cpsat.final_delivery import FinalDelivery
from kingsolve.best_round.cpsat.flights import Flights
from kingsolve.best_round.cpsat.goods import Goods
from kingsolve.best_round.cpsat.objective import Purse, measure
from kingsolve.best_round.cpsat.rail import Network
from kingsolve.best_round.cpsat.relays import limit_relays
from kingsolve.best_round.cpsat.shipping import Shipping
from kingsolve.best_round.cpsat.timeline import Action, Move, Theft, Timeline, Transfer
from kingsolve.best_round.shortlist import Shortlist
from kingsolve.best_round.what_if import WhatIf
from kingsolve.game.names import ROUNDS
from kingsolve.game.round_problem import RoundProblem


class RoundModel:
    def __init__(
        self,
        build: Builder,
        round: RoundProblem,
        shortlist: Shortlist | None,
        what_if: WhatIf,
        without: str | None = None,
    ) -> None:
        """``without`` is a puzzle theme to leave out; ``requests.exclude_theme`` completes that."""
        self.build, self.round = build, round
        player = round.player
        ability = None if without == "ability" else player.character
        self.timeline = Timeline(build, round, what_if, ability)
        self.network = Network(round, building=not what_if.no_building, ability=ability)
        self.depots = Depots(build, round, self.network, ability, stops_at_new=without != "new-depot")
        self.goods = Goods(build, round, self.network, self.depots)
        self.cities = Cities(build, round, ability)
        self.shipping = Shipping(build, round, self.network, self.depots, self.goods, self.cities, ability)
        purchases = dict(shortlist.purchases if shortlist else ())
        self._relays = purchases.get("relay") != 0
        self.loot, self._rival_ships = abilities.loot(round), abilities.tributes(round, ability)
        stocked = (at for at, count in round.position.factories.items() if count)
        uses: dict[type, Collection[str]] = {
            Move: self._rival_ships,
            Theft: self.loot,
            Transfer: {*stocked, *player.depots, *self.network.with_site},
        }
        self.flights = Flights(build, round, self.timeline, shortlist, what_if, uses, ability)
        self.thefts: dict[Theft, dict[str, Lit]] = {}
        self.transformations: dict[Action, abilities.Transformation] = {}
        self.tributes: dict[Move, tuple[Sum, int]] = {}  # Ezekiel's income, and the most that it can be
        self.spending: dict[Action, tuple[Sum, Sum]] = {}  # on depots and upgrades, and in tokens
        self.purse = Purse(player.cash, player.cash, player.tokens)

        for slot in self.timeline.slots:
            build.poll()
            if isinstance(slot, Move):
                income, most = abilities.add_tribute(build, slot, self.flights.at[slot], self._rival_ships)
                self.tributes[slot] = income, most
                self.purse.cash += income
                self.purse.most += most
            elif isinstance(slot, Transfer):
                self.goods.add_transfer(slot, self.flights.stops(slot))
            elif isinstance(slot, Theft):
                self.thefts[slot] = abilities.add_theft(
                    build, self.goods, slot, self.flights.stops(slot), self.loot
                )
            else:
                self._add_action(slot)
        build.add(self.purse.tokens >= 0)
        for purchase, count in purchases.items():
            build.add(self._times(purchase) == count)
        self.goods.finish()
        self.depots.finish()
        delivery = None
        if round.position.round == ROUNDS:
            delivery = FinalDelivery(
                build, round, self.network, self.depots, self.cities, self.timeline.train
            )
        self.measure = measure(build, round, self.timeline, self.depots, self.goods, delivery, self.purse)
        for shipment in self.shipping.shipments.values():
            limit_relays(build, shipment, self.goods, delivery)

    def _times(self, purchase: str) -> Sum:
        if purchase == "relay":
            return total(shipment.relays for shipment in self.shipping.shipments.values())
        return total(action.does(purchase) for action in self.timeline.actions)

    def _add_action(self, action: Action) -> None:
        purse, funds = self.purse, self.round.position.edition.money.funds
        income: Sum = funds * action.does("funds") - action.price
        tokens, most = action.tokens, funds
        # The choices exclude each other, so none needs to see what another does; building comes last,
        # which keeps its depot out of this action's routes.
        # Nothing could fetch what the last action leaves in another depot, but the final delivery.
        last = action is self.timeline.actions[-1]
        may_relay = self._relays and (not last or self.round.position.round == ROUNDS)
        if shipment := self.shipping.add(action, may_relay):
            income += shipment.income - shipment.fee
            tokens += shipment.disguises.used
            most = max(most, shipment.most_income)
        if "transform" in action.choices:
            self.transformations[action] = abilities.add_transformation(
                self.build, self.goods, self.depots, action
            )
            tokens += action.does("transform")
        price, hexes = self.depots.add(action)
        self.spending[action] = action.price + price, tokens + hexes
        purse.most += most
        purse.cash = self.build.named(purse.cash + income - price, 0, purse.most)
        purse.tokens -= tokens + hexes
