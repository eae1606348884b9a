"""Tagging: a puzzle has a theme if its solution shows it, and no best plan does without it."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace

from kingsolve.game.names import ROUNDS, SPECIAL
from kingsolve.game.plan import Turn
from kingsolve.game.round_problem import RoundProblem
from kingsolve.game.state import state_at
from kingsolve.puzzles.line import Line, Move, try_turns
from kingsolve.puzzles.necessity import necessary_themes

# Harvey's and Reginald's abilities act in set-up, and Sebastian does not wager in a best round.
ACTING = (
    "aurelia",
    "isaac",
    "victor",
    "eva",
    "flora",
    "bishop",
    "corey",
    "clint",
    "eli",
    "thaddeus",
    "ezekiel",
)

_ACTIONS = ("build", "upgrade", "ship", "adjust", "funds", "transform", "track", "refly")
_TRANSFERS = ("load", "unload")


@dataclass(frozen=True)
class Theme:
    """``nudge`` is a first hint. ``point`` follows the move in an explanation."""

    shown_by: Callable[[Line], Iterable[Move]]
    nudge: str
    point: str


def _past_rivals(line: Line) -> list[Move]:
    if not line.problem.position.edition.money.toll:
        return []
    players = line.problem.position.players
    theirs = {at for seat, player in enumerate(players) if seat != line.problem.seat for at in player.depots}
    return [move for move in line.doing("ship") if theirs.intersection(move.step.via or ())]


def _tolls(line: Line) -> list[Move]:
    return [] if line.problem.player.character == "thaddeus" else _past_rivals(line)


def _relays(line: Line) -> list[Move]:
    return [move for move in line.doing("ship") if move not in line.sales]


def _upgrades_first(line: Line) -> Iterable[Move]:
    """An upgrade counts if the rest of the plan is illegal without it, or without those of its kind."""
    upgrades = line.doing("upgrade")
    for what in ("train", "airship"):
        turns = [
            Turn(t.card, tuple(replace(s, do="funds", what=None) if s.what == what else s for s in t.steps))
            for t in line.outcome.plan.turns
        ]
        if (of_kind := [m for m in upgrades if m.step.what == what]) and not try_turns(line.problem, turns):
            yield of_kind[0]


def _new_depots(line: Line) -> Iterable[Move]:
    used = {at for m in line.doing("ship") for at in (m.step.source, *(m.step.via or ()))}
    return (move for move in line.doing("build") if move.step.at in used)


def _reloads(line: Line) -> Iterable[Move]:
    return (move for move in line.doing("load") if move.at not in line.problem.position.factories)


def _splits(line: Line) -> Iterable[Move]:
    sales = line.sales
    for index, sale in enumerate(sales):
        if any(m.step.good == sale.step.good and m.step.to != sale.step.to for m in sales[:index]):
            yield sale


def _final_deliveries(line: Line) -> list[Move]:
    """The last move, if the final delivery after it pays more than upkeep takes."""
    outcome = line.outcome
    before = next((turn[-1] for turn in reversed(outcome.ledger) if turn), outcome.cash)
    pays = line.problem.position.round == ROUNDS and outcome.cash > before
    return line.moves[-1:] if pays and line.problem.objective.cash else []


def _special_cards(line: Line) -> Iterable[Move]:
    cards = line.outcome.plan.cards
    return (move for move in line.doing("fly") if cards[move.turn - 1] == SPECIAL)


def _extra_actions(line: Line) -> Iterable[Move]:
    actions = line.doing(*_ACTIONS)
    return (move for i, move in enumerate(actions) if i and actions[i - 1].turn == move.turn)


def _sharp_flights(line: Line) -> Iterable[Move]:
    """Clint's transfers before a flight, and his flights that nobody else could make."""
    problem, moves = line.problem, line.moves
    for index, move in enumerate(moves):
        start = moves[index - 1].at if index else problem.player.ship or ""
        card = line.outcome.plan.cards[move.turn - 1]
        opens = not index or moves[index - 1].turn != move.turn
        early = move.step.do in _TRANSFERS and opens and move.turn > problem.turn + bool(problem.stage)
        if early or (move.step.do == "fly" and move.at not in problem.board.flights("eli", card, start)):
            yield move


