"""Quicker cards for the same flights: a beam spares diamonds, but a diamond that is left buys a place."""

from kingsolve.game.names import TURNS
from kingsolve.game.state import board_of
from kingsolve.game.step_packing import decode
from kingsolve.search.decision import Decision
from kingsolve.search.plans import RoundPlan


def hastened(decision: Decision, line: RoundPlan) -> RoundPlan:
    """The same steps with the earliest cards that allow them, first for the turns that load or sell."""
    board, player = board_of(decision.state), decision.state.players[decision.seat]
    if len(player.cards) == TURNS or decision.single:
        return line
    hand = {board.card_number[card.id]: card for card in board.edition.cards}
    races = [any(decode(board, step).do in ("load", "ship") for step in move) for move in line.moves]
    for turn in sorted(range(len(player.cards), TURNS), key=lambda turn: not races[turn]):
        if (laid := hand.get(line.cards[turn])) is None:
            continue
        for number, card in sorted(hand.items(), key=lambda entry: entry[1].order):
            if card.speed == laid.speed and card.order < laid.order and number not in line.cards:
                tried = line._replace(cards=[*line.cards[:turn], number, *line.cards[turn + 1 :]])
                if tried.plays_as(RoundPlan(*decision.kernel.complete((*tried,), 1))):
                    line = tried
                    break
    return line
