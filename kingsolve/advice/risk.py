"""The main risk of a plan, in words."""

from collections.abc import Sequence

from kingsolve.advice.deliberation import Deliberation
from kingsolve.game.names import TURNS
from kingsolve.game.plan import Turn
from kingsolve.game.spelling import decode
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.game.text import plain
from kingsolve.search.lines import KernelLine
from kingsolve.search.results import Risk

_WALKS = 100
_WORK = 20_000
_FLIGHTS = ("fly", "refly", "adjust")
_OF_A_TURN = (*_FLIGHTS, "load", "unload", "steal", "build", "upgrade", "ship", "funds", "transform", "track")


def main_risk(thought: Deliberation, seconds: float) -> Risk | None:
    """From games played on from the best line: the step that rivals most often make illegal."""
    decision, tree, best = thought.decision, thought.trees[0], thought.tallies[0].line
    tree.limit(seconds, _WORK, decision.budget.stop.is_set)
    if (found := tree.likeliest_spoiling(best, _WALKS)) is None:
        return None
    chance, turn, number, trace = found
    state, line = decision.state, thought.lines[best]
    played = [(seat, when, decode(state.board, fields)) for seat, when, fields in trace]
    own = {i: step for i, (seat, _, step) in enumerate(played) if seat == decision.seat}
    turns = [[i for i in own if played[i][1] == when and own[i].do in _OF_A_TURN] for when in range(TURNS)]
    cut = min(turns[turn], default=len(played))
    fallback = tuple(
        Turn(state.board.cards[card], tuple(own[i] for i in steps))
        for card, steps in zip(line.cards, turns, strict=True)
    )
    spoiled = decode(state.board, line.moves[turn - line.first][number])
    words = _cause(
        state, decision.seat, spoiled, _place(state, decision.seat, line, turn, number), played[:cut]
    )
    return Risk(plain(words), chance, turn + 1, fallback[turn:])


def _place(state: State, seat: int, line: KernelLine, turn: int, number: int) -> str:
    """Where the line has the airship at one of its steps."""
    moves = line.moves[: turn - line.first + 1]
    steps = [decode(state.board, fields) for move in (*moves[:-1], moves[-1][:number]) for fields in move]
    landings = [state.players[seat].ship, *(step.to for step in steps if step.do in _FLIGHTS)]
    return landings[-1] or ""


def _cause(
    state: State, seat: int, spoiled: Step, at: str, before: Sequence[tuple[int | None, int, Step]]
) -> str:
    ships = [player.ship for player in state.players]
    cause = f"Rivals can make it impossible to {spoiled}"
    for rival, _, step in before:
        if rival is None or rival == seat:
            continue
        name = state.players[rival].name
        if step.do in _FLIGHTS:
            ships[rival] = step.to
        elif step.do == spoiled.do == "load" and ships[rival] == at:
            cause = f"{name} can reach {at} first"
        elif step.do == spoiled.do == "ship" and step.to == spoiled.to:
            cause = f"{name} can deliver to {step.to} first"
        elif step.do in ("build", "track") and step.at in (at, spoiled.source):
            cause = f"{name} can build on {step.at} first"
        elif step.do == "steal" and step.rival == seat and step.good == spoiled.good:
            cause = f"{name} can steal the {step.good}"
    return cause