def _useful_picks(line: Line) -> list[Move]:
    """Flora's picks, if the same plan does worse when the tiles are drawn."""
    problem = line.problem
    picks = [move for move in line.sales if move.step.new_demand]
    if not picks:
        return []
    players = list(problem.position.players)
    players[problem.seat] = replace(problem.player, character="bishop")
    state = state_at(replace(problem.position, players=tuple(players)))
    turns = [
        Turn(turn.card, tuple(replace(step, new_demand=None) for step in turn.steps))
        for turn in line.outcome.plan.turns
    ]
    drawn = try_turns(RoundProblem(state, problem.seat, problem.objective), turns)
    return picks if drawn is None or drawn.value < line.outcome.value else []


def _ability(line: Line) -> Iterable[Move]:
    match line.problem.player.character:
        case "isaac":
            return _extra_actions(line)
        case "victor":
            return line.doing("build")
        case "flora":
            return _useful_picks(line)
        case "clint":
            return _sharp_flights(line)
        case "thaddeus":
            return _past_rivals(line)
        case "ezekiel":
            return (move for move in line.doing("fly", "adjust") if move.gain > 0)
    own_steps = line.doing("transform", "track", "refly")
    return [*own_steps, *(move for move in line.sales if move.step.withhold or move.step.disguise)]


ABILITIES = {
    "aurelia": "Aurelia turns one good into two of another kind",
    "isaac": "ISAAC spends a token on a second action",
    "victor": "Victor builds for less",
    "eva": "Eva lays a link of her own, which comes with a depot",
    "flora": "Flora picks a filled city's next demand",
    "bishop": "Bishop withholds a good, which is paid for and takes up no room",
    "corey": "Corey passes one good off as another",
    "clint": "Clint bends sharply, and may transfer before he flies",
    "eli": "Eli flies a further card as his action",
    "thaddeus": "Thaddeus pays no tolls",
    "ezekiel": "Ezekiel collects from the airships that he lands on",
}

# The rarer and more telling come first. Each needs its constraint in planner.requests.exclude_theme.
_THEMES = {
    "ability": Theme(_ability, "Remember who you are: {ability}.", "{ability}"),
    "depot-relay": Theme(
        _relays, "A train need not end at a city.", "the goods move to a depot from which they can go on"
    ),
    "jettison": Theme(
        lambda line: (move for move in line.doing("load") if move.step.jettison),
        "Not everything aboard is worth keeping.",
        "what is thrown out makes room, and costs no upkeep",
    ),
    "theft": Theme(
        lambda line: line.doing("steal"), "A rival has something that you need.", "the special card steals"
    ),
    "reload": Theme(
        _reloads,
        "Goods in a depot can take to the air again.",
        "the goods come out of a depot, not a factory",
    ),
    "upgrade-first": Theme(
        _upgrades_first,
        "Your airship or your train is not yet up to the job.",
        "the later turns are not possible without the higher level",
    ),
    "toll-route": Theme(_tolls, "A rival's depot can be worth its toll.", "the route is worth its toll"),
    "new-depot": Theme(
        _new_depots, "The depot that you need is not built yet.", "a later shipment needs this depot"
    ),
    "split-delivery": Theme(
        _splits, "One city is not enough for one of the goods.", "a second city takes the same good"
    ),
    "route-adjustment": Theme(
        lambda line: line.doing("adjust"),
        "An action spent on one more hex can pay for itself.",
        "an action buys one more hex, and the chance of a further transfer",
    ),
    "special-card": Theme(
        _special_cards,
        "Look at your special card.",
        "the special card does what no card left in the hand can",
    ),
    "final-delivery": Theme(
        _final_deliveries,
        "What is left in a depot may still sell in the final delivery.",
        "the final delivery sells goods that are left in depots",
    ),
}
PLAIN = "plain-haul"  # for a puzzle with none of the others
THEMES = (*_THEMES, PLAIN)


def shown_themes(line: Line, among: Collection[str] = THEMES) -> dict[str, tuple[Move, Theme]]:
    """Each of these themes that the line shows, with the first move that does."""
    ability = ABILITIES.get(line.problem.player.character or "")
    found = {}
    for name, theme in _THEMES.items():
        if name in among and (move := next(iter(theme.shown_by(line)), None)) is not None:
            nudge, point = (words.format(ability=ability) for words in (theme.nudge, theme.point))
            found[name] = move, replace(theme, nudge=nudge, point=point)
    return found


def proved_themes(line: Line) -> tuple[str, ...]:
    """The themes of the puzzle that this line solves."""
    return necessary_themes(line.problem, line.outcome.value, list(shown_themes(line))) or (PLAIN,)
