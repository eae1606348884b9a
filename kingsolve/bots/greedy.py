"""The bot ``greedy``, which looks one turn ahead with hand-set values, in points.

Other bots and the benchmark's positions depend on its exact moves, so do not tune it. It estimates tolls,
upkeep and the price of a depot itself; the rules decide only which of its steps are legal.
"""

from collections.abc import Callable
from functools import cached_property

from kingsolve.bots.protocol import Limits
from kingsolve.game.edition import Card
from kingsolve.game.map import distance
from kingsolve.game.names import GOODS, HOLD, ROUNDS, TURNS
from kingsolve.game.round_problem import RoundProblem
from kingsolve.game.state import State, board_of
from kingsolve.game.step import Step

# The fraction of a future sale that goods are valued at.
IN_DEPOT = 0.6
IN_HOLD = 0.45
OUT_OF_REACH = 0.25  # a city wants the good, but no own depot reaches it yet
PER_HEX = 0.04  # lost for each hex between a load and the depot that sells it


class SaleEstimator:
    """Estimates what one player's goods can be sold for, with a train of the given level."""

    def __init__(self, state: State, seat: int, train: int) -> None:
        position = state.position
        self._me = position.players[seat]
        self._money = state.edition.money
        self._prices = position.market.prices
        self._upkeep = self._money.upkeep * (ROUNDS - position.round + 1)
        self.turns_left = TURNS * (ROUNDS - position.round + 1) - (position.turn or 0)
        self.links = (*state.map.links, *position.tracks)
        self.toll = 0 if self._me.character == "thaddeus" else self._money.toll
        self.rooms: dict[str, dict[str, int]] = {good: {} for good in GOODS}
        self._shown = {}
        for city in state.map.cities:
            demand = position.cities[city.name]
            self._shown[city.name] = (city.wants, demand.tile)
            if demand.room:
                self.rooms[demand.tile or city.wants][city.name] = demand.room
        taken = {at for player in position.players for at in player.depots}
        self._crossings = [
            (*link.cities, self.toll if self._me.depots.keys().isdisjoint(link.hexes) else 0)
            for link in self.links
            if not taken.isdisjoint(link.hexes)
        ]
        self.ends = {at: link.cities for link in self.links for at in link.hexes}
        self._tolls = {at: self._least_tolls(at, train) for at in self._me.depots}

    def _least_tolls(self, depot: str, train: int) -> dict[str, int]:
        """The least toll on one good to each city within the train's range."""
        tolls = dict.fromkeys(self.ends[depot], 0)
        for _ in range(train - 1):
            before = dict(tolls)
            for one, other, toll in self._crossings:
                for here, there in ((one, other), (other, one)):
                    if here in before and (there not in tolls or before[here] + toll < tolls[there]):
                        tolls[there] = before[here] + toll
        return tolls

    def sale(self, depot: str, good: str, count: int) -> int:
        """The most that one shipment of these goods brings in."""
        tolls, best = self._tolls[depot], 0
        for city, room in self.rooms[good].items():
            if city in tolls:
                best = max(best, min(count, room) * (self._prices[good] - tolls[city]))
        return best

    def in_depot(self, depot: str, good: str, count: int) -> float:
        """The value of goods in a depot: shipped if there is time, or kept for the final delivery."""
        if not count:
            return 0
        tolls = [toll for city, toll in self._tolls[depot].items() if good in self._shown[city]]
        kept = count * (max(0, self._money.final_delivery - min(tolls)) if tolls else 0)
        kept -= count * min(self._upkeep, 2 * self._money.upkeep)
        sale = self.sale(depot, good, count) if self.turns_left else 0
        return max(kept, IN_DEPOT * sale) if sale else kept

    def in_hold(self, at: str, good: str, count: int) -> float:
        """The value of goods in an airship on this hex."""
        if not count or not self.turns_left:
            return -count * self._money.upkeep
        best = 0.0
        if self.turns_left > 1:
            room = max(self.rooms[good].values(), default=0)
            best = OUT_OF_REACH * self._prices[good] * min(count, room)
        for depot in self._tolls:
            if sale := self.sale(depot, good, count):
                best = max(best, IN_HOLD * sale * (1 - PER_HEX * distance(at, depot)))
        return best - count * self._money.upkeep / TURNS

    def stock(self) -> float:
        """The value of all the player's goods."""
        me = self._me
        return sum(self.in_hold(me.ship or "", *goods) for goods in me.hold.items()) + sum(
            self.in_depot(at, *goods) for at, depot in me.depots.items() for goods in depot.items()
        )


NEVER = -1000.0
SOLD_AT_ONCE = 0.9  # the share of a sale that counts when the turn's action can still make it
NEXT_TURN = 0.3  # the share that counts of a transfer one hex away
HEX_DISCOUNT = 0.8  # a further discount for each hex beyond that
ADJUST_SHARE = 0.6  # the share of a transfer that is gained by making it now, with the action
HOLD_SPACE = 4.5  # the value of one more space in the hold, for each round left
USEFUL_HOLD = 6  # a hold past this size is seldom full
TRAIN_RANGE = (0, 4, 2.5, 1, 0, 0)  # the value of the next upgrade, by level, for each round left
SITE = 0.08  # the share of a nearby factory's sales that a new depot is credited with
NEW_MARKET = 0.3  # and of the sale of goods on board that have no other
TOKEN = 3.0  # the cost of spending a character's token
PLAIN_ACTION = 4.0  # the value of an ordinary action


