"""Target: plans in notation, and steps in words."""

import json
from functools import cache
from unicodedata import category

import kingsolve
from kingsolve.cli.commands.apply import followed
from kingsolve.formats.games import GameRecord
from kingsolve.game.names import GOODS
from kingsolve.game.state import board_of
from kingsolve.notation.inputs import GivenPlan, read_arguments
from kingsolve.notation.step_match import match_step
from kingsolve.notation.syntax import VERBS, parse_steps, write_step
from kingsolve.session.follow import plan_to_follow

from . import samples
from .edits import NAMES, NUMBERS, edited, nudged, spliced
from .oracles import REFUSED, attempt, check_state, check_verdict, require
from .provider import RAW, DataProvider, random_inputs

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


def _renamed(state, keys, fdp):
    """The state and the keys with an odd name for a city, a card or a player, if that is allowed."""
    names = fdp.pick(
        [board_of(state).cities, board_of(state).cards, [player.name for player in state.players]]
    )
    old, new = fdp.pick(names), fdp.pick([*NAMES[:-1], *_WORDS, *VERBS, *GOODS, *names])
    new += fdp.pick(["", "", "", "", fdp.text()[:2], " food", ", load"])
    text = json.dumps([state.to_dict(), keys]).replace(json.dumps(old), json.dumps(new))
    position, changed = json.loads(text)
    renamed = attempt(kingsolve.load, position)
    return (state, keys) if renamed is REFUSED else (renamed, changed)


def _reworded(text, state, fdp):
    words = text.replace("\n", " \n ").split(" ")
    own = [
        state.map.hexes,
        board_of(state).cities,
        board_of(state).cards,
        [f"{p.name}:" for p in state.players],
    ]
    for _ in range(fdp.pick([0, 1, 1, 1, 2, 3, 8])):
        at, kind = fdp.below(len(words)), fdp.below(8)
        new = str(fdp.pick(fdp.pick([_WORDS, VERBS, GOODS, NUMBERS, NAMES, words, *own])))
        if kind < 3:
            words[at] = ""
        elif kind < 5:
            words[at] = nudged(words[at], fdp)
        else:
            words[at : at + (kind < 7)] = [new]
    text = " ".join(words)
    if fdp.one_in(16):
        return spliced(text.encode(errors="replace"), fdp).decode(errors="surrogateescape")
    return text


def _notation_of(state, plan, fdp):
    if (key := (state.key, str(plan), board_of(state).cities, repr(state))) not in _written:
        verdict = attempt(kingsolve.check_plan, state, plan)
        _written[key] = (verdict is not REFUSED and verdict.notation) or samples.NOTATION
    lines = _written[key].split("\n")
    return "\n".join(line.split(" ", fdp.pick([0, 0, 1, 2]))[-1] for line in lines)  # no number, or no card


@cache
def _rest_of_round(number, index):
    state = samples.game(number)[index]
    plan = attempt(kingsolve.solve_round, state, engine="search", work=100)
    return {} if plan is REFUSED else plan.to_dict()


def _plan(fdp):
    if fdp.one_in(3):
        number = fdp.below(samples.GAMES)
        index = fdp.below(len(samples.game(number)))
        state, plan = samples.game(number)[index], _rest_of_round(number, index)
    else:
        _, state, plan = samples.puzzle(fdp)
    if fdp.is_raw:
        return state, fdp.rest().decode(errors="surrogateescape")
    if fdp.one_in(3):
        state, plan = _renamed(state, plan, fdp)
    return state, _reworded(_notation_of(state, plan, fdp), state, fdp)


def _check(fdp):
    state, text = _plan(fdp)
    verdict = attempt(kingsolve.check_plan, state, GivenPlan(text))
    return verdict is not REFUSED and check_verdict(state, verdict)


def _follow_plan(fdp):
    state, text = _plan(fdp)
    seat = state.to_plan
    return _followed(
        attempt(lambda: followed(GameRecord(state), seat, [], plan_to_follow(state, GivenPlan(text), seat)))
    )


def _apply(fdp):
    state, steps = samples.moment(fdp, fdp.pick([1, 2, 4, 12]))
    if fdp.is_raw:
        arguments = fdp.rest().decode(errors="surrogateescape").split("\0")
    else:
        keys = [step.to_dict() for step in steps]
        if fdp.one_in(3):
            state, keys = _renamed(state, keys, fdp)
        if fdp.one_in(8):
            arguments = [json.dumps(step) for step in edited(keys, fdp)]
        else:
            arguments = [_reworded(_said(state, keys), state, fdp)]
    return _followed(
        attempt(lambda: followed(GameRecord(state), state.to_plan, read_arguments(state, arguments)))
    )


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
    check_state(state, DataProvider(b""))
    return True


def seeds():
    raw = []
    for number in range(0, len(samples.PUZZLES), 30):
        chosen = number.to_bytes(2, "little")
        _, state, plan = samples.puzzle(DataProvider(chosen))
        raw.append(RAW + bytes(2) + chosen + _notation_of(state, plan, DataProvider(b"")).encode())
    for index in range(0, 60, 6):
        chosen = bytes([1, 0, index, 0])
        state, steps = samples.moment(DataProvider(chosen[1:]), 2)
        raw.append(RAW + b"\1" + chosen + _said(state, [step.to_dict() for step in steps]).encode())
    return [*raw, *random_inputs(200)]


def run(fdp):
    return fdp.pick([_check, _apply, _check, _apply, _follow_plan])(fdp)
