"""Words for why the kernels refused a step. Nothing here decides what is legal."""

from collections.abc import Iterable

from kingsolve._kernels.rules.game import CODES, Game
from kingsolve.game.board import Board
from kingsolve.game.names import DEPOTS, LEVELS, SPECIAL
from kingsolve.game.position import Player, Position
from kingsolve.game.step import Step

# The questions that the kernels ask, in their order.
QUESTIONS = (
    *("start", "team", "market", "tile", "reveal", "wager_result", "step", "card", "character", "keep"),
    *("site_link", "site", "count", "jettison", "rival", "place", "good", "into", "neighbour"),
    *("extra_card", "landing", "source", "cargo", "destination", "disguise", "exit", "stop", "withhold"),
    *("wager", "demand", "track_from", "track_to", "track_hex", "track_depot", "nothing"),
)

# Outside a turn: the kind of step that is due, what it is, and the rule on its choices.
_DUE = {
    "start": ("start", "the draw of the start player", "the start player is one of the seats"),
    "team": ("deal", "the deal of a team", "each player has a different team"),
    "market": ("draw", "the draw of a market tile", "the deck has no such tile"),
    "tile": ("draw", "the draw of a city's tile", "the discard pile has no such tile"),
    "reveal": ("reveal", "the reveal of a card", "a card is revealed from the player's unused cards"),
    "wager_result": ("wager", "the result of the wager", "a wager is won or lost"),
    "card": ("plan", "laying a card", "a card is laid from the player's hand, once a round"),
    "character": ("pick", "the pick of a character", "a player picks one of the team's two characters"),
    "keep": ("keep", "Flora's pick of a tile", "Flora keeps one of the tiles that were drawn"),
    "site_link": ("place", "an opening depot", "an opening depot goes on rail, on a link that has no depot"),
    "place": ("give_up", "giving up a good for unpaid upkeep", "the player has no such good there"),
}

_ROUTE = (
    "the train runs from an end of the depot's link over adjoining links, stopping at one depot on each, "
    "uses no link or city twice, and the tolls must be affordable"
)
_RULES = {
    "site": "a hex takes only one depot",
    "jettison": "a load that overfills the hold must jettison exactly the excess, from the other kinds in it",
    "rival": "a theft is from a rival with goods on this hex",
    "place": "there is no such good there, or no room for the result in the hold",
    "good": "there is no such good there",
    "into": "the two new goods must be of another kind",
    "neighbour": "an adjustment moves the airship to a neighbouring hex that is not a city",
    "extra_card": "Eli's extra card is one not planned or used this round, and within the diamond limit",
    "disguise": "Corey passes off one good of another kind that is in the source depot",
    "exit": _ROUTE,
    "wager": "Sebastian wagers 1, 2 or 3, and must be able to pay it out of the sale",
    "demand": "Flora fills this printed demand, so she must pick its new_demand from the discard pile",
    "track_depot": "the free depot stands on the new link",
}
_ABILITY_OF = {"transform": "aurelia", "track": "eva", "refly": "eli"}
_TRANSFER_STAGES = ("takeoff", "layover", "theft", "transfer", "second_transfer", "last_transfer")
_FLIGHT_STAGES = ("takeoff", "flight", "layover", "second_flight")


def explain(board: Board, position: Position, asked: int, stuck: Game, step: Step) -> str:
    """``asked`` is the question before the step, and ``stuck`` asks the one that it could not answer."""
    first, question = QUESTIONS[asked], QUESTIONS[stuck.ask]
    if first == "nothing":
        return "the game is over"
    if first != "step":
        do, due, rule = _DUE[first]
        return rule if step.do == do else f"what comes next is {due}"
    assert position.to_move is not None
    return _Refusal(board, position, position.players[position.to_move], stuck, step).words(question)


def _some(names: Iterable[str]) -> str:
    listed = list(names)
    return ", ".join(listed[:12]) + (", ..." if len(listed) > 12 else "")