class StepEvaluator:
    """Estimates the points that each of one player's steps gains in one state."""

    def __init__(self, state: State, seat: int) -> None:
        self._state, self._seat = state, seat
        self._position = state.position
        self._money, self._points = state.edition.money, state.edition.points
        self._me = self._position.players[seat]
        self._here = self._me.ship or ""
        self._sales = SaleEstimator(state, seat, self._me.train)
        self._makes = {factory.at: factory.good for factory in state.map.factories}
        self.turns_left = self._sales.turns_left
        self._rounds_left = self.turns_left / TURNS
        airship = state.edition.ship(self._me.team)
        assert airship is not None
        self._holds = airship.hold
        self.diamond_limit = airship.diamonds[self._me.airship - 1]

    def step_gain(self, step: Step) -> float:
        at, good, count = step.at or "", step.good or "", step.count or 0
        match step.do:
            case "fly":
                return self.landing(step.to or "")
            case "adjust" | "refly":
                return ADJUST_SHARE * self._transfers.get(step.to or "", 0)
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
                return self._points.depot + self._site(at) - self._cost(self._depot_price(at))
            case "track":
                laid = len(step.hexes or ())
                return self._points.depot - self._cost(laid * self._money.track_hex) - laid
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
        """The gain of landing on a hex: its best transfer, plus the best discounted one elsewhere."""
        later = 0.0
        for there, gain in self._transfers.items():
            if away := distance(at, there):
                if self.turns_left:
                    later = max(later, NEXT_TURN * gain * HEX_DISCOUNT ** (away - 1))
                if away == 1:
                    later = max(later, ADJUST_SHARE * gain - PLAIN_ACTION)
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
        """The change in value from ``by`` more goods in the hold or in a depot."""
        if not by:
            return 0
        value: Callable[[str, str, int], float]
        if place == HOLD:
            value, at, count = self._sales.in_hold, ship or self._here, self._me.hold.get(good, 0)
        else:
            value, at, count = self._sales.in_depot, place, self._me.depots[place].get(good, 0)
        return value(at, good, count + by) - value(at, good, count)

    def _load(self, at: str, good: str, count: int) -> float:
        gain = self._change(HOLD, good, count, at)
        if at not in self._me.depots:
            return gain
        return NEVER if self._sales.sale(at, good, 1) else gain + self._change(at, good, -count)

    def _unload(self, at: str, good: str, count: int) -> float:
        stored = self._me.depots[at].get(good, 0)
        more = self._sales.sale(at, good, stored + count) - self._sales.sale(at, good, stored)
        gain = max(self._change(at, good, count), SOLD_AT_ONCE * more if more else NEVER)
        return gain + self._change(HOLD, good, -count, at)

    def _shipment(self, step: Step) -> float:
        source, good, count, prices = step.source or "", step.good or "", step.count or 0, self._prices
        tolls = count * self._sales.toll * sum(stop not in self._me.depots for stop in step.via or ())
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

    def _cost(self, price: int) -> float:
        """The points that a payment costs. Each dollar that it leaves short for upkeep also loses a good."""
        me = self._me
        goods = sum(me.hold.values()) + sum(sum(depot.values()) for depot in me.depots.values())
        short = max(0, goods * self._money.upkeep - me.cash + price) if self._position.turn == TURNS else 0
        return price * self._points.dollar + min(short, price) * self._money.final_delivery

    @cached_property
    def _shared(self) -> set[str]:
        taken = {at for player in self._position.players for at in player.depots}
        return {at for link in self._sales.links if not taken.isdisjoint(link.hexes) for at in link.hexes}

    def _depot_price(self, at: str) -> int:
        price = self._money.shared_depot if at in self._shared else self._money.depot
        return max(0, price - (self._money.victor_discount if self._me.character == "victor" else 0))

    def _site(self, at: str) -> float:
        """What a depot here could sell at the ends of its link."""
        if not self.turns_left:
            return 0
        gain = 0.0
        for good, rooms in self._sales.rooms.items():
            if room := max(rooms.get(city, 0) for city in self._sales.ends[at]):
                supply = sum(
                    share * HEX_DISCOUNT ** distance(at, there) for there, share in self._supply[good]
                )
                gain += self._prices[good] * room * supply
        return gain

    @cached_property
    def _supply(self) -> dict[str, list[tuple[str, float]]]:
        """For each good, where it can be had and how much a new city to sell it in counts."""
        supply = {}
        for good in self._prices:
            is_new = not any(self._sales.sale(depot, good, 1) for depot in self._me.depots)
            share = SITE * (2 if is_new else 0.5) * min(1, 2 * self._rounds_left / ROUNDS)
            supply[good] = [(at, share) for at, made in self._makes.items() if made == good]
            if is_new and good in self._me.hold:
                supply[good].append((self._here, NEW_MARKET))
        return supply

    def _airship(self) -> float:
        level, points = self._me.airship, self._points.airship
        space = min(self._holds[level], USEFUL_HOLD) - min(self._holds[level - 1], USEFUL_HOLD)
        gain = points[level] - points[level - 1] + HOLD_SPACE * space * self._rounds_left
        return gain - self._cost(self._state.edition.airship_prices[level - 1])

    def _train(self) -> float:
        level, points = self._me.train, self._points.train
        reached = SaleEstimator(self._state, self._seat, level + 1).stock() - self._sales.stock()
        gain = points[level] - points[level - 1] + reached + TRAIN_RANGE[level] * self._rounds_left
        return gain - self._cost(self._state.edition.train_prices[level - 1])


