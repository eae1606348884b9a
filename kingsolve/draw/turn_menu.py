"""What a player can do at some point of a best round, in the words of the notation."""

from collections.abc import Sequence

from kingsolve.draw.overview import row
from kingsolve.draw.step_menu import landings, menu
from kingsolve.formats.turn_match import free_cards, state_after
from kingsolve.game.edition import Card, likeness
from kingsolve.game.plan import Turn
from kingsolve.game.round import IllegalTurn, Round
from kingsolve.game.state import some_moves


def possible(problem: Round, error: IllegalTurn) -> list[str]:
    """What was legal where a plan broke a rule."""
    if error.before is not None:
        return card_menu(problem, error.before)
    return menu(error.state, alone=True) if error.state else [row("pass", ["the turn is over"])]


def card_menu(problem: Round, turns: Sequence[Turn]) -> list[str]:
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
