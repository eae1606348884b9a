"""The whole model of a round: its parts joined, the objective, redundant bounds and callers' restrictions."""

from collections import Counter
from collections.abc import Mapping, Sequence

from kingsolve.best_round.cpsat.builder import Builder, Expr, Lit, Number, neg, total
from kingsolve.best_round.cpsat.goods import Goods, Pile, Place
from kingsolve.best_round.cpsat.rail import Depot, Depots, Network
from kingsolve.best_round.cpsat.shipping import Cities, FinalDelivery, Shipment
from kingsolve.best_round.cpsat.timeline import Action, Flights, Move, SlotHexes, Theft, Timeline, Transfer
from kingsolve.best_round.shortlist import Idea, Shortlist
from kingsolve.best_round.what_if import Delivery, WhatIf
from kingsolve.game.edition import card_class
from kingsolve.game.names import GOODS, ROUNDS, SPECIAL, TURNS
from kingsolve.game.plan import Plan
from kingsolve.game.round_problem import RoundProblem
from kingsolve.search.budget import Budget

_ANY_LOSS = -(2**46)  # more than any accepted position can lose in one slot

_MORE_THAN_ANY_CASH = 2**40  # a larger keep_cash would overflow the solver's integers


class RoundModel:
    """The rules of one round as variables and constraints, added slot by slot. ``value`` is the objective.

    ``without`` names a puzzle theme to leave out: the model then allows only plans that do without it.
    """

    def __init__(
        self,
        budget: Budget,
        problem: RoundProblem,
        shortlist: Shortlist | None,
        what_if: WhatIf,
        without: str = "",
    ) -> None:
        build = self.build = Builder(budget)
        self.problem, player = problem, problem.player
        ability = None if without == "ability" else player.character
        self.timeline = Timeline(build, problem, what_if, ability)
        self.network = Network(problem, building=not what_if.no_building, ability=ability)
        self.depots = Depots(build, problem, self.network, stops_at_new=without != "new-depot")
        self.goods = Goods(build, problem, self.depots, ability)
        self.cities = Cities(build, problem, ability)
        purchases = dict(shortlist.purchases if shortlist else ())
        self._relays = purchases.get("relay") != 0
        rivals = (rival for seat, rival in enumerate(problem.position.players) if seat != problem.seat)
        # The airships that pay Ezekiel when he lands on them, by hex.
        self._rival_ships = Counter(rival.ship for rival in rivals if rival.ship and ability == "ezekiel")
        stocked = (at for at, count in problem.position.factories.items() if count)
        uses: SlotHexes = {
            Move: self._rival_ships,
            Theft: self.goods.stealable,
            Transfer: {*stocked, *player.depots, *self.network.with_site},
        }
        self.flights = Flights(build, self.timeline, shortlist, uses)
        self.shipments: dict[Action, Shipment] = {}
        self.move_income: dict[Move, tuple[Expr, int]] = {}  # Ezekiel's dollars, and their upper bound
        self.spending: dict[Action, tuple[Expr, Expr]] = {}  # dollars for depots and upgrades, and tokens
        self.cash: Expr = player.cash  # after the last slot added, before upkeep
        self.tokens: Expr = player.tokens
        self._most_cash = player.cash

        for slot in self.timeline.slots:
            build.poll()
            if isinstance(slot, Move):
                self._add_move_income(slot)
            elif isinstance(slot, Transfer):
                self.goods.add_transfer(slot, self.flights.stops(slot))
            elif isinstance(slot, Theft):
                self.goods.add_theft(slot, self.flights.stops(slot))
            else:
                self._add_action(slot)
        build.add(self.tokens >= 0)
        for purchase, count in purchases.items():
            build.add(self._times(purchase) == count)
        self.goods.finish()
        self.depots.finish()
        delivery = None
        if problem.position.round == ROUNDS:
            price = problem.position.edition.money.final_delivery
            delivery = FinalDelivery(build, price, self.depots, self.cities, self.timeline.train)
        self._add_value(delivery)
        for shipment in self.shipments.values():
            shipment.limit_relays(delivery)
        _add_earnings_bounds(self)
        _add_what_if(self, what_if)
        if without:
            _exclude_theme(self, without)

    def _add_move_income(self, move: Move) -> None:
        ends, rate = self.flights.at[move], self.problem.position.edition.money.ezekiel
        fees = {at: rate * ships for at, ships in self._rival_ships.items() if at in ends}
        income = total(fee * self.build.both(move.moves, ends[at]) for at, fee in fees.items())
        most = max(fees.values(), default=0)
        self.move_income[move] = income, most
        self.cash += income
        self._most_cash += most

    def _times(self, purchase: str) -> Expr:
        if purchase == "relay":
            return total(shipment.relays for shipment in self.shipments.values())
        return total(action.does(purchase) for action in self.timeline.actions)

    def _add_action(self, action: Action) -> None:
        funds = self.problem.position.edition.money.funds
        income: Expr = funds * action.does("funds") - action.price
        tokens, most = action.tokens, funds
        # A relay in the last action can only help the final delivery.
        last = action is self.timeline.actions[-1]
        may_relay = self._relays and (not last or self.problem.position.round == ROUNDS)
        if self.goods.shippable():
            shipment = Shipment(self.build, self.goods, self.cities, action, may_relay)
            self.shipments[action] = shipment
            income += shipment.income - shipment.fee
            tokens += shipment.disguises.used
            most = max(most, shipment.most_income)
        else:
            self.build.clause([neg(action.does("ship"))])
        if "transform" in action.choices:
            self.goods.add_transformation(action)
            tokens += action.does("transform")
        # Building is added last, which keeps the new depot out of this action's routes.
        price, hexes = self.depots.add(action)
        self.spending[action] = action.price + price, tokens + hexes
        self._most_cash += most
        self.cash = self.build.define(self.cash + income - price, 0, self._most_cash)
        self.tokens -= tokens + hexes

    def _add_value(self, delivery: FinalDelivery | None) -> None:
        """Add upkeep, the final delivery and the weighted sum that is maximised."""
        goods, weights = self.goods, self.problem.objective

        def weight(place: Place, good: str) -> int:
            return (weights.hold if place is None else weights.stored)[GOODS.index(good)]

        counting = [key for key in goods.piles if weight(*key) or (delivery and key[0] is not None)]
        cash, self.unpaid, kept = self._pay_upkeep(counting)
        self.pile_values = {key: weight(*key) * kept.get(key, 0) for key in goods.piles}
        incomes = []
        for (place, good), count in kept.items():
            if delivery and place is not None:
                incomes.append(delivery.income(place, good, count, goods.most(place, good)))
                self.pile_values[place, good] += weights.cash * incomes[-1]
        parts = (
            weights.cash * cash,
            weights.depots * total(depot.exists for depot in self.depots.all),
            self.timeline.airship.look_up(weights.airship).value,
            self.timeline.train.look_up(weights.train).value,
            weights.tokens * self.tokens,
            *self.pile_values.values(),
        )
        self.value = self.build.define(total(parts), 0, 2**50)
        self.final_cash = cash + total(incomes)

    def _pay_upkeep(self, counting: list[Pile]) -> tuple[Expr, Expr, dict[Pile, Number]]:
        """Return the cash after upkeep, the dollars unpaid, and what is kept of the ``counting`` piles."""
        build, goods, rate = self.build, self.goods, self.problem.position.edition.money.upkeep
        piles = {key: goods.piles[key] for key in counting}
        if not rate:
            return self.cash, 0, piles
        most = sum(goods.supply.values())
        owned = build.define(total(goods.piles.values()), 0, most)
        # Redundant: conservation of goods, which holds wherever the goods are.
        build.add(owned == total(total(goods.gained[good]) - total(goods.lost[good]) for good in GOODS))
        short, missing = build.new_bool(), build.new_int(0, rate * most)
        cash = build.define(self.cash - rate * owned + missing, 0, self._most_cash)
        build.add(missing == 0, neg(short))
        build.add(missing >= 1, short)
        build.add(cash == 0, short)
        # A player who cannot pay in full keeps as many goods as the cash covers; the solver picks which.
        kept = {key: build.new_int(0, goods.most(*key)) for key in piles}
        for key, count in kept.items():
            build.add(count <= piles[key])
            build.add(count == piles[key], neg(short))
        build.add(rate * total(kept.values()) <= self.cash - cash)
        return cash, missing, kept


