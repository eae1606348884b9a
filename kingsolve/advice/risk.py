"""The main risk of a plan, in words."""

from collections.abc import Sequence
from itertools import takewhile

from kingsolve.advice.planner import PlanSearch
from kingsolve.advice.suggestion import Risk
from kingsolve.game.names import FLIGHTS
from kingsolve.game.plan import Turn
from kingsolve.game.state import State, board_of
from kingsolve.game.step import Step
from kingsolve.game.step_packing import decode
from kingsolve.game.text import plain

_WALKS = 100
_WORK = 20_000
_OF_A_TURN = (*FLIGHTS, "load", "unload", "steal", "build", "upgrade", "ship", "funds", "transform", "track")
_SITED = ("build", "track")

_Played = Sequence[tuple[int | None, int, Step]]  # seat, turn and step


def main_risk(search: PlanSearch, seconds: float) -> Risk | None:
    """From games played on from the best line: the step that rivals most often make illegal."""
    decision, tree, best = search.decision, search.trees[0], search.tallies[0].line
    tree.limit(seconds, _WORK, decision.budget.stop.is_set)
    if (found := tree.likeliest_spoiling(best, _WALKS)) is None:
        return None
    chance, turn, number, trace = found
    state, line = decision.state, search.lines[best]
    planned = [
        (when, decode(board_of(state), fields))
        for when, move in enumerate(line.moves, line.first)
        for fields in move
    ]
    planned = planned[: sum(when < turn for when, _ in planned) + number + 1]
    played = [(seat, when, decode(board_of(state), fields)) for seat, when, fields in trace]
    words, turn = blame(state, decision.seat, planned, played)
    fallback = tuple(
        Turn(board_of(state).cards[card], _steps_of(decision.seat, when, played))
        for when, card in enumerate(line.cards)
    )
    return Risk(plain(words), chance, turn + 1, fallback[turn:])


def blame(state: State, seat: int, planned: Sequence[tuple[int, Step]], played: _Played) -> tuple[str, int]:
    """Why the last planned step could not be played, and the turn from which the plan has to change."""
    *earlier, (turn, spoiled) = planned
    landings = [state.players[seat].ship, *(step.to for _, step in earlier if step.do in FLIGHTS)]
    words = _forestalled(state, seat, spoiled, landings[-1], _before(seat, turn, played))
    # A line goes on after a lost site, so that may be where the trouble began.
    lost = [(t, step) for t, step in earlier if step.do in _SITED and step not in _steps_of(seat, t, played)]
    needed = [(t, step) for t, step in lost if step.at in (spoiled.source, *(spoiled.via or ()))]
    if needed or (lost and not words):
        turn, spoiled = (needed or lost)[0]
        words = _forestalled(state, seat, spoiled, None, _before(seat, turn, played))
    if not words and spoiled.do in (*_SITED, "upgrade"):
        words = _robbed(state, seat, _before(seat, turn, played))
    return words or f"Rivals can make it impossible to {spoiled}", turn


def _steps_of(seat: int, turn: int, played: _Played) -> tuple[Step, ...]:
    return tuple(step for by, when, step in played if (by, when) == (seat, turn) and step.do in _OF_A_TURN)


def _before(seat: int, turn: int, played: _Played) -> _Played:
    """All that came before the seat's turn."""
    return list(takewhile(lambda entry: not _steps_of(seat, turn, [entry]), played))


def _forestalled(state: State, seat: int, spoiled: Step, at: str | None, before: _Played) -> str | None:
    """The last rival's step that took what a step on this hex needs."""
    ships = [player.ship for player in state.players]
    goods = dict(spoiled.jettison or ()) if spoiled.do == "load" else (spoiled.good,)
    cause = None
    for rival, _, step in before:
        if rival is None or rival == seat:
            continue
        name = state.players[rival].name
        if step.do in FLIGHTS:
            ships[rival] = step.to
        elif step.do == spoiled.do == "load" and ships[rival] == at:
            cause = f"{name} can reach {at} first"
        elif step.do == spoiled.do == "ship" and step.to == spoiled.to:
            cause = f"{name} can deliver to {step.to} first"
        elif step.do in _SITED and spoiled.do in _SITED and step.at == spoiled.at:
            cause = f"{name} can build on {step.at} first"
        elif step.do == "steal" and step.rival == seat and step.good in goods:
            cause = f"{name} can steal the {step.good}"
    if spoiled.do == "steal" and spoiled.rival is not None:
        return f"{state.players[spoiled.rival].name} may have no {spoiled.good} to steal on {at}"
    return cause


def _robbed(state: State, seat: int, before: _Played) -> str | None:
    at, cause = state.players[seat].ship, None
    for mover, _, step in before:
        if mover is None or step.do not in FLIGHTS:
            continue
        if mover == seat:
            at = step.to
        elif state.players[mover].character == "ezekiel" and step.to == at:
            cause = f"{state.players[mover].name} can land on {at} and take the money that the plan needs"
    return cause
