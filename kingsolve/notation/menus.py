"""Menus of the legal steps, written in the notation that plays them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from kingsolve.game.edition import Card, card_class
from kingsolve.game.names import SPECIAL
from kingsolve.game.plan import Turn
from kingsolve.game.position import Player
from kingsolve.game.round_problem import IllegalTurn, RoundProblem
from kingsolve.game.state import State, acting_seat, board_of, filtered_moves, kernel_of
from kingsolve.game.step import Step
from kingsolve.notation.describe import counted, goods_words, rail_links, row
from kingsolve.notation.plans import free_cards, state_after
from kingsolve.notation.step_match import rival_stops
from kingsolve.notation.syntax import write_step

_SHIPMENT_OPTIONS = {
    "disguise": "disguise GOOD",
    "withhold": "withhold",
    "new_demand": "demand GOOD",
    "wager": "wager N",
}


def menu(state: State, solo: bool = False) -> list[str]:
    """List the legal steps by verb. ``solo`` is for a best round: no wagers, and later cards may be open."""
    kinds: dict[str, list[Step]] = {}
    for step in filtered_moves(state, few_counts=True, one_way=True):
        if not (solo and step.wager):
            kinds.setdefault(step.do, []).append(step)
    if "wager" in kinds:  # its two outcomes have different verbs
        return [row(write_step(state, step), ()) for step in kinds["wager"]]
    return [row(write_step(state, s[0]).partition(" ")[0], _items(state, s, solo)) for s in kinds.values()]


def _items(state: State, steps: Sequence[Step], solo: bool) -> Iterable[str]:
    """List the choices among steps of one kind."""
    player = state.players[acting_seat(state) or 0]
    match steps[0].do:
        case "plan":
            left = {step.card for step in steps}
            return [_card(card) for card in board_of(state).hand(player.team) if card.id in left]
        case "fly" | "adjust":
            return _landings(state, player, steps)
        case "refly":
            return ["[CARD] HEX"] if solo else dict.fromkeys(f"{step.card} HEX" for step in steps)
        case "build" | "place":
            return _sites(state, steps)
        case "upgrade":
            return [upgrade_words(state, player, step.what) for step in steps]
        case "load" | "unload" | "ship":
            return _goods_moves(state, steps)
        case "transform":
            return dict.fromkeys(f"{_operands(state, replace(step, into=None))} into GOOD" for step in steps)
        case "track":
            return dict.fromkeys(f"{' '.join(step.cities or ())} at HEX" for step in steps)
    return [_operands(state, step) for step in steps]


def _operands(state: State, step: Step) -> str:
    return write_step(state, step).partition(" ")[2]


def _card(card: Card) -> str:
    speed = "" if card.id == SPECIAL else f"speed {card.speed}, "
    diamonds = f", {counted(card.diamonds, 'diamond')}" if card.diamonds else ""
    return f"{card.id} ({speed}order {card.order}{diamonds})"


def _landings(state: State, player: Player, steps: Sequence[Step]) -> list[str]:
    """List the hexes on which the steps end, factories and own depots first."""
    notes = {f.at: f"{state.factories[f.at]} {f.good}" for f in state.map.factories}
    for at, goods in player.depots.items():
        notes[at] = f"own depot: {goods_words(goods)}" if goods else "own depot"
    ends = [step.to or "" for step in steps]
    others = [at for at in ends if at not in notes]
    rows = [" ".join(others[start : start + 18]) for start in range(0, len(others), 18)]
    return [f"{at} ({notes[at]})" for at in ends if at in notes] + rows


def _sites(state: State, steps: Sequence[Step]) -> list[str]:
    free, game = {step.at for step in steps}, kernel_of(state)
    taken = {at for other in state.players for at in other.depots}
    items = []
    for link in rail_links(state):
        price = game.depot_price(state.to_move or 0, not taken.isdisjoint(link.hexes))
        if sites := [at for at in link.hexes if at in free]:
            cost = f", ${price}" if steps[0].do == "build" else ""
            items.append(f"{' '.join(sites)} ({'-'.join(link.cities)}{cost})")
    return items


def upgrade_words(state: State, player: Player, what: str | None) -> str:
    level = player.airship if what == "airship" else player.train
    prices = state.edition.airship_prices if what == "airship" else state.edition.train_prices
    return f"{what} (to level {level + 1}, ${prices[level - 1]})"


def _goods_moves(state: State, steps: Sequence[Step]) -> list[str]:
    """List transfers or shipments, with the legal counts of each as a range."""
    groups: dict[tuple[Step, bool], list[Step]] = {}
    for step in steps:
        bare = Step(step.do, good=step.good, source=step.source, to=step.to)
        groups.setdefault((bare, bool(step.jettison)), []).append(step)
    items, rate = [], kernel_of(state).toll_rate(state.to_move or 0)
    for (bare, overfills), group in groups.items():
        low, high = (pick(step.count or 0 for step in group) for pick in (min, max))
        words = f"{low}{f'-{high}' * (high > low)} {_operands(state, bare)}" + " jettison GOOD" * overfills
        words += "".join(
            f" [{text}]" for key, text in _SHIPMENT_OPTIONS.items() if any(getattr(s, key) for s in group)
        )
        notes = [f"${state.market.prices[bare.good or '']} each"] if bare.to in state.cities else []
        toll = rate * min(rival_stops(state, step) for step in group)
        notes += [f"toll ${toll} each"] if toll else []
        items.append(words + f" ({', '.join(notes)})" * bool(notes))
    return items


def legal_alternatives(problem: RoundProblem, error: IllegalTurn) -> list[str]:
    """List what was legal at the point where a plan broke a rule."""
    if error.before is not None:
        return card_menu(problem, error.before)
    return menu(error.state, solo=True) if error.state else [row("pass", ["the turn is over"])]


def card_menu(problem: RoundProblem, turns: Sequence[Turn]) -> list[str]:
    """List the cards for the turn after ``turns``, each with the hexes that it reaches."""
    laid = problem.player.cards[len(turns) : len(turns) + 1]
    hand = problem.board.hand(problem.player.team)
    cards = [card for card in hand if card.id in laid] or free_cards(problem, turns)
    kinds: dict[tuple[bool, int, int], list[Card]] = {}
    for card in cards:
        kinds.setdefault(card_class(card), []).append(card)
    lines: list[str] = []
    above: list[str] = []
    others: list[str] = []  # Clint's transfer before the flight, or the rest of a turn that has begun
    for (is_special, speed, diamonds), alike in sorted(kinds.items()):
        state = state_after(problem, turns, alike[0].id)
        notes = [f"speed {speed}"] * (not is_special)
        notes += [counted(diamonds, "diamond")] * bool(diamonds)
        if problem.turn_of(state) != len(turns):
            items = ["done" if len(turns) < problem.turn else "forfeit: over the airship's diamond limit"]
        else:
            items = _landings(state, state.players[problem.seat], filtered_moves(state, "fly"))
            others = others or [line for line in menu(state, solo=True) if line.split()[0] != "fly"]
        items_shown = ["as above"] if items == above else items
        lines.append(row(" ".join(card.id for card in alike), [", ".join(notes)] * bool(notes) + items_shown))
        above = items if problem.turn_of(state) == len(turns) else []
    return lines + others