def _add_earnings_bounds(model: RoundModel) -> None:
    """Add two redundant bounds on the value: one limits it by actions, one by the goods to be fetched."""
    problem = model.problem
    weights, money = problem.objective, problem.position.edition.money
    final = money.final_delivery if problem.position.round == ROUNDS else 0
    kept = {
        good: max(hold, stored) + weights.cash * (final - money.upkeep)
        for good, hold, stored in zip(GOODS, weights.hold, weights.stored, strict=True)
    }
    _EarningsBound(model, kept)
    # At market prices a good earns when it is loaded, not when it is sold.
    prices = problem.position.market.prices
    _EarningsBound(model, {good: max(kept[good], weights.cash * prices[good]) for good in GOODS})


class _EarningsBound:
    """A redundant bound: the round's value is at most the sum of what each slot earns.

    Each good has a book value, no less than its worth at the end. A slot earns its change in cash, points
    and book value, so moving goods earns nothing. Each choice caps its slot's earnings, which lets a target
    value rule out most choices before any amount is fixed.
    """

    def __init__(self, model: RoundModel, book: Mapping[str, int]) -> None:
        self._model, self._build, self._book = model, model.build, book
        self._weights, self._edition = model.problem.objective, model.problem.position.edition
        player, weights, slots = model.problem.player, self._weights, model.timeline.slots
        earned: list[Expr] = [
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
                earned += [book[good] * stolen for good, stolen in model.goods.thefts[slot].items()]
            else:
                earned.append(self._transfer(slot)[0])
        unpaid = weights.cash * model.unpaid
        model.build.add(model.value <= total(earned) - self._written_off() + unpaid)

    def _written_off(self) -> Expr:
        """The book value of the remaining goods, less their real worth after upkeep."""
        build, goods, upkeep = self._build, self._model.goods, self._weights.cash * self._edition.money.upkeep
        losses = []
        for good in GOODS:
            top = self._book[good] + upkeep
            piles = [
                build.define(top * goods.count(*key) - worth, 0, top * goods.most(*key))
                for key, worth in self._model.pile_values.items()
                if key[1] == good and top
            ]
            losses.append(build.define(total(piles), 0, top * goods.supply[good]))
        return total(losses)

    def _capped(self, earns: Expr, caps: list[tuple[Lit, int]]) -> tuple[Number, int]:
        """A slot's earnings and their upper bound. They are at most 0 unless a choice in ``caps`` is true."""
        build, most = self._build, max([0, *(cap for _, cap in caps)])
        if isinstance(earns, int):
            return earns, most
        number = build.define(earns, _ANY_LOSS, most)
        for chosen, cap in caps:
            if cap < most:
                build.add(number <= cap, chosen)
        for step in sorted({0, *(cap for _, cap in caps if 0 < cap < most)}):
            build.add(number <= step, *(neg(chosen) for chosen, cap in caps if cap > step))
        return number, most

    def _move(self, move: Move) -> tuple[Expr, int]:
        income, most = self._model.move_income[move]
        return self._capped(self._weights.cash * income, [(move.moves, self._weights.cash * most)])

    def _transfer(self, slot: Transfer) -> tuple[Expr, int]:
        transfer, book = self._model.goods.transfers.get(slot), self._book
        if transfer is None:
            return 0, 0
        relief = max([0, *(-book[good] for good in transfer.jettison)])  # a load displaces at most as many
        earns = [-book[good] * count for good, count in transfer.jettison.items()]
        caps = []
        for lot in transfer.loads:
            each = book[lot.good] if isinstance(lot.place, str) else 0
            earns.append(each * lot.count)
            caps.append((lot.chosen, max(0, each + relief) * lot.most))
        return self._capped(total(earns), caps)

    def _action(self, action: Action, move: Move, transfer: Transfer) -> Expr:
        model, weights, book, money = self._model, self._weights, self._book, self._edition.money
        (income, most_income), (loaded, most_loaded) = self._move(move), self._transfer(transfer)
        spent, tokens = model.spending[action]
        earns = [
            income,
            loaded,
            weights.cash * (money.funds * action.does("funds") - spent),
            -weights.tokens * tokens,
        ]
        caps = [(action.does("funds"), weights.cash * money.funds), (move.moves, most_income + most_loaded)]
        for what, worth, prices in (
            ("airship", weights.airship, self._edition.airship_prices),
            ("train", weights.train, self._edition.train_prices),
        ):
            for level, step in action.upgrades[what].items():
                rise = worth[level - 1] - worth[level - 2]
                earns.append(rise * step)
                caps.append((step, rise - weights.cash * prices[level - 2]))
        if depot := model.depots.built.get(action):
            earns.append(weights.depots * depot.exists)
            caps.append(
                (action.does("build"), weights.depots - weights.cash * min(model.network.depot_prices))
            )
            caps.append((action.does("track"), weights.depots - weights.cash * money.track_hex))
        if action in model.goods.transformations:
            taken, made = model.goods.transformations[action]
            earns += [2 * book[good] * lit for (_, good), lit in made.items()]
            earns += [-book[good] * lit for (_, good), lit in taken.items()]
            caps.append((action.does("transform"), 2 * max(book.values()) - min(book.values())))
        if shipment := model.shipments.get(action):
            disguises = shipment.disguises
            swap = max(book.values()) - min(book.values()) if disguises.actual else 0
            earns += [
                -weights.cash * shipment.fee,
                *(-book[good] * disguises.net_loss(good) for good in GOODS),
            ]
            for sale in shipment.sales:
                each = weights.cash * model.problem.position.market.prices[sale.good] - book[sale.good]
                earns.append(each * sale.count)
                caps.append((sale.chosen, max(each, each * sale.most) + swap))
            caps.append((shipment.relays, 0))
        return self._capped(total(earns), caps)[0]


def _add_what_if(model: RoundModel, what_if: WhatIf) -> None:
    """Add a what-if. Forbidden cards and stops and ``no_building`` need nothing: they got no variables."""
    build, cards, flights = model.build, model.timeline.cards, model.flights
    for turn, card in what_if.fix_cards.items():
        build.clause([cards.is_laid(card, turn - 1)])
    for card in sorted(what_if.require_cards):
        build.clause(cards.is_laid(card, turn) for turn in range(TURNS))
    build.add(set(what_if.forbid_cards).isdisjoint(model.problem.player.cards))
    for delivery in what_if.require_deliveries:
        build.clause(_shipments(model, delivery))
    for delivery in what_if.forbid_deliveries:
        for chosen in _shipments(model, delivery):
            build.clause([neg(chosen)])
    for stop in sorted(what_if.require_stops):
        build.clause([build.both(move.moves, flights.at[move].get(stop, False)) for move in flights.moves])
    if what_if.keep_cash:
        build.add(model.final_cash >= min(what_if.keep_cash, _MORE_THAN_ANY_CASH))


def _shipments(model: RoundModel, delivery: Delivery) -> list[Lit]:
    return [
        chosen
        for (city, good), choices in model.cities.deliveries.items()
        if (city == delivery if isinstance(delivery, str) else (city, good) == tuple(delivery))
        for chosen in choices
    ]


def exclude_ideas(model: RoundModel, ideas: Sequence[Idea]) -> None:
    """Add a no-good clause for each idea."""
    if not ideas:
        return
    build, problem = model.build, model.problem
    loaded = {at: build.any_of(lot.chosen for lot in lots) for at, lots in model.goods.fetched.items()}
    delivered = {delivery: build.any_of(lits) for delivery, lits in model.cities.deliveries.items()}
    hand = {card.id: card_class(card) for card in problem.board.hand(problem.player.team)}
    for idea in ideas:
        if not ((idea.factories or set()) <= loaded.keys() and idea.deliveries <= delivered.keys()):
            continue
        differences = [neg(lit) if what in idea.deliveries else lit for what, lit in delivered.items()]
        if idea.factories is not None:
            differences += [neg(lit) if at in idea.factories else lit for at, lit in loaded.items()]
        for card, laid in zip(idea.cards or (), model.timeline.cards.laid, strict=False):
            differences += [lit for kind, lit in laid.items() if card_class(kind[0]) != hand[card]]
        build.clause(differences)


def _exclude_theme(model: RoundModel, theme: str) -> None:
    """Forbid a puzzle theme. The constructor has already left out an ability, or stops at new depots."""
    build, shipments, transfers = model.build, model.shipments.values(), model.goods.transfers.values()
    banned: list[Lit] = []
    match theme:
        case "ability":
            pass  # the model has been built with no ability
        case "depot-relay":
            banned = [shipment.relays for shipment in shipments]
        case "jettison":
            build.add(total(count for each in transfers for count in each.jettison.values()) == 0)
        case "theft":
            banned = [stolen for theft in model.goods.thefts.values() for stolen in theft.values()]
        case "reload":
            banned = [lot.chosen for each in transfers for lot in each.loads if isinstance(lot.place, Depot)]
        case "upgrade-first":
            _keep_to_starting_levels(model)
        case "toll-route":
            build.add(total(shipment.fee for shipment in shipments) == 0)
        case "new-depot":
            for action, depot in model.depots.built.items():
                for lot in (lot for each in shipments for lot in each.departures if lot.place is depot):
                    build.implies(lot.chosen, action.does("track"))
        case "split-delivery":
            deliveries = model.cities.deliveries.items()
            for good in GOODS:
                build.at_most_one([build.any_of(lits) for (_, sold), lits in deliveries if sold == good])
        case "route-adjustment":
            banned = [action.does("adjust") for action in model.timeline.actions]
        case "special-card":
            flights = (move for move in model.flights.moves if move.do == "fly")
            banned = [lit for move in flights for kind, lit in move.cards.items() if kind[0].id == SPECIAL]
        case "final-delivery":
            build.add(model.final_cash <= model.cash)
        case _:
            raise AssertionError(f"the model has no constraint for the theme {theme}")
    for lit in banned:
        build.clause([neg(lit)])


def _keep_to_starting_levels(model: RoundModel) -> None:
    """Require every step to be legal at the starting levels. Upgrades may still be bought."""
    build, player = model.build, model.problem.player
    ship = model.problem.position.edition.ship(player.team)
    assert ship is not None
    for aboard in model.goods.aboard:
        build.add(aboard <= ship.hold[player.airship - 1])
    build.add(model.timeline.cards.diamonds <= max(player.diamonds, ship.diamonds[player.airship - 1]))
    for shipment in model.shipments.values():
        build.add(total(shipment.route.crossed) <= player.train - 1)


def add_hint(model: RoundModel, plan: Plan) -> None:
    """Hint the plan's cards, kinds of action and flights to the solver."""
    hinted: dict[int, Lit] = {}

    def suggest(lit: Lit) -> None:
        if not isinstance(lit, bool):
            hinted[max(lit.index, ~lit.index)] = lit

    for index, turn in enumerate(plan.turns):
        suggest(model.timeline.cards.is_laid(turn.card, index))
        actions = [action for action in model.timeline.actions if action.turn == index]
        names = (step.what or step.do for step in turn.steps)
        choices = (name for name in names if name in actions[0].choices)
        for action, choice in zip(actions, choices, strict=False):
            suggest(action.does(choice))
        flights = [move for move in model.flights.moves if move.turn == index and move.do == "fly"]
        for move, step in zip(flights, (step for step in turn.steps if step.do == "fly"), strict=False):
            suggest(model.flights.at[move].get(step.to or "", False))
    for lit in hinted.values():
        model.build.model.add_hint(lit, True)
