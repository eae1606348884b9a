"""The lines of the notation as they were typed: ``[N.] [CARD] STEP...``, one for each turn."""

import re
from dataclasses import dataclass

from kingsolve.formats.faults import fault
from kingsolve.formats.step_names import Names, meaning, name_pattern, named, names_of, own_names, split_words
from kingsolve.formats.step_words import VERBS, Phrase, phrases_in
from kingsolve.game import limits
from kingsolve.game.errors import BadInput
from kingsolve.game.hexes import is_label
from kingsolve.game.names import TURNS
from kingsolve.game.state import State
from kingsolve.game.step_keys import PLAN_STEPS
from kingsolve.game.text import plain, show, unknown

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
