"""What a solver needs to know besides the board: the goal, the hand, the ability and the prices."""

from kingsolve.game.names import GOODS, LEVELS, ROUNDS, SPECIAL, SPECIALS
from kingsolve.game.objective import Objective
from kingsolve.game.round_problem import RoundProblem
from kingsolve.notation.describe import counted, goods_words
from kingsolve.puzzles.themes import ABILITIES

# What the short words of a hint leave out.
_DETAILS = {
    "aurelia": "It takes an action and a token; they stay in the hold or the depot",
    "isaac": "Once a turn",
    "eva": "It takes an action, and a token and ${track_hex} for each hex",
    "flora": "She picks from the discard pile: {discard}",
    "bishop": "One good in each shipment to a city",
    "corey": "It takes a token, once a shipment; the good comes from the same depot",
    "clint": "Turns of 120 degrees are allowed",
    "eli": "Its diamonds count, and a transfer may follow",
    "ezekiel": "${ezekiel} from each",
}


def briefing(problem: RoundProblem) -> dict[str, list[str]]:
    """Short statements, by heading."""
    parts = {
        "Goal": _goal(problem),
        "Ability": _ability(problem),
        "Money": _money(problem),
        "Hand": _hand(problem),
        "Upgrades": _upgrades(problem),
    }
    return {heading: lines for heading, lines in parts.items() if lines}


def _goal(problem: RoundProblem) -> list[str]:
    position, objective = problem.position, problem.objective
    lines = [f"You plan {problem.player.name}'s round; rivals do nothing"]
    if position.round == ROUNDS:
        each = position.edition.money.final_delivery
        lines.append(f"It is measured after upkeep and the final delivery, at ${each} a good less tolls")
    else:
        lines.append("It is measured after upkeep")
    return lines if objective.name == "cash" else [*lines, *_points(objective)]


def _points(objective: Objective) -> list[str]:
    points = {"$1": objective.cash, "A depot": objective.depots, "A token": objective.tokens}
    for what, levels in (("Airship", objective.airship), ("Train", objective.train)):
        points |= {f"{what} {n + 1}": levels[n] for n in range(1, LEVELS) if levels[n] > levels[n - 1]}
    for place, weights in (("the hold", objective.hold), ("a depot", objective.stored)):
        points |= {f"{good.title()} in {place}": w for good, w in zip(GOODS, weights, strict=True)}
    return [f"{what}: {counted(worth, 'point')}" for what, worth in points.items() if worth]


def _hand(problem: RoundProblem) -> list[str]:
    player = problem.player
    alike: dict[tuple[int, int], list[str]] = {}
    special = []
    for card in problem.board.hand(player.team):
        if card.id == SPECIAL:
            special.append(f"{SPECIAL}: {SPECIALS[player.team or ''].effect}{_diamonds(card.diamonds)}")
        else:
            alike.setdefault((card.speed, card.diamonds), []).append(card.id)
    cards = [f"{' '.join(ids)}: speed {speed}{_diamonds(n)}" for (speed, n), ids in sorted(alike.items())]
    return cards + special


def _diamonds(diamonds: int) -> str:
    return f", {counted(diamonds, 'diamond')}" if diamonds else ""


def _ability(problem: RoundProblem) -> list[str]:
    character, position = problem.player.character or "", problem.position
    if character not in ABILITIES:
        return [f"{character.title()}'s ability plays no part in a best round"] if character else []
    discard = goods_words(position.market.discard) or "none"
    detail = _DETAILS.get(character, "").format(**vars(position.edition.money), discard=discard)
    return [ABILITIES[character], *filter(None, [detail])]


def _upgrades(problem: RoundProblem) -> list[str]:
    player, edition = problem.player, problem.position.edition
    ship = edition.ship(player.team)
    assert ship is not None
    lines = []
    for n in range(player.airship, LEVELS):
        limits = f"hold {ship.hold[n]}, diamonds {ship.diamonds[n]}"
        lines.append(f"Airship {n + 1}: ${edition.airship_prices[n - 1]}, {limits}")
    for n in range(player.train, LEVELS):
        lines.append(f"Train {n + 1}: ${edition.train_prices[n - 1]}, {counted(n, 'stop')}")
    return lines


def _money(problem: RoundProblem) -> list[str]:
    game, seat, money = problem.game, problem.seat, problem.position.edition.money
    return [
        f"A depot: ${game.depot_price(seat, False)}, or ${game.depot_price(seat, True)} beside a rival's",
        f"Funds: ${money.funds}",
        f"Toll: ${game.toll_rate(seat)} a good",
        f"Upkeep: ${money.upkeep} a good",
    ]
