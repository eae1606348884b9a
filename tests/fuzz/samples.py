"""Valid inputs to start from."""

from functools import cache
from itertools import pairwise

import kingsolve
from kingsolve.formats.read import DATA, read_file
from kingsolve.game.names import CHARACTERS
from kingsolve.puzzles.collection import BUNDLED
from tests.formats.samples import CASES, SET_UP
from tests.game.games import walk

BOARD = (DATA / "boards" / "lakes-1.toml").read_text(encoding="utf-8")
NOTATION = "A4 load all build D4 / D4 unload all tex ship all Albany / B2 funds / C2 funds"
PUZZLES = sorted(BUNDLED.glob("*.json"))
POCKET = sorted((CASES / "pocket").glob("*-1.json"))  # the basic game, and each character
GAMES = len(POCKET) + 3


@cache
def game(number):
    """The states of a random game. The last three begin at the set-up."""
    if number < len(POCKET):
        start = kingsolve.load(POCKET[number])
    else:
        cast = [{}, {"standard": True}, {"characters": [CHARACTERS[0], "flora"]}][number - len(POCKET)]
        start = kingsolve.new_game(2, map=SET_UP["map"] if not cast else "lakes-1", setup=False, **cast)
    return list(walk(start, number))


def steps_from(number, first, count):
    return [_step(number, index) for index in range(first, min(first + count, len(game(number)) - 1))]


@cache
def _step(number, index):
    [(before, after)] = pairwise(game(number)[index : index + 2])
    for step in before.legal_moves():
        trial = before.copy()
        trial.apply(step)
        if trial == after:
            return step
    raise LookupError("no step leads to the next state")


def moment(fdp, steps=0):
    """A state of any phase, and the steps that follow it."""
    number = fdp.below(GAMES)
    index = fdp.below(len(game(number)))
    return game(number)[index], steps_from(number, index, steps)


@cache
def _puzzle(path):
    data = read_file(path)
    return data, kingsolve.load(data), {"player": data.get("to_plan", 0), "turns": data["puzzle"]["solution"]}


def puzzle(fdp):
    """A puzzle's keys, its state, and its solution's keys."""
    return _puzzle(fdp.pick(PUZZLES))
