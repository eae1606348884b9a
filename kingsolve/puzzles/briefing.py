"""What a solver has to know that the board does not show: the hand, the special card and the ability."""

from kingsolve.game.names import SPECIAL, SPECIALS
from kingsolve.notation.describe import row
from kingsolve.puzzles.puzzle import Puzzle, line_of
from kingsolve.puzzles.themes import ABILITIES


def briefing(puzzle: Puzzle) -> str:
    """The question, and the player's means. They are the same whatever the solution uses."""
    problem = line_of(puzzle).problem
    player = problem.player
    alike: dict[tuple[int, int], list[str]] = {}
    notes = []
    for card in problem.board.hand(player.team):
        if card.id == SPECIAL:
            notes.append(row("Special", [SPECIALS[player.team or ""].effect + _cost(card.diamonds)]))
        else:
            alike.setdefault((card.speed, card.diamonds), []).append(card.id)
    cards = (f"{' '.join(ids)}: speed {speed}{_cost(cost)}" for (speed, cost), ids in sorted(alike.items()))
    if player.character in ABILITIES:
        notes.append(row("Ability", [ABILITIES[player.character]]))
    return "\n".join([str(puzzle), row("Hand", cards), *notes])


def _cost(diamonds: int) -> str:
    return f", {diamonds} diamond{'s' * (diamonds > 1)}" if diamonds else ""
