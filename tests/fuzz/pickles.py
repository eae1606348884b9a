"""Target: the data in pickles. Their opcodes and the names that they call are always kingsolve's own."""

import copyreg
import io
import pickle
import pickletools
from functools import cache

import kingsolve
from kingsolve import puzzles
from kingsolve.adapters import course
from kingsolve.adapters.batch import Batch
from kingsolve.best_round.what_if import read_what_if
from kingsolve.formats.editions import read_edition
from kingsolve.formats.maps.map import read_map
from kingsolve.formats.plans import read_plan
from kingsolve.game.round_problem import RoundProblem
from tests.formats.samples import EXAMPLE

from . import samples
from .edits import edited, nudged
from .oracles import REFUSED, attempt, check_legal, check_message, check_state, check_verdict, may_refuse
from .provider import RAW, random_inputs

_PROTOCOL = 3  # it has no frames, and names a global in the opcode itself, where no edit of a text reaches
_LITERALS = ("BININT", "BININT1", "BININT2", "BINUNICODE")


def _use_part(key, read):
    def use(part, fdp):
        check_state(kingsolve.new_game(2, 1, **{"map": "lakes-1", key: read(part)}), fdp)

    return use


def _use_puzzle(puzzle, fdp):
    for text in (str(puzzle), puzzle.explanation, *puzzle.hints):
        check_message(text)
    check_legal(puzzle.state, puzzle.solution)


def _use_batch(batch, fdp):
    for _ in range(3):
        batch.step(batch.observe().masks.argmax(axis=1))


@cache
def _objects():
    """Each with what a caller does next. A plain record is checked only then, like one made in code."""
    state = kingsolve.load(EXAMPLE)
    plan, puzzle = kingsolve.check_plan(state, samples.NOTATION).plan, puzzles.load_puzzle(samples.PUZZLES[0])
    tried = puzzles.Attempt(puzzle)
    tried.say(puzzle.notation.split("\n")[0])
    batch, played = Batch(2, seed=1, map="lakes-1"), course.begin(state)
    _use_batch(batch, None)
    for _ in range(12):
        played = played.play(played.game.choices()[0])
    wishes = kingsolve.WhatIf(fix_cards={1: "2b"}, require_deliveries=[("Albany", "textiles")], keep_cash=2)

    def search(searcher, fdp):
        searcher.search(state, work=300)

    def check(plan, fdp):
        check_verdict(state, kingsolve.check_plan(state, plan))

    return [
        (samples.game(4)[20].position, lambda position, fdp: check_state(kingsolve.load(position), fdp)),
        (state.map, _use_part("map", read_map)),
        (state.edition, _use_part("edition", read_edition)),
        (plan, check),
        (
            kingsolve.solve_round(state, engine="search", work=300),
            lambda plan, fdp: check(read_plan(plan), fdp),
        ),
        (plan.turns[0].steps[0], lambda step, fdp: samples.game(0)[8].copy().apply(step)),
        (plan.turns[1].steps[2], lambda step, fdp: samples.game(0)[9].copy().apply(step)),
        (wishes, lambda wishes, fdp: read_what_if(wishes, RoundProblem(state, state.to_plan))),
        (kingsolve.Mcts(memory=1), search),
        (kingsolve.Expectimax(beam=2), search),
        (puzzle, _use_puzzle),
        (tried, lambda tried, fdp: (_use_puzzle(tried.puzzle, fdp), tried.notation)),
        (played, lambda played, fdp: played.play(played.game.choices()[0])),
        (batch, _use_batch),
    ]


@cache
def _names():
    pickled = pickle.dumps([kept for kept, _ in _objects()], _PROTOCOL)
    return {tuple(name.split()) for code, name, _ in pickletools.genops(pickled) if code.name == "GLOBAL"}


class Restricted(pickle.Unpickler):
    def find_class(self, module, name):
        if (module, name) not in _names():
            raise pickle.UnpicklingError(f"{module}.{name} is not in kingsolve's own pickles")
        return super().find_class(module, name)


class _Tamperer(pickle.Pickler):
    """It edits what one of kingsolve's objects hands to pickle, and counts them all."""

    def __init__(self, file, chosen=None, fdp=None):
        super().__init__(file, _PROTOCOL)
        self.chosen, self.fdp, self.count = chosen, fdp, 0

    def reducer_override(self, kept):
        if isinstance(kept, type) or not type(kept).__module__.startswith("kingsolve."):
            return NotImplemented
        self.count += 1
        if self.count - 1 != self.chosen:
            return NotImplemented
        if isinstance(kept, kingsolve.State):
            make, [keys] = copyreg.dispatch_table[kingsolve.State](kept)
            return make, (edited(keys, self.fdp),)
        parts = list(kept.__reduce_ex__(_PROTOCOL))
        index = 2 if len(parts) > 2 and parts[2] is not None else 1
        parts[index] = _altered(parts[index], self.fdp, is_whole=True)
        return tuple(parts)


def _altered(data, fdp, is_whole=False):
    """One value changed, or one sequence's length. The object keeps its fields, and they their types."""
    if isinstance(data, dict) and data:
        key = fdp.pick(list(data))
        return data | {key: _altered(data[key], fdp)}
    if type(data) in (list, tuple) and data:
        items, at = list(data), fdp.below(len(data))
        if is_whole or not fdp.one_in(4):
            items[at] = _altered(items[at], fdp)
        else:
            items[at : at + 1] = [items[at]] * fdp.pick([0, 2, 50])
        return type(data)(items)
    return nudged(data, fdp) if isinstance(data, int | float | str) else data


def _tampered(kept, fdp):
    counter = _Tamperer(io.BytesIO())
    counter.dump(kept)
    chosen = fdp.below(counter.count) if fdp.one_in(2) else 0
    _Tamperer(file := io.BytesIO(), chosen, fdp).dump(kept)
    return file.getvalue()


def _overwritten(state, fdp):
    """A state's pickle, with the fuzzer's own bytes as some of its numbers and texts."""
    pickled = pickle.dumps(state, _PROTOCOL)
    codes = list(pickletools.genops(pickled))
    places = [index for index, (code, _, _) in enumerate(codes) if code.name in _LITERALS]
    for index in sorted({fdp.pick(places) for _ in range(1 + fdp.below(2))}, reverse=True):
        code, _, start = codes[index]
        if code.name == "BINUNICODE":
            text = fdp.text().encode(errors="surrogatepass")
            new = pickle.BINUNICODE + len(text).to_bytes(4, "little") + text
        else:
            new = pickle.BININT + fdp.take(fdp.pick([1, 1, 2, 4])).ljust(4, b"\0")
        pickled = pickled[:start] + new + pickled[codes[index + 1][2] :]
    return pickled


def seeds():
    return [*(RAW + roll for roll in random_inputs(20, 1)), *random_inputs(200)]


def run(fdp):
    if fdp.is_raw:
        pickled, use = _overwritten(samples.moment(fdp)[0], fdp), check_state
    else:
        kept, use = (samples.moment(fdp)[0], check_state) if fdp.one_in(3) else fdp.pick(_objects())
        pickled = _tampered(kept, fdp)
    if (loaded := attempt(Restricted(io.BytesIO(pickled)).load)) is REFUSED:
        return False
    if use is check_state:
        use(loaded, fdp)
        return True
    with may_refuse():
        use(loaded, fdp)
        return True
    return False
