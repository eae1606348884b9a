"""The legal turns that a line can mean, while the cards of later turns are still open."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from kingsolve.formats.step_match import Ambiguous, match_step
from kingsolve.formats.step_words import Phrase
from kingsolve.formats.turn_lines import Line
from kingsolve.game.edition import Card, likeness
from kingsolve.game.errors import IllegalMove
from kingsolve.game.names import SPECIAL, TURNS
from kingsolve.game.plan import Turn
from kingsolve.game.round import IllegalTurn, Round, refuse_wager
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.game.text import plain


class Stuck(IllegalTurn):
    """``depth`` tells how far a reading got: of several that fail, the one that got furthest was meant."""

    depth = -1
    is_unclear = False
    is_incomplete = False  # all that was said is legal
    played: tuple[Turn, ...] = ()


def _spent(problem: Round, turns: Sequence[Turn]) -> set[str]:
    """The cards that are laid or played, Eli's extra ones included."""
    extra = (step.card for turn in turns for step in turn.steps if step.card)
    return {*problem.player.cards, *problem.player.extra_cards, *(turn.card for turn in turns), *extra}


def free_cards(problem: Round, turns: Sequence[Turn]) -> list[Card]:
    """The cards in the hand, the least valuable first."""
    gone = _spent(problem, turns)
    cards = [card for card in problem.board.hand(problem.player.team) if card.id not in gone]
    return sorted(cards, key=lambda card: (card.id == SPECIAL, card.diamonds, card.speed, card.order))


def state_after(problem: Round, turns: Sequence[Turn], card: str | None = None, keep: str = "") -> State:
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
    problem: Round, turns: Sequence[Turn], line: Line, later: Sequence[Line] = ()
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


def _reading(problem: Round, turns: Sequence[Turn], line: Line, card: str, extra: str) -> Turn | Stuck:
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


def _idle(problem: Round, turns: Sequence[Turn], line: Line, card: str) -> Turn | Stuck:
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


def _without_card(problem: Round, turns: Sequence[Turn], line: Line, reading: Turn | Stuck) -> Turn | Stuck:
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
