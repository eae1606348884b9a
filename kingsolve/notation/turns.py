"""Parses a line of notation, ``[N.] [CARD] STEP...``, and finds the legal turns that it can mean."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kingsolve.formats.errors import fault
from kingsolve.game import limits
from kingsolve.game.edition import Card, likeness
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.map import is_label
from kingsolve.game.names import SPECIAL, TURNS
from kingsolve.game.plan import Turn
from kingsolve.game.round_problem import IllegalTurn, RoundProblem, refuse_wager
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.game.step_keys import PLAN_STEPS
from kingsolve.game.text import plain, show, unknown
from kingsolve.notation.step_match import Ambiguous, match_step
from kingsolve.notation.steps import (
    VERBS,
    Names,
    Phrase,
    meaning,
    name_pattern,
    named,
    names_of,
    own_names,
    phrases_in,
    split_words,
)

FORFEIT, DONE = "forfeit", "done"
_TURN_VERBS = tuple(verb for verb in VERBS if verb in (*PLAN_STEPS, "pass"))


@dataclass(frozen=True)
class Line:
    """``turn`` counts from 1. What was left out is None."""

    turn: int | None = None
    card: str | None = None
    speed: int | None = None
    phrases: tuple[Phrase, ...] = ()
    is_idle: bool = False  # it says that the turn has no steps


def read_lines(state: State, text: str) -> tuple[int | None, list[Line]]:
    """The seat that a leading ``Blue:`` names, and the lines."""
    if len(text) > limits.WORDS:
        raise BadInput(f"a plan in notation has at most {limits.WORDS:,} characters, not {len(text):,}")
    names = names_of(state)
    rows = [words for row in _rows(text, names) if (words := split_words(row, names))]
    seat = None
    if rows and (first := rows[0][0]).endswith(":") and not named(first, names["card"]):
        is_turn = first[:-1].isdecimal() or named(first[:-1], names["card"])
        if not is_turn or (len(rows[0]) == 1 and named(first[:-1], names["player"])):
            seat = meaning(first[:-1], ("player",), names)
            if seat is None:
                raise BadInput(unknown(first[:-1], "a player", names["player"]))
            del rows[0][0]
    lines = []
    for words in filter(None, rows):
        said = " ".join(words)
        try:
            lines.append(_line(words, names))
        except BadInput as error:
            raise fault("", "", f"in {show(said)}: {error}") from None
    return seat, lines


def _rows(text: str, names: Names) -> list[str]:
    """A line break or a slash ends a turn and # begins a comment, but not inside a name."""
    rows, hashed = [""], [name for name in own_names(names) if "#" in name]
    pattern = rf"(?:{name_pattern(names)})(?![^\s,;:/#])|#.*|[^\s,;:/#]+|[\s\S]"
    for piece in re.finditer(pattern, text, re.IGNORECASE):
        if piece[0] in "/\n":
            rows.append("")
        elif not piece[0].startswith("#") or named(piece[0], hashed):
            rows[-1] += piece[0]
    return rows


def _line(words: list[str], names: Names) -> Line:
    turn = card = speed = None
    if number := re.fullmatch(r"([0-9]{1,9})[.:)]", words[0]):
        turn, words = int(number[1]), words[1:]
        if not 1 <= turn <= TURNS:
            raise BadInput(f"the turns are numbered from 1 to {TURNS}")
    cards = names["card"][:-1]
    if words:
        first = words[0].removesuffix(":")
        if len(found := named(words[0], cards) or named(first, cards)) == 1:
            card, words = found[0], words[1:]
        elif re.fullmatch("[0-9]{1,3}", first):
            speed, words = int(first), words[1:]
    if [word.lower() for word in words] in ([FORFEIT], [DONE]):
        return Line(turn, card, speed, is_idle=True)
    if words and is_label(words[0].upper()):
        words = ["fly", *words]
    elif words and words[0].lower() not in VERBS:
        is_first = card is None and speed is None
        what, choices = ("a card, a hex or a step", cards) if is_first else ("a hex or a step", ())
        raise BadInput(unknown(words[0], what, (*choices, *_TURN_VERBS, FORFEIT)))
    phrases = phrases_in(words, names)
    for phrase in phrases:
        if phrase.verb not in _TURN_VERBS:
            raise BadInput(f"{phrase.verb!r} is not a step of a turn; choose from {', '.join(_TURN_VERBS)}")
        if phrase.player is not None:
            raise BadInput(plain(f"{phrase.text}: a plan is one player's, whose name may only stand first"))
    return Line(turn, card, speed, tuple(phrases))


class Stuck(IllegalTurn):
    """``depth`` tells how far a reading got: of several that fail, the one that got furthest was meant."""

    depth = -1
    is_unclear = False
    is_incomplete = False  # all that was said is legal
    played: tuple[Turn, ...] = ()


def _spent(problem: RoundProblem, turns: Sequence[Turn]) -> set[str]:
    """The cards that are laid or played, Eli's extra ones included."""
    extra = (step.card for turn in turns for step in turn.steps if step.card)
    return {*problem.player.cards, *problem.player.extra_cards, *(turn.card for turn in turns), *extra}


