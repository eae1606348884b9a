"""Target: plans in notation, and steps in words."""

import json
from functools import cache
from unicodedata import category

import kingsolve
from kingsolve.game.names import GOODS
from kingsolve.game.state import board_of
from kingsolve.notation.inputs import GivenPlan, read_arguments
from kingsolve.notation.step_match import match_step
from kingsolve.notation.syntax import VERBS, parse_steps, write_step
from kingsolve.session.follow import follow, plan_to_follow

from . import samples
from .dice import RAW, Dice, rolls
from .edits import NAMES, NUMBERS, edited, nudged, spliced
from .oracles import REFUSED, attempt, check_state, check_verdict, require

_WORDS = ["all", "via", "to", "from", "at", "over", "into", "jettison", "disguise", "withhold", "demand"]
_WORDS += [
    "wager",
    "hold",
    "depot",
    "airship",
    "train",
    "forfeit",
    "done",
    "/",
    "\n",
    "#",
    ";",
    ",",
    "1.",
    "4)",
]

_written = {}  # writing a plan takes longer than most readings


def _renamed(state, keys, dice):
    """The state and the keys with an odd name for a city, a card or a player, if that is allowed."""
    names = dice.pick(
        [board_of(state).cities, board_of(state).cards, [player.name for player in state.players]]
    )
    old, new = dice.pick(names), dice.pick([*NAMES[:-1], *_WORDS, *VERBS, *GOODS, *names])
    new += dice.pick(["", "", "", "", dice.text()[:2], " food", ", load"])
    text = json.dumps([state.to_dict(), keys]).replace(json.dumps(old), json.dumps(new))
    position, changed = json.loads(text)
    renamed = attempt(kingsolve.load, position)
    return (state, keys) if renamed is REFUSED else (renamed, changed)


def _reworded(text, state, dice):
    words = text.replace("\n", " \n ").split(" ")
    own = [
        state.map.hexes,
        board_of(state).cities,
        board_of(state).cards,
        [f"{p.name}:" for p in state.players],
    ]
    for _ in range(dice.pick([0, 1, 1, 1, 2, 3, 8])):
        at, kind = dice.below(len(words)), dice.below(8)
        new = str(dice.pick(dice.pick([_WORDS, VERBS, GOODS, NUMBERS, NAMES, words, *own])))
        if kind < 3:
            words[at] = ""
        elif kind < 5:
            words[at] = nudged(words[at], dice)
        else:
            words[at : at + (kind < 7)] = [new]
    text = " ".join(words)
    if dice.one_in(16):
        return spliced(text.encode(errors="replace"), dice).decode(errors="surrogateescape")
    return text


def _notation_of(state, plan, dice):
    if (key := (state.key, str(plan), board_of(state).cities, repr(state))) not in _written:
        verdict = attempt(kingsolve.check_plan, state, plan)
        _written[key] = (verdict is not REFUSED and verdict.notation) or samples.NOTATION
    lines = _written[key].split("\n")
    return "\n".join(line.split(" ", dice.pick([0, 0, 1, 2]))[-1] for line in lines)  # no number, or no card


@cache
def _rest_of_round(number, index):
    state = samples.game(number)[index]
    plan = attempt(kingsolve.solve_round, state, engine="search", work=100)
    return {} if plan is REFUSED else plan.to_dict()


def _plan(dice):
    if dice.one_in(3):
        number = dice.below(samples.GAMES)
        index = dice.below(len(samples.game(number)))
        state, plan = samples.game(number)[index], _rest_of_round(number, index)
    else:
        _, state, plan = samples.puzzle(dice)
    if dice.is_raw:
        return state, dice.rest().decode(errors="surrogateescape")
    if dice.one_in(3):
        state, plan = _renamed(state, plan, dice)
    return state, _reworded(_notation_of(state, plan, dice), state, dice)


def _check(dice):
    state, text = _plan(dice)
    verdict = attempt(kingsolve.check_plan, state, GivenPlan(text))
    return verdict is not REFUSED and check_verdict(state, verdict)


def _follow_plan(dice):
    state, text = _plan(dice)
    seat = state.to_plan
    return _followed(attempt(lambda: follow(state, seat, [], plan_to_follow(state, GivenPlan(text), seat))))


def _apply(dice):
    state, steps = samples.moment(dice, dice.pick([1, 2, 4, 12]))
    if dice.is_raw:
        arguments = dice.rest().decode(errors="surrogateescape").split("\0")
    else:
        keys = [step.to_dict() for step in steps]
        if dice.one_in(3):
            state, keys = _renamed(state, keys, dice)
        if dice.one_in(8):
            arguments = [json.dumps(step) for step in edited(keys, dice)]
        else:
            arguments = [_reworded(_said(state, keys), state, dice)]
    return _followed(attempt(lambda: follow(state, state.to_plan, read_arguments(state, arguments))))


def _said(state, steps):
    """The words of as many steps as are legal. In quotes, each must read back as that step."""
    state, words = state.copy(), []
    for keys in steps:
        step = attempt(kingsolve.Step.from_dict, keys)
        if step not in state.legal_moves():
            break
        [phrase] = parse_steps(state, write_step(state, step, quote=True))
        require(match_step(state, phrase) == step, "a step's words read back as another step")
        words.append(write_step(state, step))
        state.apply(step)
    return " ".join(words)


def _followed(found):
    if found is REFUSED:
        return False
    state, lines = found
    # They are not yet escaped for printing, and a name may have a no-break space or the like.
    require(all(category(char) != "Cc" for char in "".join(lines)), "the story has a control character")
    check_state(state, Dice(b""))
    return True


def seeds():
    raw = []
    for number in range(0, len(samples.PUZZLES), 30):
        chosen = number.to_bytes(2, "little")
        _, state, plan = samples.puzzle(Dice(chosen))
        raw.append(RAW + bytes(2) + chosen + _notation_of(state, plan, Dice(b"")).encode())
    for index in range(0, 60, 6):
        chosen = bytes([1, 0, index, 0])
        state, steps = samples.moment(Dice(chosen[1:]), 2)
        raw.append(RAW + b"\1" + chosen + _said(state, [step.to_dict() for step in steps]).encode())
    return [*raw, *rolls(200)]


def run(dice):
    return dice.pick([_check, _apply, _check, _apply, _follow_plan])(dice)
