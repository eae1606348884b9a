"""The messages for the reason codes with which the kernels refuse an illegal step."""

from kingsolve.game.board import Board
from kingsolve.game.names import CHARACTERS, DEPOTS, GOODS, LEVELS, SPECIAL
from kingsolve.game.position import Player
from kingsolve.game.step import Step

_MOST_LISTED = 12

# Outside a turn: the step that is due, and the rule on its choices.
_DUE = {
    "start": ("the draw of the start player", "the start player is one of the seats"),
    "deal": ("the deal of a team", "each player has a different team"),
    "market_tile": ("the draw of a market tile", "the deck has no such tile"),
    "city_tile": ("the draw of a city's tile", "the discard pile has no such tile"),
    "reveal": ("the reveal of a card", "a card is revealed from the player's unused cards"),
    "wager_result": ("the result of the wager", "a wager is won or lost"),
    "card": ("laying a card", "a card is laid from the player's hand, once a round"),
    "character": ("the pick of a character", "a player picks one of the team's two characters"),
    "keep": ("Flora's pick of a tile", "Flora keeps one of the tiles that were drawn"),
    "opening_depot": ("an opening depot", "an opening depot goes on rail, on a link that has no depot"),
    "give_up": ("giving up a good for unpaid upkeep", "the player has no such good there"),
}
_ROUTE = (
    "the train runs from an end of the depot's link over adjoining links, stopping at one depot on each, "
    "uses no link or city twice, and the tolls must be affordable"
)

# In a template, `p` is the player and `n` is the number that the kernels give with the code.
MESSAGES = {
    **{f"awaiting_{name}": f"what comes next is {due}" for name, (due, _) in _DUE.items()},
    **{f"bad_{name}": rule for name, (_, rule) in _DUE.items()},
    "game_over": "the game is over",
    "turn_under_way": "a turn is under way, so the next step is a flight, a transfer or an action",
    "no_theft_due": "only the Godfather's special card steals: once, after the flight, before the transfer",
    "no_transfer_due": "there is one transfer after each flight or adjustment, and none is due now",
    "flight_due": "the card's flight comes first",
    "action_due": "the turn must have its action",
    "already_flown": "the card's flight has been flown",
    "already_acted": "the turn has had its action",
    "flight_to_city": "a flight may not end on a city",
    "out_of_range": "a flight {how} from {p.ship} can end only on {ends}",
    "not_a_neighbour": "an adjustment moves the airship to a neighbouring hex that is not a city",
    "load_without_source": "goods are loaded from a factory or the player's own depot, "
    "and {p.ship} has neither",
    "nothing_to_load": "there is no {step.good} to load on {p.ship}, or the hold is already full of it",
    "load_count": "a load is limited by the goods there and the size of the hold (at most {n})",
    "jettison": "a load that overfills the hold must jettison exactly the excess, from the other kinds in it",
    "unload_without_depot": "goods are unloaded into the player's own depot, and there is none on {p.ship}",
    "not_in_hold": "the hold has no {step.good}",
    "unload_count": "the hold does not have that many (at most {n})",
    "not_rail": "a depot stands on a rail hex, and {step.at} is not one",
    "no_depot_left": f"all {DEPOTS} of the player's depots are built",
    "hex_taken": "a hex takes only one depot",
    "second_depot_on_link": "a player has at most one depot on a link",
    "depot_cost": "cash never goes below $0, and ${p.cash} does not pay for this depot",
    "top_level": f"the {{step.what}} is at the top level, {LEVELS}",
    "upgrade_cost": "cash never goes below $0: the upgrade costs ${n} and the player has ${p.cash}",
    "ship_without_depot": "goods are shipped from the player's own depot, and there is none on {step.source}",
    "not_in_depot": "the depot on {step.source} has no {step.good}",
    "bad_destination": "a shipment goes to a city or to another of the player's own depots",
    "city_closed": "{step.to} is closed: it has no room",
    "not_wanted": "a city takes only the good that it wants, and {step.to} wants {name}",
    "no_route": "no route within the train's level, {p.train}, leads to {step.to}: " + _ROUTE,
    "bad_route": _ROUTE,
    "too_many_stops": "stops + 1 may not exceed the train's level, which is {p.train}",
    "ship_count": "a shipment is limited by the depot's goods, the city's room and the cash for tolls "
    "(at most {n})",
    "ability_needs_city": "a disguise, a withheld good, a wager or a new demand needs a shipment to a city",
    "not_corey": "only Corey passes a good off, for a token",
    "disguise": "Corey passes off one good of another kind that is in the source depot",
    "not_bishop": "only Bishop withholds a good",
    "not_sebastian": "only Sebastian wagers",
    "wager": "Sebastian wagers 1, 2 or 3, and must be able to pay it out of the sale",
    "no_new_demand": "only Flora picks a new demand, from the discard pile, on filling a printed one",
    "new_demand": "Flora fills this printed demand, so she must pick its new_demand from the discard pile",
    "no_victim": "a theft is from a rival with goods on this hex",
    "no_victim_or_room": "a theft is from a rival with goods on this hex, and needs room in the hold",
    "wrong_character": "only {name} has this action",
    "no_token": "this action needs a token, and none is left",
    "no_good": "there is no such good there",
    "no_good_or_room": "there is no such good there, or no room for the result in the hold",
    "same_good": "the two new goods must be of another kind",
    "extra_card": "Eli's extra card is one not planned or used this round, and within the diamond limit",
    "already_joined": "a link already joins these two cities",
    "track_without_depot": f"a new link needs a depot, and all {DEPOTS} of the player's are built",
    "track_tokens": "a new link takes a token for each hex, and Eva has {p.tokens}",
    "track_cost": "cash never goes below $0: the link costs ${n} and Eva has ${p.cash}",
    "track_path": "a new link's hexes are open land, in order, on a shortest path between two cities",
    "track_depot": "the free depot stands on the new link",
}


def explain(board: Board, player: Player, step: Step, code: str, number: int) -> str:
    words = {}
    if code == "not_wanted":
        words["name"] = GOODS[number]
    elif code == "wrong_character":
        words["name"] = CHARACTERS[number].title()
    elif code == "out_of_range":
        card = board.hand(player.team)[number]
        ends = board.flights(player.character, card.id, player.ship or "")
        exactly = f"at exactly speed {card.speed}, within the bends allowed,"
        words["how"] = "by the special card" if card.id == SPECIAL else exactly
        words["ends"] = ", ".join(ends[:_MOST_LISTED]) + (", ..." if len(ends) > _MOST_LISTED else "")
    return MESSAGES[code].format(p=player, step=step, n=number, **words)