def free_cards(problem: RoundProblem, turns: Sequence[Turn]) -> list[Card]:
    """The cards in the hand, the least valuable first."""
    gone = _spent(problem, turns)
    cards = [card for card in problem.board.hand(problem.player.team) if card.id not in gone]
    return sorted(cards, key=lambda card: (card.id == SPECIAL, card.diamonds, card.speed, card.order))


def state_after(
    problem: RoundProblem, turns: Sequence[Turn], card: str | None = None, keep: str = ""
) -> State:
    """The state after these turns with ``card`` next. Any cards but ``keep`` stand in for the later ones."""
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


def readings(
    problem: RoundProblem, turns: Sequence[Turn], line: Line, later: Sequence[Line] = ()
) -> Iterator[Turn | Stuck]:
    """For each card that the line may mean, its turn or why that is illegal; the cheapest card first."""
    index = len(turns)
    named = {name for other in (line, *later) for name in _cards_named(other)}
    free = [card for card in free_cards(problem, turns) if card.id not in named]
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
        yield Stuck(index + 1, f"{cause} for this turn", before=turns)
    refly = next((phrase for phrase in line.phrases if phrase.do == "refly"), None)
    for card in cards:
        extras = [refly.fields["card"]] if refly and "card" in refly.fields else [""]
        if refly and extras == [""] and problem.player.character == "eli":
            extras = _distinct([other for other in free if other.id != card]) or extras
        found = [_reading(problem, turns, line, card, extra) for extra in extras]
        if line.card is None and index >= len(problem.player.cards):
            found = [_without_card(problem, turns, line, reading) for reading in found]
        yield from found


def _cards_named(line: Line) -> list[str]:
    return [card for card in (line.card, *(phrase.fields.get("card") for phrase in line.phrases)) if card]


def _distinct(cards: Sequence[Card]) -> list[str]:
    kinds: dict[tuple[bool, int, int], str] = {}
    for card in cards:
        kinds.setdefault(likeness(card), card.id)
    return list(kinds.values())


def _reading(problem: RoundProblem, turns: Sequence[Turn], line: Line, card: str, extra: str) -> Turn | Stuck:
    index = len(turns)
    try:
        state = state_after(problem, turns, card, extra)
    except IllegalTurn as error:
        return Stuck(index + 1, error.cause, before=turns)
    if problem.turn_of(state) != index:
        return _idle(problem, turns, line, card)
    start, steps = state.copy(), list[Step]()
    try:
        for phrase in line.phrases:
            if problem.turn_of(state) != index:
                raise IllegalMove(f"cannot {phrase.text}: {problem.why_over(index, len(steps))}")
            step = match_step(state, _with_card(phrase, extra), alone=True)
            refuse_wager(step)
            state.apply(step)
            steps.append(step)
        return Turn(card, tuple(step for step, _ in problem.play_turn(start, index, Turn(card, (*steps,)))))
    except IllegalMove as error:
        cause = str(error)
        if line.is_idle:
            cause = "a turn is forfeited only if its card takes the diamonds over the airship's limit"
        stuck = Stuck(index + 1, cause, state if problem.turn_of(state) == index else None)
        stuck.is_unclear = isinstance(error, Ambiguous)
        stuck.is_incomplete = len(steps) == len(line.phrases) and not line.is_idle
        stuck.depth, stuck.played = 2 * len(steps) + stuck.is_unclear, tuple(turns)
        return stuck


def _with_card(phrase: Phrase, card: str) -> Phrase:
    is_open = card and phrase.do == "refly"
    return replace(phrase, fields={**phrase.fields, "card": card}) if is_open else phrase


def _idle(problem: RoundProblem, turns: Sequence[Turn], line: Line, card: str) -> Turn | Stuck:
    """A turn that is over or forfeited. No card is picked to be forfeited unless the line says so."""
    index = len(turns)
    if not line.phrases and (line.is_idle or line.card or index < len(problem.player.cards)):
        return Turn(card)
    said = line.phrases[0] if line.phrases else Phrase("fly", "fly", "fly")
    cause = f"cannot {said.text} with card {card}: {problem.why_over(index, 0)}"
    stuck = Stuck(index + 1, plain(cause), before=turns)
    # A card that would fly there, but for its diamonds, tells more than one that would not.
    player = state_after(problem, turns).players[problem.seat]
    ends = problem.board.flights(player.character, card, player.ship or "")
    stuck.depth = 1 if said.fields.get("to") in ends else -1
    return stuck


def _without_card(
    problem: RoundProblem, turns: Sequence[Turn], line: Line, reading: Turn | Stuck
) -> Turn | Stuck:
    """Where no card was named, a flight that fails is not the fault of one card."""
    if isinstance(reading, Turn) or reading.depth > 0 or not line.phrases:
        return reading
    to, cause = line.phrases[0].fields.get("to"), reading.cause
    is_land = to in problem.board.hex_number and all(city.at != to for city in problem.board.map.cities)
    if line.phrases[0].do == "fly" and is_land:
        which = "" if line.speed is None else f" of speed {line.speed}"
        rule = "a flight goes exactly as far as its card's speed, within the bends allowed"
        cause = f"cannot fly to {to}: {rule}, and no card{which} that is left ends there"
    stuck = Stuck(reading.turn, cause, before=turns)
    stuck.depth = reading.depth
    return stuck
