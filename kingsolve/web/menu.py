"""Choosing a legal step by clicks. The page sends the labels picked so far, and gets the next options."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace

from kingsolve.game.edition import Card
from kingsolve.game.errors import BadInput
from kingsolve.game.names import HOLD, SPECIAL, SPECIALS
from kingsolve.game.state import State, acting_seat, board_of, filtered_moves, kernel_of
from kingsolve.game.step import Step, describe_step
from kingsolve.game.text import show
from kingsolve.notation.describe import goods_words, rail_links
from kingsolve.notation.menus import upgrade_words
from kingsolve.notation.step_match import cheapest_routes, rival_stops
from kingsolve.web.picture import ABILITIES
from kingsolve.web.store import Json

_ACTION = "Action"
_QUESTIONS = {
    "start": "Who starts?",
    "deal": "Which team is dealt?",
    "pick": "Pick a character",
    "draw": "Which tile is drawn?",
    "keep": "Which tile is kept?",
    "wager": "How did the wager end?",
    "give_up": "Discard for unpaid upkeep",
    "steal": "Theft",
    "pass": "Or",
}


@dataclass(frozen=True)
class Option:
    group: str  # the heading that it stands under
    text: str
    hex: str | None = None  # a click on this hex picks it too
    good: str | None = None
    card: Card | None = None
    note: str = ""
    reach: tuple[str, ...] = ()  # the hexes that a card can fly to

    @property
    def label(self) -> str:
        return f"{self.group} {self.text}"


@dataclass(frozen=True)
class Menu:
    options: Sequence[Option]
    trail: Sequence[str] = ()  # the labels that are settled

    def to_dict(self) -> Json:
        return {"options": [asdict(o) | {"label": o.label} for o in self.options], "trail": self.trail}


def legal_steps(state: State) -> list[Step]:
    """Without the other routes and ways to jettison, which are listed only for the step that is chosen."""
    return filtered_moves(state, one_way=True)


def choose(state: State, steps: Sequence[Step], picks: Sequence[str]) -> Step | Menu:
    """The step that the picks settle, or else the next options. After one pick, only choices are asked."""
    left, trail = iter(picks), list[str]()
    found = _narrow(steps, _Wording(state).options, left, trail)
    if isinstance(found, Step) and (found.do == "ship" or found.jettison):
        found = _narrow(_variants(state, found), lambda step: [_variant(state, step)], left, trail)
    return found


def _narrow(
    steps: Sequence[Step], options: Callable[[Step], list[Option]], picks: Iterator[str], trail: list[str]
) -> Step | Menu:
    rest = [(step, options(step)) for step in steps]
    while offered := {path[0].label: path[0] for _, path in rest if path}:
        label = next(iter(offered)) if trail and len(offered) == 1 else next(picks, None)
        if label is None:
            return Menu(list(offered.values()), trail)
        if label not in offered:
            raise BadInput(f"{show(label)} is not on offer now")
        trail += [label] * (len(offered) > 1 or not trail or offered[label].hex is not None)
        rest = [(step, path[1:]) for step, path in rest if path[0].label == label]
    return rest[0][0] if rest else Menu([])


def _variants(state: State, step: Step) -> list[Step]:
    bare = replace(step, via=None, jettison=None)
    said = {key: value for key, value in vars(bare).items() if value is not None and key != "do"}
    alike = [s for s in filtered_moves(state, step.do, said) if replace(s, via=None, jettison=None) == bare]
    return cheapest_routes(state, alike) if step.do == "ship" else alike


def _variant(state: State, step: Step) -> Option:
    if step.do == "load":
        return Option("Jettison", goods_words(dict(step.jettison or ())))
    owners = {at: player.name for player in state.players for at in player.depots}
    return Option("By way of", ", ".join(f"{at} ({owners[at]})" for at in step.via or ()))


def card_option(state: State, seat: int, card: str, group: str, with_reach: bool = True) -> Option:
    board, player = board_of(state), state.players[seat]
    found = next(each for each in board.hand(player.team) if each.id == card)
    note = SPECIALS[player.team].effect if card == SPECIAL and player.team else ""
    reach = board.flights(player.character, card, player.ship) if with_reach and player.ship else ()
    return Option(group, card, card=found, note=note, reach=reach)


class _Wording:
    """The options that lead to each step. Steps that share an option have as many after it."""

    def __init__(self, state: State) -> None:
        self.state, self.seat = state, acting_seat(state) or 0
        self.player = state.players[self.seat]
        self.places = {city.name: city.at for city in state.map.cities}

    def options(self, step: Step) -> list[Option]:
        state, card = self.state, step.card or ""
        match step.do:
            case "plan":
                laid = len(self.player.cards)
                return [card_option(state, self.seat, card, f"Card for turn {laid + 1}", not laid)]
            case "reveal":
                return [card_option(state, self.seat, card, f"{self.player.name} reveals")]
            case "fly":
                return [_hex("Fly to", step.to)]
            case "place":
                return [_hex("Opening depot at", step.at)]
            case "load" | "unload":
                note = "needs a jettison" * bool(step.jettison)
                return [Option(f"{step.do.title()} {step.good}", str(step.count), good=step.good, note=note)]
            case "build":
                return [Option(_ACTION, "Build a depot"), _hex(f"For ${self._price(step.at)} at", step.at)]
            case "adjust":
                return [Option(_ACTION, "Adjust the route"), _hex("Move to", step.to)]
            case "refly":
                extra = card_option(state, self.seat, card, "Card")
                return [Option(_ACTION, "Fly another card"), extra, _hex("Fly to", step.to)]
            case "upgrade":
                return [Option(_ACTION, f"Upgrade the {upgrade_words(state, self.player, step.what)}")]
            case "funds":
                return [Option(_ACTION, f"Solicit funds (${state.edition.money.funds})")]
            case "ship":
                return [Option(_ACTION, "Ship goods"), *self._shipment(step)]
            case "transform":
                place = Option("In", "the hold") if step.at == HOLD else _hex("In", step.at)
                goods = _good("Turn 1", step.good), _good("Into 2", step.into)
                return [Option(_ACTION, "Transform a good"), place, *goods]
            case "track":
                start, end = (Option("Link from", c, self.places[c]) for c in step.cities or ())
                way = [_hex("Over", at) for at in step.hexes or ()]
                last = replace(end, group="To")
                return [Option(_ACTION, "Lay a link"), start, *way, last, _hex("Its depot at", step.at)]
        note = ABILITIES.get(step.character or "", "").partition(" ")[2]
        return [Option(_QUESTIONS[step.do], self._words(step), good=step.good, note=note)]

    def _words(self, step: Step) -> str:
        if step.do == "start":
            return self.state.players[step.seat or 0].name
        if step.do in ("draw", "keep"):
            return step.good or ""
        words = step.team or step.character or describe_step(step, self.state.players)
        return words[:1].upper() + words[1:]

    def _price(self, at: str | None) -> int:
        hexes = next(link.hexes for link in rail_links(self.state) if at in link.hexes)
        is_shared = any(site in player.depots for player in self.state.players for site in hexes)
        return kernel_of(self.state).depot_price(self.seat, is_shared)

    def _shipment(self, step: Step) -> list[Option]:
        state, to = self.state, step.to or ""
        toll = kernel_of(state).toll_rate(self.seat) * rival_stops(state, step)
        notes = [f"${state.market.prices[step.good or '']} each"] * (to in self.places)
        notes += [f"toll ${toll} each"] * bool(toll)
        return [
            _hex("From", step.source),
            _good("Ship", step.good),
            Option("To", to, self.places.get(to, to), note=", ".join(notes)),
            Option("Amount", str(step.count)),
            _good("Pass off", step.disguise),
            Option("Withhold", "1" if step.withhold else "nothing"),
            _good("New demand", step.new_demand),
            Option("Wager", str(step.wager or "nothing")),
        ]


def _hex(group: str, at: str | None) -> Option:
    return Option(group, at or "", at)


def _good(group: str, good: str | None) -> Option:
    return Option(group, good or "nothing", good=good)