FAVOURITES = ("reginald", "isaac", "victor", "bishop", "sebastian", "clint", "thaddeus")
DIAMOND = 0.5  # the cost of having one diamond fewer for the later turns
_DIGITS = 6  # so that ties fall the same way on every platform
_FREE = ("steal", "load", "unload")  # steps that do not use the action


class Greedy:
    """Deterministic: it ignores the limits and the seed."""

    def __init__(self) -> None:
        self._cards: list[str] = []

    def choose(self, view: State, limits: Limits) -> Step:
        seat = view.to_move or 0
        if view.phase == "characters":
            return max(view.legal_moves(), key=lambda step: step.character in FAVOURITES)
        if view.phase != "planning":
            return _best_step(view, seat, view.legal_moves())
        laid = list(view.players[seat].cards)
        if not laid or self._cards[: len(laid)] != laid:
            self._cards = _plan(view, seat)
        return Step("plan", card=self._cards[len(laid)])


def _best_step(state: State, seat: int, steps: list[Step]) -> Step:
    """A theft or a transfer that gains anything, or else the best of the other steps."""
    gains, me = StepEvaluator(state, seat), state.players[seat]
    if me.character == "eli":
        diamonds = {card.id: card.diamonds for card in board_of(state).hand(me.team)}
        needed = me.diamonds + sum(diamonds[card] for card in me.cards[state.position.turn :])
        spare = max(0, gains.diamond_limit - needed)
        steps = [step for step in steps if step.do != "refly" or diamonds[step.card or ""] <= spare]
    rated = [(round(gains.step_gain(step), _DIGITS), step) for step in steps]
    free = [(gain, step) for gain, step in rated if step.do in _FREE and gain > 0]
    thefts = [(gain, step) for gain, step in free if step.do == "steal"]
    others = [(gain, step) for gain, step in rated if step.do not in _FREE]
    gain, step = max(thefts or free or others, key=lambda pair: pair[0])
    # ISAAC keeps his tokens for better actions while there are turns enough to spend them.
    saves = me.character == "isaac" and gain <= PLAIN_ACTION and me.tokens < gains.turns_left
    return Step("pass") if saves and not free and Step("pass") in steps else step


def _plan(view: State, seat: int) -> list[str]:
    """Pick four cards in order, each for its best landing, as if rivals did nothing."""
    me = view.players[seat]
    hand = sorted(board_of(view).hand(me.team), key=lambda card: (card.diamonds, card.order))
    problem = RoundProblem(view, seat)
    state, cards, diamonds = problem.start(), list(me.cards), 0
    played: list[Step] = []
    for turn in range(TURNS):
        gains = StepEvaluator(state, seat)
        spare = gains.diamond_limit - diamonds
        if turn == len(cards):
            cards.append(_best_card(state, seat, gains, [c for c in hand if c.id not in cards], spare))
        if turn == TURNS - 1:
            break
        cost = next(card.diamonds for card in hand if card.id == cards[turn])
        diamonds += cost if cost <= spare else 0
        # The rules want all four cards down before a turn, so the later ones are stand-ins.
        state = problem.start()
        for card in [*cards, *(c.id for c in hand if c.id not in cards)][len(me.cards) : TURNS]:
            state.apply(Step("plan", card=card))
        for step in played:
            state.apply(step)
        while problem.turn_of(state) == turn:
            certain = [step for step in state.legal_moves() if step.do != "refly" and not step.wager]
            played.append(_best_step(state, seat, certain))
            state.apply(played[-1])
    return cards


def _best_card(state: State, seat: int, gains: StepEvaluator, hand: list[Card], spare: int) -> str:
    me = state.players[seat]
    ends = {
        card: board_of(state).flights(me.character, card.id, me.ship or "")
        for card in hand
        if card.diamonds <= spare
    }
    landings = {at: gains.landing(at) for at in set().union(*ends.values())}

    def card_gain(card: Card) -> float:
        return round(max((landings[at] for at in ends[card]), default=0) - DIAMOND * card.diamonds, _DIGITS)

    return max(ends, key=card_gain, default=hand[0]).id
