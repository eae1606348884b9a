"""What the caller adds to the rules: what-ifs, ideas and themes to leave out, and a plan to start from."""

from collections.abc import Sequence

from kingsolve.best_round.cpsat.builder import Lit, no, total
from kingsolve.best_round.cpsat.depots import Depot
from kingsolve.best_round.cpsat.model import RoundModel
from kingsolve.best_round.cpsat.timeline import Action
from kingsolve.best_round.idea import Idea
from kingsolve.best_round.what_if import Delivery, WhatIf
from kingsolve.game.edition import likeness
from kingsolve.game.names import GOODS, SPECIAL, TURNS
from kingsolve.game.plan import Plan

_MORE_THAN_ANY_CASH = 2**40  # a larger wish would overflow the solver's integers


def add_what_if(model: RoundModel, what_if: WhatIf) -> None:
    """Forbidden cards and stops, and a ban on building, have already kept their variables out."""
    build, cards, flights = model.build, model.timeline.cards, model.flights
    for turn, card in what_if.fix_cards.items():
        build.clause([cards.is_laid(card, turn - 1)])
    for card in sorted(what_if.require_cards):
        build.clause(cards.is_laid(card, turn) for turn in range(TURNS))
    build.add(set(what_if.forbid_cards).isdisjoint(model.round.player.cards))
    for delivery in what_if.require_deliveries:
        build.clause(_shipments(model, delivery))
    for delivery in what_if.forbid_deliveries:
        for chosen in _shipments(model, delivery):
            build.clause([no(chosen)])
    for stop in sorted(what_if.require_stops):
        build.clause([build.both(move.moves, flights.at[move].get(stop, False)) for move in flights.moves])
    if what_if.keep_cash:
        build.add(model.measure.cash >= min(what_if.keep_cash, _MORE_THAN_ANY_CASH))


def _shipments(model: RoundModel, delivery: Delivery) -> list[Lit]:
    return [
        chosen
        for (city, good), choices in model.cities.deliveries.items()
        if (city == delivery if isinstance(delivery, str) else (city, good) == tuple(delivery))
        for chosen in choices
    ]


def exclude_ideas(model: RoundModel, ideas: Sequence[Idea]) -> None:
    if not ideas:
        return
    build, round = model.build, model.round
    loaded = {at: build.any_of(lot.chosen for lot in lots) for at, lots in model.goods.fetched.items()}
    delivered = {delivery: build.any_of(lits) for delivery, lits in model.cities.deliveries.items()}
    hand = {card.id: likeness(card) for card in round.board.hand(round.player.team)}
    for idea in ideas:
        if not ((idea.factories or set()) <= loaded.keys() and idea.deliveries <= delivered.keys()):
            continue
        differences = [no(lit) if what in idea.deliveries else lit for what, lit in delivered.items()]
        if idea.factories is not None:
            differences += [no(lit) if at in idea.factories else lit for at, lit in loaded.items()]
        for card, laid in zip(idea.cards or (), model.timeline.cards.laid, strict=False):
            differences += [lit for kind, lit in laid.items() if likeness(kind[0]) != hand[card]]
        build.clause(differences)


def exclude_theme(model: RoundModel, theme: str) -> None:
    """Allow only plans that do without a puzzle theme. The model must have been built ``without`` it."""
    build, shipments, handlings = (
        model.build,
        model.shipping.shipments.values(),
        model.goods.handlings.values(),
    )
    banned: list[Lit] = []
    match theme:
        case "ability":
            pass  # the model has been built with no ability
        case "depot-relay":
            banned = [shipment.relays for shipment in shipments]
        case "jettison":
            build.add(total(count for each in handlings for count in each.jettison.values()) == 0)
        case "theft":
            banned = [stolen for theft in model.thefts.values() for stolen in theft.values()]
        case "reload":
            banned = [lot.chosen for each in handlings for lot in each.loads if isinstance(lot.place, Depot)]
        case "upgrade-first":
            _keep_to_first_levels(model)
        case "toll-route":
            build.add(total(shipment.fee for shipment in shipments) == 0)
        case "new-depot":
            for action, depot in model.depots.built.items():
                for lot in (lot for each in shipments for lot in each.departures if lot.place is depot):
                    build.needs(lot.chosen, action.does("track"))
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
            build.add(model.measure.cash <= model.purse.cash)
        case _:
            raise AssertionError(f"the model has no constraint for the theme {theme}")
    for lit in banned:
        build.clause([no(lit)])


def _keep_to_first_levels(model: RoundModel) -> None:
    """Upgrades may be bought, but every step must be legal without them."""
    build, player = model.build, model.round.player
    ship = model.round.position.edition.ship(player.team)
    assert ship is not None
    for aboard in model.goods.aboard:
        build.add(aboard <= ship.hold[player.airship - 1])
    build.add(model.timeline.cards.diamonds <= max(player.diamonds, ship.diamonds[player.airship - 1]))
    for shipment in model.shipping.shipments.values():
        build.add(shipment.stops <= player.train - 1)


def add_hint(model: RoundModel, plan: Plan) -> None:
    """Suggest the plan's cards, kinds of action and flights; the solver fills in the rest."""
    hinted: dict[int, Lit] = {}

    def suggest(lit: Lit) -> None:
        if not isinstance(lit, bool):
            hinted[max(lit.index, ~lit.index)] = lit

    for index, turn in enumerate(plan.turns):
        suggest(model.timeline.cards.is_laid(turn.card, index))
        actions = [action for action in model.timeline.actions if action.turn == index]
        for action, choice in zip(
            actions, _choices(actions, [s.what or s.do for s in turn.steps]), strict=False
        ):
            suggest(action.does(choice))
        flights = [move for move in model.flights.moves if move.turn == index and move.do == "fly"]
        for move, step in zip(flights, (step for step in turn.steps if step.do == "fly"), strict=False):
            suggest(model.flights.at[move].get(step.to or "", False))
    for lit in hinted.values():
        model.build.model.add_hint(lit, True)


def _choices(actions: list[Action], names: list[str]) -> list[str]:
    return [name for name in names if actions and name in actions[0].choices]
