"""What each step gains for ``greedy``, in points. Frozen: other bots are measured against it."""

from collections.abc import Callable
from functools import cached_property

from kingsolve.game.hexes import distance
from kingsolve.game.names import HOLD, ROUNDS, TURNS
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.lab.bots.greedy_goods import Trade

NEVER = -1000.0
SOLD_AT_ONCE = 0.9  # the share of a sale that counts when the turn's action can still make it
NEXT_TURN = 0.3  # the share that counts of a transfer one hex away
FADING = 0.8  # and of that, for each further hex
SOONER = 0.6  # the share of a transfer that is gained by making it now, with the action
HOLD_SPACE = 4.5  # for each round to come
WELL_FILLED = 6  # a hold past this size is seldom full
TRAIN_RANGE = (0, 4, 2.5, 1, 0, 0)  # of each level, for each round to come
SITE = 0.08  # the share of a nearby factory's sales that a new depot is credited with
NEW_OUTLET = 0.3  # and of the sale of goods on board that have no other
TOKEN = 3.0
PLAIN_ACTION = 4.0


class Gains:
    """The gains of one player's steps from one state."""

    def __init__(self, state: State, seat: int) -> None:
        self._state, self._seat = state, seat
        self._position = state.position
        self._money, self._points = state.edition.money, state.edition.points
        self._me = self._position.players[seat]
        self._here = self._me.ship or ""
        self._trade = Trade(state, seat, self._me.train)
        self._makes = {factory.at: factory.good for factory in state.map.factories}
        self.turns_left = self._trade.turns_left
        self._rounds_left = self.turns_left / TURNS
        airship = state.edition.ship(self._me.team)
        assert airship is not None
        self._holds = airship.hold
        self.diamond_limit = airship.diamonds[self._me.airship - 1]

    def of(self, step: Step) -> float:
        at, good, count = step.at or "", step.good or "", step.count or 0
        match step.do:
            case "fly":
                return self.landing(step.to or "")
            case "adjust" | "refly":
                return SOONER * self._transfers.get(step.to or "", 0)
            case "load":
                return self._load(self._here, good, count) + sum(
                    self._change(HOLD, kind, -thrown) for kind, thrown in step.jettison or ()
                )
            case "unload":
                return self._unload(self._here, good, count)
            case "steal":
                return self._change(HOLD, good, 1)
            case "give_up":
                return self._change(at, good, -1)
            case "transform":
                return self._change(at, good, -1) + self._change(at, step.into or "", 2) - TOKEN
            case "place":
                return self._site(at)
            case "build":
                return self._points.depot + self._site(at) - self._spending(self._depot_price(at))
            case "track":
                laid = len(step.hexes or ())
                return self._points.depot - self._spending(laid * self._money.track_hex) - laid
            case "upgrade":
                return self._airship() if step.what == "airship" else self._train()
            case "ship":
                return self._shipment(step)
            case "funds":
                return self._money.funds * self._points.dollar
            case "keep":
                return self._position.market.prices[good]
        return 0

    def landing(self, at: str) -> float:
        """The best transfer on a hex, or next to it after an adjustment, and the pull of the others."""
        later = 0.0
        for there, gain in self._transfers.items():
            if away := distance(at, there):
                if self.turns_left:
                    later = max(later, NEXT_TURN * gain * FADING ** (away - 1))
                if away == 1:
                    later = max(later, SOONER * gain - PLAIN_ACTION)
        return self._transfers.get(at, 0) + later

    @cached_property
    def _transfers(self) -> dict[str, float]:
        """The gain of the best transfer on each hex where one pays."""
        me = self._me
        space = self._holds[me.airship - 1] - sum(me.hold.values())
        gains = {
            at: self._load(at, good, min(space, self._position.factories[at]))
            for at, good in self._makes.items()
        }
        for at, depot in me.depots.items():
            loads = [self._load(at, good, min(space, count)) for good, count in depot.items()]
            gains[at] = max([0, *loads, *(self._unload(at, *goods) for goods in me.hold.items())])
        return {at: gain for at, gain in gains.items() if gain > 0}

    def _change(self, place: str, good: str, by: int, ship: str | None = None) -> float:
        """What so many more goods add in the hold or in a depot."""
        if not by:
            return 0
        worth: Callable[[str, str, int], float]
        if place == HOLD:
            worth, at, count = self._trade.in_hold, ship or self._here, self._me.hold.get(good, 0)
        else:
            worth, at, count = self._trade.in_depot, place, self._me.depots[place].get(good, 0)
        return worth(at, good, count + by) - worth(at, good, count)

    def _load(self, at: str, good: str, count: int) -> float:
        gain = self._change(HOLD, good, count, at)
        if at not in self._me.depots:
            return gain
        return NEVER if self._trade.sale(at, good, 1) else gain + self._change(at, good, -count)

    def _unload(self, at: str, good: str, count: int) -> float:
        stored = self._me.depots[at].get(good, 0)
        more = self._trade.sale(at, good, stored + count) - self._trade.sale(at, good, stored)
        gain = max(self._change(at, good, count), SOLD_AT_ONCE * more if more else NEVER)
        return gain + self._change(HOLD, good, -count, at)

    def _shipment(self, step: Step) -> float:
        source, good, count, prices = step.source or "", step.good or "", step.count or 0, self._prices
        tolls = count * self._trade.toll * sum(stop not in self._me.depots for stop in step.via or ())
        gain = self._change(source, good, bool(step.disguise) - count) - tolls
        if step.to in self._me.depots:
            return gain + self._change(step.to or "", good, count)
        if step.disguise:
            gain += self._change(source, step.disguise, -1) - TOKEN
        gain += (step.wager or 0) * (count * self._money.wager_bonus / len(prices) - self._money.wager)
        # Withholding and the dearest new demand only break ties.
        return (
            gain + count * prices[good] + (bool(step.withhold) + prices.get(step.new_demand or "", 0)) / 100
        )

    @cached_property
    def _prices(self) -> dict[str, int]:
        return dict(self._position.market.prices)

    def _spending(self, price: int) -> float:
        """Cash that the coming upkeep needs is dearer: each dollar short loses a good."""
        me = self._me
        goods = sum(me.hold.values()) + sum(sum(depot.values()) for depot in me.depots.values())
        short = max(0, goods * self._money.upkeep - me.cash + price) if self._position.turn == TURNS else 0
        return price * self._points.dollar + min(short, price) * self._money.final_delivery

    @cached_property
    def _shared(self) -> set[str]:
        taken = {at for player in self._position.players for at in player.depots}
        return {at for link in self._trade.links if not taken.isdisjoint(link.hexes) for at in link.hexes}

    def _depot_price(self, at: str) -> int:
        price = self._money.shared_depot if at in self._shared else self._money.depot
        return max(0, price - (self._money.victor_discount if self._me.character == "victor" else 0))

    def _site(self, at: str) -> float:
        """What a depot here could sell at the ends of its link."""
        if not self.turns_left:
            return 0
        gain = 0.0
        for good, rooms in self._trade.rooms.items():
            if room := max(rooms.get(city, 0) for city in self._trade.ends[at]):
                supply = sum(share * FADING ** distance(at, there) for there, share in self._supply[good])
                gain += self._prices[good] * room * supply
        return gain

    @cached_property
    def _supply(self) -> dict[str, list[tuple[str, float]]]:
        """For each good, where it can be had and how much a new outlet for it counts."""
        supply = {}
        for good in self._prices:
            is_new = not any(self._trade.sale(depot, good, 1) for depot in self._me.depots)
            share = SITE * (2 if is_new else 0.5) * min(1, 2 * self._rounds_left / ROUNDS)
            supply[good] = [(at, share) for at, made in self._makes.items() if made == good]
            if is_new and good in self._me.hold:
                supply[good].append((self._here, NEW_OUTLET))
        return supply

    def _airship(self) -> float:
        level, points = self._me.airship, self._points.airship
        space = min(self._holds[level], WELL_FILLED) - min(self._holds[level - 1], WELL_FILLED)
        gain = points[level] - points[level - 1] + HOLD_SPACE * space * self._rounds_left
        return gain - self._spending(self._state.edition.airship_prices[level - 1])

    def _train(self) -> float:
        level, points = self._me.train, self._points.train
        reached = Trade(self._state, self._seat, level + 1).stock() - self._trade.stock()
        gain = points[level] - points[level - 1] + reached + TRAIN_RANGE[level] * self._rounds_left
        return gain - self._spending(self._state.edition.train_prices[level - 1])
