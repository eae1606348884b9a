"""Finds the legal plan that a text in notation means, and writes a plan as such a text."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from kingsolve.game import limits
from kingsolve.game.edition import Card, card_class
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.names import SPECIAL, TURNS
from kingsolve.game.plan import Plan, Turn
from kingsolve.game.round_problem import IllegalTurn, RoundProblem, refuse_wager
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.game.text import plain
from kingsolve.notation.step_match import Ambiguous, match_step
from kingsolve.notation.syntax import (
    DONE,
    FORFEIT,
    StepText,
    TurnText,
    parse_steps,
    parse_turns,
    quoted,
    write_step,
)


class FailedMatch(IllegalTurn):
    """Why one choice of cards fails. When all fail, the one with the greatest ``depth`` is reported."""

    depth = -1  # how far the line got: 2 for each legal step, 1 for a near miss
    is_ambiguous = False
    is_incomplete = False  # every step given is legal, but the turn needs more
    played: tuple[Turn, ...] = ()  # the turns before this one


def free_cards(problem: RoundProblem, turns: Sequence[Turn]) -> list[Card]:
    """Return the cards that are neither laid nor played, the least valuable first."""
    extra = (step.card for turn in turns for step in turn.steps if step.card)  # Eli's second cards
    gone = {*problem.player.cards, *problem.player.extra_cards, *(turn.card for turn in turns), *extra}
    cards = [card for card in problem.board.hand(problem.player.team) if card.id not in gone]
    return sorted(cards, key=lambda card: (card.id == SPECIAL, card.diamonds, card.speed, card.order))


def state_after(
    problem: RoundProblem, turns: Sequence[Turn], card: str | None = None, keep: str = ""
) -> State:
    """Replay ``turns`` with ``card`` laid next. Any cards but ``keep`` fill the later turns."""
    cards = [turn.card for turn in turns] + ([] if card is None else [card])
    cards += problem.player.cards[len(cards) :]
    # The cards with few diamonds stay in the hand, where Eli can play them.
    spare = [other.id for other in reversed(free_cards(problem, turns)) if other.id not in cards]
    cards += sorted(spare, key=lambda other: other == keep)
    state = problem.start()
    for index, laid in enumerate(cards[:TURNS]):
        problem.lay(state, index, laid)
    for index, turn in enumerate(turns):
        list(problem.play_turn(state, index, turn))
    return state


def _candidate_turns(
    problem: RoundProblem, turns: Sequence[Turn], line: TurnText, later: Sequence[TurnText]
) -> Iterator[Turn | FailedMatch]:
    """For each card that the line may mean, cheapest first, yield its turn or why that is illegal."""
    index = len(turns)
    reserved = {other.card for other in (line, *later)}
    reserved |= {phrase.fields.get("card") for other in (line, *later) for phrase in other.phrases}
    free = [card for card in free_cards(problem, turns) if card.id not in reserved]
    if line.card is not None:
        cards = [line.card]
    elif index < len(problem.player.cards):
        cards = [problem.player.cards[index]]
    else:
        cards = _distinct([card for card in free if line.speed in (None, card.speed)])
    speeds = {card.id: card.speed for card in problem.board.hand(problem.player.team)}
    if line.speed is not None:
        cards = [card for card in cards if speeds[card] == line.speed]
    if not cards:
        cause = "no card is left" if line.speed is None else f"no card of speed {line.speed} is left"
        yield FailedMatch(index + 1, f"{cause} for this turn", before=turns)
    refly = next((phrase for phrase in line.phrases if phrase.do == "refly"), None)
    for card in cards:
        extras = [refly.fields["card"]] if refly and "card" in refly.fields else [""]
        if refly and extras == [""] and problem.player.character == "eli":
            extras = _distinct([other for other in free if other.id != card]) or extras
        found = [_try_card(problem, turns, line, card, extra) for extra in extras]
        if line.card is None and index >= len(problem.player.cards):
            found = [_blame_no_card(problem, turns, line, candidate) for candidate in found]
        yield from found


def _distinct(cards: Sequence[Card]) -> list[str]:
    """Return the first card of each group that plays alike."""
    kinds: dict[tuple[bool, int, int], str] = {}
    for card in cards:
        kinds.setdefault(card_class(card), card.id)
    return list(kinds.values())


def _try_card(
    problem: RoundProblem, turns: Sequence[Turn], line: TurnText, card: str, extra: str
) -> Turn | FailedMatch:
    index = len(turns)
    try:
        state = state_after(problem, turns, card, extra)
    except IllegalTurn as error:
        return FailedMatch(index + 1, error.cause, before=turns)
    if problem.turn_of(state) != index:
        return _match_idle(problem, turns, line, card)
    start, steps = state.copy(), list[Step]()
    try:
        for phrase in line.phrases:
            if problem.turn_of(state) != index:
                raise IllegalMove(f"cannot {phrase.text}: {problem.why_over(index, len(steps))}")
            if extra and phrase.do == "refly":
                phrase = replace(phrase, fields={**phrase.fields, "card": extra})
            step = match_step(state, phrase, solo=True)
            refuse_wager(step)
            state.apply(step)
            steps.append(step)
        return Turn(card, tuple(step for step, _ in problem.play_turn(start, index, Turn(card, (*steps,)))))
    except IllegalMove as error:
        cause = str(error)
        if line.is_idle:
            cause = "a turn is forfeited only if its card takes the diamonds over the airship's limit"
        failure = FailedMatch(index + 1, cause, state if problem.turn_of(state) == index else None)
        failure.is_ambiguous = isinstance(error, Ambiguous)
        failure.is_incomplete = len(steps) == len(line.phrases) and not line.is_idle
        failure.depth, failure.played = 2 * len(steps) + failure.is_ambiguous, tuple(turns)
        return failure


def _match_idle(
    problem: RoundProblem, turns: Sequence[Turn], line: TurnText, card: str
) -> Turn | FailedMatch:
    """Match a line to a turn that is over or forfeited. An open card forfeits only if the line says so."""
    index = len(turns)
    if not line.phrases and (line.is_idle or line.card or index < len(problem.player.cards)):
        return Turn(card)
    first = line.phrases[0] if line.phrases else StepText("fly", "fly", "fly")
    cause = f"cannot {first.text} with card {card}: {problem.why_over(index, 0)}"
    failure = FailedMatch(index + 1, plain(cause), before=turns)
    # Prefer to report a card that reaches the hex and fails only on its diamonds.
    player = state_after(problem, turns).players[problem.seat]
    ends = problem.board.flights(player.character, card, player.ship or "")
    failure.depth = 1 if first.fields.get("to") in ends else -1
    return failure


def _blame_no_card(
    problem: RoundProblem, turns: Sequence[Turn], line: TurnText, candidate: Turn | FailedMatch
) -> Turn | FailedMatch:
    """Reword a failed flight for a line that names no card, so that it blames no single card."""
    if isinstance(candidate, Turn) or candidate.depth > 0 or not line.phrases:
        return candidate
    to, cause = line.phrases[0].fields.get("to"), candidate.cause
    is_land = to in problem.board.hex_number and all(city.at != to for city in problem.board.map.cities)
    if line.phrases[0].do == "fly" and is_land:
        which = "" if line.speed is None else f" of speed {line.speed}"
        rule = "a flight goes exactly as far as its card's speed, within the bends allowed"
        cause = f"cannot fly to {to}: {rule}, and no card{which} that is left ends there"
    failure = FailedMatch(candidate.turn, cause, before=turns)
    failure.depth = candidate.depth
    return failure


def read_notation(problem: RoundProblem, text: str) -> Plan:
    """Return the legal plan that a text means. Raise BadInput if it is unclear, IllegalMove if illegal."""
    lines = pad_turns(parse_turns(problem.start(), text)[1], turns_over(problem))
    return Plan(problem.seat, match_turns(problem, (), lines))


def match_turns(problem: RoundProblem, turns: Sequence[Turn], lines: Sequence[TurnText]) -> tuple[Turn, ...]:
    """Extend ``turns`` by ``lines``. Backtrack over the cards left open until every line is legal."""
    failures = []
    tries = _completions(problem, tuple(turns), lines)
    for found in islice(tries, limits.READINGS):
        if isinstance(found, FailedMatch):
            failures.append(found)
        elif found is not None:
            return found
    furthest = max(failures, key=lambda failure: (failure.turn, failure.depth))
    if list(islice(tries, 1)):
        cause = "too many cards fit these lines to try them all, so name some"
        raise BadInput(f"{cause}; as far as tried, {furthest}")
    raise BadInput(str(furthest)) if furthest.is_ambiguous else furthest


def _completions(
    problem: RoundProblem, turns: tuple[Turn, ...], lines: Sequence[TurnText]
) -> Iterator[tuple[Turn, ...] | FailedMatch | None]:
    """Search depth first. Yield None for each inner node, so that the caller can limit the work."""
    if not lines:
        yield turns
        return
    for candidate in _candidate_turns(problem, turns, lines[0], lines[1:]):
        if isinstance(candidate, FailedMatch):
            yield candidate
        else:
            yield None
            yield from _completions(problem, (*turns, candidate), lines[1:])


def turns_over(problem: RoundProblem) -> int:
    """Return how many of the round's turns were over before the problem starts."""
    return min(problem.turn, TURNS) if len(problem.player.cards) == TURNS else 0


