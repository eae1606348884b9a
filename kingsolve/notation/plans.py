"""Plans in notation: one line a turn, ``[N.] [CARD] STEP...``, such as ``1. 2b fly B2, load 3 food, funds``.

Reading has two stages: ``parse_turns`` checks the syntax, and ``match_turns`` finds the legal turns that fit.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from kingsolve.formats.errors import fault
from kingsolve.game import limits
from kingsolve.game.edition import Card, likeness
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.map import is_label
from kingsolve.game.names import SPECIAL, TURNS
from kingsolve.game.plan import Plan, Turn
from kingsolve.game.round_problem import IllegalTurn, RoundProblem, refuse_wager
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.game.step_keys import PLAN_STEPS
from kingsolve.game.text import plain, show, unknown
from kingsolve.notation.step_match import Ambiguous, match_step
from kingsolve.notation.steps import (
    VERBS,
    Names,
    StepText,
    match_name,
    name_pattern,
    names_of,
    parse_steps,
    parse_word,
    parse_words,
    quoted,
    split_words,
    user_names,
    write_step,
)

FORFEIT, DONE = "forfeit", "done"
_TURN_VERBS = tuple(verb for verb in VERBS if verb in (*PLAN_STEPS, "pass"))


@dataclass(frozen=True)
class TurnText:
    """One parsed line of notation. ``turn`` counts from 1, and a part that was left out is None."""

    turn: int | None = None
    card: str | None = None
    speed: int | None = None
    phrases: tuple[StepText, ...] = ()
    is_idle: bool = False  # the line says "forfeit" or "done"


def parse_turns(state: State, text: str) -> tuple[int | None, list[TurnText]]:
    """Parse a plan. Return the seat that a leading ``Blue:`` names, if any, and the turns."""
    if len(text) > limits.WORDS:
        raise BadInput(f"a plan in notation has at most {limits.WORDS:,} characters, not {len(text):,}")
    names = names_of(state)
    rows = [words for row in _split_turns(text, names) if (words := split_words(row, names))]
    seat = None
    if rows and (first := rows[0][0]).endswith(":") and not match_name(first, names["card"]):
        is_turn = first[:-1].isdecimal() or match_name(first[:-1], names["card"])
        if not is_turn or (len(rows[0]) == 1 and match_name(first[:-1], names["player"])):
            seat = parse_word(first[:-1], ("player",), names)
            if seat is None:
                raise BadInput(unknown(first[:-1], "a player", names["player"]))
            del rows[0][0]
    lines = []
    for words in filter(None, rows):
        try:
            lines.append(_parse_turn(words, names))
        except BadInput as error:
            raise fault("", "", f"in {show(' '.join(words))}: {error}") from None
    return seat, lines


def _split_turns(text: str, names: Names) -> list[str]:
    """Split at line breaks and slashes and drop ``#`` comments, except inside a name."""
    rows, hashed = [""], [name for name in user_names(names) if "#" in name]
    pattern = rf"(?:{name_pattern(names)})(?![^\s,;:/#])|#.*|[^\s,;:/#]+|[\s\S]"
    for piece in re.finditer(pattern, text, re.IGNORECASE):
        if piece[0] in "/\n":
            rows.append("")
        elif not piece[0].startswith("#") or match_name(piece[0], hashed):
            rows[-1] += piece[0]
    return rows


def _parse_turn(words: list[str], names: Names) -> TurnText:
    turn = card = speed = None
    if number := re.fullmatch(r"([0-9]{1,9})[.:)]", words[0]):
        turn, words = int(number[1]), words[1:]
        if not 1 <= turn <= TURNS:
            raise BadInput(f"the turns are numbered from 1 to {TURNS}")
    cards = names["card"][:-1]
    if words:
        first = words[0].removesuffix(":")
        if len(found := match_name(words[0], cards) or match_name(first, cards)) == 1:
            card, words = found[0], words[1:]
        elif re.fullmatch("[0-9]{1,3}", first):
            speed, words = int(first), words[1:]
    if [word.lower() for word in words] in ([FORFEIT], [DONE]):
        return TurnText(turn, card, speed, is_idle=True)
    if words and is_label(words[0].upper()):
        words = ["fly", *words]
    elif words and words[0].lower() not in VERBS:
        is_first = card is None and speed is None
        what, choices = ("a card, a hex or a step", cards) if is_first else ("a hex or a step", ())
        raise BadInput(unknown(words[0], what, (*choices, *_TURN_VERBS, FORFEIT)))
    phrases = parse_words(words, names)
    for phrase in phrases:
        if phrase.verb not in _TURN_VERBS:
            raise BadInput(f"{phrase.verb!r} is not a step of a turn; choose from {', '.join(_TURN_VERBS)}")
        if phrase.player is not None:
            raise BadInput(plain(f"{phrase.text}: a plan is one player's, whose name may only stand first"))
    return TurnText(turn, card, speed, tuple(phrases))


class FailedMatch(IllegalTurn):
    """Why one choice of cards fails. When all fail, the one with the greatest ``depth`` is reported."""

    depth = -1
    is_ambiguous = False
    is_incomplete = False  # every step given is legal, but the turn needs more
    played: tuple[Turn, ...] = ()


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
    problem: RoundProblem, turns: Sequence[Turn], line: TurnText, later: Sequence[TurnText] = ()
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
        kinds.setdefault(likeness(card), card.id)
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
        raise BadInput(
            f"too many cards fit these lines to try them all, so name some; as far as tried, {furthest}"
        )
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
