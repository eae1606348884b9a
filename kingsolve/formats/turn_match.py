"""The legal turns that a line can mean, while the cards of later turns are still open."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from kingsolve.formats.step_match import Ambiguous, match_step
from kingsolve.formats.step_words import Phrase
from kingsolve.formats.turn_lines import Line
from kingsolve.game.edition import Card
from kingsolve.game.errors import IllegalMove
from kingsolve.game.names import SPECIAL, TURNS
from kingsolve.game.plan import Turn
from kingsolve.game.round import IllegalTurn, Round
from kingsolve.game.state import State
from kingsolve.game.step import Step


class Stuck(IllegalTurn):
    """``depth`` tells how far a reading got: of several that fail, the one that got furthest was meant."""

    depth: tuple[int, int] = (0, 0)
    is_unclear = False


def spent(problem: Round, turns: Sequence[Turn]) -> set[str]:
    """The cards that are laid or played, Eli's extra ones included."""
    extra = (step.card for turn in turns for step in turn.steps if step.card)
    return {*problem.player.cards, *problem.player.extra_cards, *(turn.card for turn in turns), *extra}


def free_cards(problem: Round, turns: Sequence[Turn]) -> list[Card]:
    """The cards in the hand, the least valuable first."""
    gone = spent(problem, turns)
    cards = [card for card in problem.board.hand(problem.player.team) if card.id not in gone]
    return sorted(cards, key=lambda card: (card.id == SPECIAL, card.diamonds, card.speed, card.order))


def state_after(problem: Round, turns: Sequence[Turn], card: str | None = None, keep: str = "") -> State:
    """The state after these turns with ``card`` next. Any cards but ``keep`` stand in for the later ones."""
    cards = [turn.card for turn in turns] + ([] if card is None else [card])
    cards += problem.player.cards[len(cards) :]
    cards += sorted((c.id for c in free_cards(problem, turns) if c.id not in cards), key=lambda c: c == keep)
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
        yield _stuck(index, -1, f"{cause} for this turn", None)
    refly = next((phrase for phrase in line.phrases if phrase.do == "refly"), None)
    for card in cards:
        extras = [refly.fields["card"]] if refly and "card" in refly.fields else [""]
        if refly and extras == [""] and problem.player.character == "eli":
            extras = _distinct([other for other in free if other.id != card]) or extras
        found = [_reading(problem, turns, line, card, extra) for extra in extras]
        if len(cards) > 1:
            found = [_without_card(problem, line, reading) for reading in found]
        yield from found


def _cards_named(line: Line) -> list[str]:
    return [card for card in (line.card, *(phrase.fields.get("card") for phrase in line.phrases)) if card]


def _distinct(cards: Sequence[Card]) -> list[str]:
    """With no rivals moving, the order on a card is of no account."""
    kinds: dict[tuple[bool, int, int], str] = {}
    for card in cards:
        kinds.setdefault((card.id == SPECIAL, card.speed, card.diamonds), card.id)
    return list(kinds.values())


def _stuck(index: int, number: int, cause: str, state: State | None) -> Stuck:
    stuck = Stuck(index + 1, cause, state)
    stuck.depth = (index, number)
    return stuck


def _reading(problem: Round, turns: Sequence[Turn], line: Line, card: str, extra: str) -> Turn | Stuck:
    index = len(turns)
    try:
        state = state_after(problem, turns, card, extra)
    except IllegalTurn as error:
        return _stuck(index, -1, error.cause, error.state)
    start, steps = state.copy(), list[Step]()
    try:
        for phrase in line.phrases:
            if problem.turn_of(state) != index:
                raise IllegalMove(f"cannot {phrase.text}: {problem.why_over(index, len(steps))}")
            step = match_step(state, _with_card(phrase, extra), alone=True)
            if step.wager:
                raise IllegalMove(f"cannot {step}: in a best round Sebastian does not wager")
            state.apply(step)
            steps.append(step)
        return Turn(card, tuple(step for step, _ in problem.play_turn(start, index, Turn(card, (*steps,)))))
    except IllegalMove as error:
        is_open, is_unclear = problem.turn_of(state) == index, isinstance(error, Ambiguous)
        # A card that can fly there but is forfeited says more than one that cannot fly there.
        reaches = not is_open and not steps and _reaches(problem, state_after(problem, turns), line, card)
        stuck = _stuck(
            index, 2 * len(steps) + (is_unclear or reaches), str(error), state if is_open else None
        )
        stuck.is_unclear = is_unclear
        return stuck


def _with_card(phrase: Phrase, card: str) -> Phrase:
    return (
        replace(phrase, fields={**phrase.fields, "card": card}) if card and phrase.do == "refly" else phrase
    )


def _reaches(problem: Round, state: State, line: Line, card: str) -> bool:
    player = state.players[problem.seat]
    ends = problem.board.flights(player.character, card, player.ship or "")
    return bool(line.phrases) and line.phrases[0].fields.get("to") in ends


def _without_card(problem: Round, line: Line, reading: Turn | Stuck) -> Turn | Stuck:
    """Where no card was named, a flight that fails is not the fault of one card."""
    if isinstance(reading, Turn) or reading.depth[1] or not line.phrases:
        return reading
    to = line.phrases[0].fields.get("to")
    cities = {city.at for city in problem.board.map.cities}
    if line.phrases[0].do != "fly" or to in cities or to not in problem.board.hex_number:
        return reading
    which = "" if line.speed is None else f" of speed {line.speed}"
    rule = "a flight goes exactly as far as its card's speed, within the bends allowed"
    cause = f"cannot fly to {to}: {rule}, and no card{which} that is left ends there"
    return _stuck(reading.turn - 1, 0, cause, reading.state)
