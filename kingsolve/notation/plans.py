"""A plan in notation: one line a turn, such as ``1. 2b fly B2, load 3 food, funds``."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from kingsolve.game import limits
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.names import TURNS
from kingsolve.game.plan import Plan, Turn
from kingsolve.game.round_problem import RoundProblem
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.notation.step_match import match_step
from kingsolve.notation.steps import quoted, read_phrases, write_words
from kingsolve.notation.turns import DONE, FORFEIT, Line, Stuck, read_lines, readings, state_after


def read_notation(problem: RoundProblem, text: str) -> Plan:
    """The legal plan that a text means. Raises BadInput if it is unclear, IllegalMove if it breaks a rule."""
    lines = in_order(read_lines(problem.start(), text)[1], turns_over(problem))
    return Plan(problem.seat, match_lines(problem, (), lines))


def match_lines(problem: RoundProblem, turns: Sequence[Turn], lines: Sequence[Line]) -> tuple[Turn, ...]:
    """These turns and then the lines'. Open cards are chosen so that all of the lines are legal."""
    failures = []
    tries = _completions(problem, tuple(turns), lines)
    for found in islice(tries, limits.READINGS):
        if isinstance(found, Stuck):
            failures.append(found)
        elif found is not None:
            return found
    furthest = max(failures, key=lambda stuck: (stuck.turn, stuck.depth))
    if list(islice(tries, 1)):
        raise BadInput(
            f"too many cards fit these lines to try them all, so name some; as far as tried, {furthest}"
        )
    raise BadInput(str(furthest)) if furthest.is_unclear else furthest


def _completions(
    problem: RoundProblem, turns: tuple[Turn, ...], lines: Sequence[Line]
) -> Iterator[tuple[Turn, ...] | Stuck | None]:
    """None stands for a legal turn on the way, so that the caller can count all that is tried."""
    if not lines:
        yield turns
        return
    for reading in readings(problem, turns, lines[0], lines[1:]):
        if isinstance(reading, Stuck):
            yield reading
        else:
            yield None
            yield from _completions(problem, (*turns, reading), lines[1:])


def turns_over(problem: RoundProblem) -> int:
    """The number of turns that lie behind the position."""
    return min(problem.turn, TURNS) if len(problem.player.cards) == TURNS else 0


def in_order(lines: list[Line], over: int) -> list[Line]:
    """All four turns. The first ``over`` may be left out."""
    missing = TURNS - len(lines)
    if not 0 <= missing <= over:
        wanted = f"{TURNS - over} of its {TURNS} turns left" if over else f"{TURNS} turns"
        raise BadInput(f"the round has {wanted}, not {len(lines)}; put each on a line, or a / between them")
    lines = [Line()] * missing + lines
    for number, line in enumerate(lines, 1):
        if line.turn not in (None, number):
            raise BadInput(f"turn {line.turn} stands where turn {number} is due")
    return lines


def write_notation(problem: RoundProblem, plan: Plan) -> str:
    """Four lines that read back as this plan, but for the flights' paths. It must be legal."""
    turns = problem.replay(plan.turns).plan.turns
    return "\n".join(write_turn(problem, turns[:index], turn) for index, turn in enumerate(turns))


def write_turn(problem: RoundProblem, before: Sequence[Turn], turn: Turn) -> str:
    """The line of a legal turn. Names get quotes only if the line cannot be read without them."""
    extra = next((step.card for step in turn.steps if step.card), "")
    state = state_after(problem, before, turn.card, extra)
    start, short = state.copy(), []
    for step in turn.steps:
        short.append(_short(state, step))
        state.apply(step)
    number = len(before) + 1
    idle = DONE if number <= turns_over(problem) or problem.turn_of(start) == len(before) else FORFEIT

    def line(quote: bool) -> str:
        words = ", ".join(write_words(start, step, quote) for step in short)
        return f"{number}. {quoted(turn.card) if quote else turn.card} {words or idle}"

    with suppress(BadInput):
        if _said(start, line(False)) == _said(start, line(True)):
            return line(False)
    return line(True)


def _said(state: State, text: str) -> object:
    return [(n.card, [(p.do, p.fields) for p in n.phrases]) for n in read_lines(state, text)[1]]


def _short(state: State, step: Step) -> Step:
    """Without the route, if that is the one that a reader assumes."""
    if step.via or step.hexes:
        short = replace(step, via=None, hexes=None)
        [phrase] = read_phrases(state, write_words(state, short, quote=True))
        with suppress(IllegalMove):
            if match_step(state, phrase, alone=True) == step:
                return short
    return step
