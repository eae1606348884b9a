"""Menus of the legal steps, in the words that play them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from kingsolve.game.edition import Card, likeness
from kingsolve.game.names import SPECIAL, UNKNOWN
from kingsolve.game.plan import Turn
from kingsolve.game.position import Player
from kingsolve.game.round_problem import IllegalTurn, RoundProblem
from kingsolve.game.state import State, board_of, kernel_of, some_moves
from kingsolve.game.step import Step
from kingsolve.notation.describe import goods_words, row
from kingsolve.notation.step_match import rival_stops
from kingsolve.notation.steps import write_words
from kingsolve.notation.turns import free_cards, state_after

_EXTRAS = {
    "disguise": "disguise GOOD",
    "withhold": "withhold",
    "new_demand": "demand GOOD",
    "wager": "wager N",
}


def actor(state: State) -> int | None:
    """The seat that the next step concerns, even when the step is chance's."""
    position = state.position
    if position.phase == "reveal":
        return next(s for s, p in enumerate(position.players) if p.cards[(position.turn or 1) - 1] == UNKNOWN)
    if position.phase == "teams":
        return next(seat for seat, player in enumerate(position.players) if not player.team)
    return position.to_move if state.to_move is None else state.to_move


def menu(state: State, alone: bool = False) -> list[str]:
    """``alone`` is for a best round, which has no wagers and whose later cards may still be open."""
    kinds: dict[str, list[Step]] = {}
    for step in some_moves(state, few_counts=True, one_way=True):
        if not (alone and step.wager):
            kinds.setdefault(step.do, []).append(step)
    player = state.players[actor(state) or 0]
    lines = []
    for do, steps in kinds.items():
        verb = write_words(state, steps[0]).partition(" ")[0]
        if do == "wager":
            lines += [row(write_words(state, step), ()) for step in steps]
        elif do == "refly" and alone:
            lines.append(row(verb, ["[CARD] HEX"]))
        else:
            lines.append(row(verb, _ITEMS.get(do, _plain)(state, player, steps)))
    return lines


def _rest(state: State, step: Step) -> str:
    return write_words(state, step).partition(" ")[2]


def _plain(state: State, player: Player, steps: Sequence[Step]) -> list[str]:
    return [_rest(state, step) for step in steps]


def _cards(state: State, player: Player, steps: Sequence[Step]) -> list[str]:
    left = {step.card for step in steps}
    return [
        f"{card.id} ({'' if card.id == SPECIAL else f'speed {card.speed}, '}order {card.order}"
        + (f", {card.diamonds} diamond{'s' * (card.diamonds > 1)})" if card.diamonds else ")")
        for card in board_of(state).hand(player.team)
        if card.id in left
    ]


def landings(state: State, player: Player, steps: Sequence[Step]) -> list[str]:
    """The hexes with something to load or unload come first."""
    notes = {f.at: f"{state.factories[f.at]} {f.good}" for f in state.map.factories}
    notes |= {
        at: "own depot" + f": {goods_words(goods)}" * bool(goods) for at, goods in player.depots.items()
    }
    ends = [step.to or "" for step in steps]
    others = [at for at in ends if at not in notes]
    rows = [" ".join(others[start : start + 18]) for start in range(0, len(others), 18)]
    return [f"{at} ({notes[at]})" for at in ends if at in notes] + rows


def _reflights(state: State, player: Player, steps: Sequence[Step]) -> list[str]:
    return [f"{card} HEX" for card in dict.fromkeys(step.card for step in steps)]


def _sites(state: State, player: Player, steps: Sequence[Step]) -> list[str]:
    free, game = {step.at for step in steps}, kernel_of(state)
    taken = {at for other in state.players for at in other.depots}
    items = []
    for link in (*state.map.links, *state.position.tracks):
        price = game.depot_price(state.to_move or 0, not taken.isdisjoint(link.hexes))
        if sites := [at for at in link.hexes if at in free]:
            cost = f", ${price}" if steps[0].do == "build" else ""
            items.append(f"{' '.join(sites)} ({'-'.join(link.cities)}{cost})")
    return items