class _Refusal:
    """A refused step of a turn."""

    def __init__(self, board: Board, position: Position, player: Player, stuck: Game, step: Step) -> None:
        self.board, self.position, self.player, self.step = board, position, player, step
        self.choices = stuck.choices()

    def words(self, question: str) -> str:
        step = self.step
        if question == "step":
            return self.timing() or self.opening()
        if question == "site_link":
            return self.building()
        if question == "landing":
            return self.flight(step.card)
        if step.disguise and (self.player.character != "corey" or self.player.tokens == 0):
            return "only Corey passes a good off, for a token"
        if question.startswith("track_") and question != "track_depot":
            return self.track()
        if question == "count":
            return self.count()
        if question in ("source", "cargo", "destination"):
            return self.shipment()
        if question == "stop" and len(step.via or ()) >= self.player.train:
            return f"stops + 1 may not exceed the train's level, which is {self.player.train}"
        if question == "nothing":
            return self.surplus()
        return _RULES.get(question, _ROUTE)

    def timing(self) -> str | None:
        do, stage = self.step.do, self.position.stage
        if do in {due for due, _, _ in _DUE.values()}:
            return "a turn is under way, so the next step is a flight, a transfer or an action"
        if do == "steal":
            special = "only the Godfather's special card steals: once, after the flight, before the transfer"
            return None if stage == "theft" else special
        if do in ("load", "unload"):
            once = "there is one transfer after each flight or adjustment, and none is due now"
            return None if stage in _TRANSFER_STAGES else once
        if stage in _FLIGHT_STAGES:
            return None if do == "fly" else "the card's flight comes first"
        if do == "pass":
            return "the turn must have its action"
        if do == "fly":
            return "the card's flight has been flown"
        return "the turn has had its action" if stage == "last_transfer" else None

    def opening(self) -> str:
        do, player = self.step.do, self.player
        if do == "fly":
            return self.flight(player.cards[(self.position.turn or 1) - 1])
        if do in ("load", "unload"):
            return self.transfer()
        if do == "build":
            return self.building()
        if do == "upgrade":
            return self.upgrade()
        if do == "ship":
            return self.shipment()
        if do == "adjust":
            return _RULES["neighbour"]
        if do == "steal":
            return f"{_RULES['rival']}, and needs room in the hold"
        if player.character != _ABILITY_OF[do]:
            return f"only {_ABILITY_OF[do].title()} has this action"
        if do == "refly":
            return _RULES["extra_card"]
        if player.tokens == 0:
            return "this action needs a token, and none is left"
        return self.track() if do == "track" else _RULES["place"]

    def track(self) -> str:
        player, ends, length = self.player, set(self.step.cities or ()), len(self.step.hexes or ())
        price = length * self.board.edition.money.track_hex
        if any(set(link.cities) == ends for link in (*self.board.map.links, *self.position.tracks)):
            return "a link already joins these two cities"
        if len(player.depots) == DEPOTS:
            return f"a new link needs a depot, and all {DEPOTS} of the player's are built"
        if length > player.tokens:
            return f"a new link takes a token for each hex, and Eva has {player.tokens}"
        if price > player.cash:
            return f"cash never goes below $0: the link costs ${price} and Eva has ${player.cash}"
        return "a new link's hexes are open land, in order, on a shortest path between two cities"

    def flight(self, card: str | None) -> str:
        if any(city.at == self.step.to for city in self.board.map.cities):
            return "a flight may not end on a city"
        speed = next(c.speed for c in self.board.hand(self.player.team) if c.id == card)
        ends = _some(self.board.hexes[c - CODES["hex"]] for c in self.choices if c >= CODES["hex"])
        how = (
            "by the special card"
            if card == SPECIAL
            else f"at exactly speed {speed}, within the bends allowed,"
        )
        return f"a flight {how} from {self.player.ship} can end only on {ends}"

    def transfer(self) -> str:
        step, player = self.step, self.player
        makes = next((f.good for f in self.board.map.factories if f.at == player.ship), None)
        if step.do == "unload":
            if player.ship not in player.depots:
                return f"goods are unloaded into the player's own depot, and there is none on {player.ship}"
            return f"the hold has no {step.good}"
        if makes is None and player.ship not in player.depots:
            return f"goods are loaded from a factory or the player's own depot, and {player.ship} has neither"
        return f"there is no {step.good} to load on {player.ship}, or the hold is already full of it"

    def count(self) -> str:
        counts = [c - CODES["count"] + 1 for c in self.choices if c >= CODES["count"]]
        most = f" (at most {max(counts)})" if (self.step.count or 0) <= CODES["city"] - CODES["count"] else ""
        if self.step.do == "load":
            return f"a load is limited by the goods there and the size of the hold{most}"
        if self.step.do == "unload":
            return f"the hold does not have that many{most}"
        return f"a shipment is limited by the depot's goods, the city's room and the cash for tolls{most}"

    def building(self) -> str:
        player = self.player
        links = (*self.board.map.links, *self.position.tracks)
        link = next((link for link in links if self.step.at in link.hexes), None)
        if link is None:
            return f"a depot stands on a rail hex, and {self.step.at} is not one"
        if len(player.depots) == DEPOTS:
            return f"all {DEPOTS} of the player's depots are built"
        if any(self.step.at in other.depots for other in self.position.players):
            return _RULES["site"]
        if any(at in player.depots for at in link.hexes):
            return "a player has at most one depot on a link"
        return f"cash never goes below $0, and ${player.cash} does not pay for this depot"

    def upgrade(self) -> str:
        edition, player = self.board.edition, self.player
        airship = self.step.what == "airship"
        level = player.airship if airship else player.train
        if level == LEVELS:
            return f"the {self.step.what} is at the top level, {LEVELS}"
        price = (edition.airship_prices if airship else edition.train_prices)[level - 1]
        return f"cash never goes below $0: the upgrade costs ${price} and the player has ${player.cash}"

    def shipment(self) -> str:
        step, player = self.step, self.player
        assert step.source is not None and step.to is not None
        if step.source not in player.depots:
            return f"goods are shipped from the player's own depot, and there is none on {step.source}"
        if step.good not in player.depots[step.source] and not step.disguise:
            return f"the depot on {step.source} has no {step.good}"
        if step.to in self.position.cities:
            demand = self.position.cities[step.to]
            wants = demand.tile or self.board.map.cities[self.board.city_number[step.to]].wants
            if demand.room == 0:
                return f"{step.to} is closed: it has no room"
            if wants != step.good:
                return f"a city takes only the good that it wants, and {step.to} wants {wants}"
        elif step.to not in player.depots or step.to == step.source:
            return "a shipment goes to a city or to another of the player's own depots"
        return f"no route within the train's level, {player.train}, leads to {step.to}: {_ROUTE}"

    def surplus(self) -> str:
        step = self.step
        if step.do == "load":
            return _RULES["jettison"]
        if step.do == "track":
            return self.track()
        return (
            "on a shipment to a city only Corey disguises (for a token), only Bishop withholds, only "
            "Sebastian wagers, and only Flora picks a new demand (from the pile, on filling a printed one)"
        )