def pad_turns(lines: list[TurnText], over: int) -> list[TurnText]:
    """Pad the lines to four turns and check their numbers. The first ``over`` turns may be missing."""
    missing = TURNS - len(lines)
    if not 0 <= missing <= over:
        wanted = f"{TURNS - over} of its {TURNS} turns left" if over else f"{TURNS} turns"
        raise BadInput(f"the round has {wanted}, not {len(lines)}; put each on a line, or a / between them")
    lines = [TurnText()] * missing + lines
    for number, line in enumerate(lines, 1):
        if line.turn not in (None, number):
            raise BadInput(f"turn {line.turn} stands where turn {number} is due")
    return lines


def write_notation(problem: RoundProblem, plan: Plan) -> str:
    """Write a legal plan as four lines. They read back as the same plan, except for flight paths."""
    turns = problem.replay(plan.turns).plan.turns
    return "\n".join(write_turn(problem, turns[:index], turn) for index, turn in enumerate(turns))


def write_turn(problem: RoundProblem, before: Sequence[Turn], turn: Turn) -> str:
    """Write a legal turn. Names are quoted only if the line would otherwise parse differently."""
    extra = next((step.card for step in turn.steps if step.card), "")
    state = state_after(problem, before, turn.card, extra)
    start, short = state.copy(), []
    for step in turn.steps:
        short.append(_without_default_route(state, step))
        state.apply(step)
    number = len(before) + 1
    idle = DONE if number <= turns_over(problem) or problem.turn_of(start) == len(before) else FORFEIT

    def line(quote: bool) -> str:
        words = ", ".join(write_step(start, step, quote) for step in short)
        return f"{number}. {quoted(turn.card) if quote else turn.card} {words or idle}"

    with suppress(BadInput):
        if _parsed(start, line(False)) == _parsed(start, line(True)):
            return line(False)
    return line(True)


def _parsed(state: State, text: str) -> object:
    return [(n.card, [(p.do, p.fields) for p in n.phrases]) for n in parse_turns(state, text)[1]]


def _without_default_route(state: State, step: Step) -> Step:
    """Drop the step's route if the parser would choose that route anyway."""
    if step.via or step.hexes:
        short = replace(step, via=None, hexes=None)
        [phrase] = parse_steps(state, write_step(state, short, quote=True))
        with suppress(IllegalMove):
            if match_step(state, phrase, solo=True) == step:
                return short
    return step