def _upgrades(state: State, player: Player, steps: Sequence[Step]) -> list[str]:
    prices = {"airship": state.edition.airship_prices, "train": state.edition.train_prices}
    levels = {"airship": player.airship, "train": player.train}
    kinds = [step.what or "" for step in steps]
    return [f"{what} (to level {levels[what] + 1}, ${prices[what][levels[what] - 1]})" for what in kinds]


def _lots(state: State, player: Player, steps: Sequence[Step]) -> list[str]:
    """Transfers and shipments, with the counts of each as a range."""
    lots: dict[tuple[Step, bool], list[Step]] = {}
    for step in steps:
        bare = Step(step.do, good=step.good, source=step.source, to=step.to)
        lots.setdefault((bare, bool(step.jettison)), []).append(step)
    items, rate = [], kernel_of(state).toll_rate(state.to_move or 0)
    for (bare, overfills), group in lots.items():
        low, high = (pick(step.count or 0 for step in group) for pick in (min, max))
        words = f"{low}{f'-{high}' * (high > low)} {_rest(state, bare)}" + " jettison GOOD" * overfills
        words += "".join(f" [{text}]" for key, text in _EXTRAS.items() if any(getattr(s, key) for s in group))
        notes = [f"${state.market.prices[bare.good or '']} each"] if bare.to in state.cities else []
        toll = rate * min(rival_stops(state, step) for step in group)
        notes += [f"toll ${toll} each"] if toll else []
        items.append(words + f" ({', '.join(notes)})" * bool(notes))
    return items


def _transforms(state: State, player: Player, steps: Sequence[Step]) -> list[str]:
    return list(dict.fromkeys(f"{_rest(state, replace(step, into=None))} into GOOD" for step in steps))


def _tracks(state: State, player: Player, steps: Sequence[Step]) -> list[str]:
    return list(dict.fromkeys(f"{' '.join(step.cities or ())} at HEX" for step in steps))


_ITEMS: dict[str, Callable[[State, Player, Sequence[Step]], list[str]]] = {
    "plan": _cards,
    "fly": landings,
    "adjust": landings,
    "refly": _reflights,
    "build": _sites,
    "place": _sites,
    "upgrade": _upgrades,
    "load": _lots,
    "unload": _lots,
    "ship": _lots,
    "transform": _transforms,
    "track": _tracks,
}


def possible(problem: RoundProblem, error: IllegalTurn) -> list[str]:
    """What was legal where a plan broke a rule."""
    if error.before is not None:
        return card_menu(problem, error.before)
    return menu(error.state, alone=True) if error.state else [row("pass", ["the turn is over"])]


def card_menu(problem: RoundProblem, turns: Sequence[Turn]) -> list[str]:
    """The cards for the turn after these, with the hexes to which each flies."""
    laid = problem.player.cards[len(turns) : len(turns) + 1]
    hand = problem.board.hand(problem.player.team)
    cards = [card for card in hand if card.id in laid] or free_cards(problem, turns)
    kinds: dict[tuple[bool, int, int], list[Card]] = {}
    for card in cards:
        kinds.setdefault(likeness(card), []).append(card)
    lines: list[str] = []
    above: list[str] = []
    others: list[str] = []  # Clint's transfer before the flight, or the rest of a turn that has begun
    for (is_special, speed, diamonds), alike in sorted(kinds.items()):
        state = state_after(problem, turns, alike[0].id)
        notes = [f"speed {speed}"] * (not is_special)
        notes += [f"{diamonds} diamond{'s' * (diamonds > 1)}"] * bool(diamonds)
        if problem.turn_of(state) != len(turns):
            items = ["done" if len(turns) < problem.turn else "forfeit: over the airship's diamond limit"]
        else:
            items = landings(state, state.players[problem.seat], some_moves(state, "fly"))
            others = others or [line for line in menu(state, alone=True) if line.split()[0] != "fly"]
        label = " ".join(card.id for card in alike)
        lines.append(
            row(label, [", ".join(notes)] * bool(notes) + (["as above"] if items == above else items))
        )
        above = items if problem.turn_of(state) == len(turns) else []
    return lines + others
