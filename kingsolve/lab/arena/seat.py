"""A bot at the table: its clock, and the forfeit when it crashes, overruns or moves illegally."""

import ctypes
import random
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from pathlib import Path
from typing import TypeVar

from kingsolve.bots.builtin import RandomBot
from kingsolve.bots.entrant import TURN_PHASES, Entrant
from kingsolve.bots.protocol import Bot, Limits, playable
from kingsolve.formats.records import Forfeit
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.lab.arena.played import Showing, Usage

Answer = TypeVar("Answer")

START_UP = 60.0  # seconds for making a bot, which may import or load much
_LONGEST_REASON = 500


class _Overrun(Exception):
    pass


class Seat:
    def __init__(self, entrant: Entrant, seed: str, grace: float) -> None:
        self._entrant, self._grace = entrant, grace
        self._seeds = random.Random(seed)
        self._spent: dict[tuple[object, ...], float] = {}  # for each planning, and each turn
        self._forfeit: Forfeit | None = None
        self._bot: Bot = RandomBot()
        try:
            self._bot = self._call(entrant.make, START_UP + grace)
        except _Overrun:
            self._resign("overrun", f"it was not ready after {START_UP + grace:g} s")
        except (Exception, SystemExit) as error:
            self._resign("crash", self._crash(error))

    def move(self, state: State, seat: int) -> Step:
        """Play one step. After a forfeit the seat moves at random, so that the others can finish."""
        seed = self._seeds.getrandbits(63)
        answer = None if self._forfeit else self._ask(state, seat, seed)
        if not self._forfeit:
            try:
                state.apply(step := playable(answer))
            except (IllegalMove, BadInput) as error:
                self._resign("illegal", f"round {state.round}: {error}")
            else:
                return step
        step = RandomBot().choose(state, Limits(seed=seed))
        state.apply(step)
        return step

    def showing(self, bot: int, score: int) -> Showing:
        planning = [seconds for (is_turn, *_), seconds in self._spent.items() if not is_turn]
        turns = [seconds for (is_turn, *_), seconds in self._spent.items() if is_turn]
        return Showing(
            bot=bot, score=score, forfeit=self._forfeit, planning=Usage.of(planning), turns=Usage.of(turns)
        )

    def _ask(self, state: State, seat: int, seed: int) -> object:
        position = state.position
        is_turn = position.phase in TURN_PHASES
        # Harvey's two openings have a clock each, and so has Flora's pick in a rival's turn.
        opened = len(position.players[seat].depots) if position.phase == "opening" else 0
        clock = (is_turn, position.round, position.phase, position.turn, position.to_move, opened)
        limit = self._entrant.seconds(position.phase)
        spent = self._spent.get(clock, 0.0)
        limits = Limits(None if limit is None else max(0.0, limit - spent), self._entrant.work, seed)
        patience = None if limit is None else limit + self._grace - spent
        view, started = state.view(seat), time.perf_counter()
        try:
            answer = self._call(partial(self._choose, view, limits), patience)
            if patience is not None and time.perf_counter() - started > patience:
                raise _Overrun
        except _Overrun:
            what = "a turn" if is_turn else "planning"
            cause = f"{what} took more than its {limit:g} s and {self._grace:g} s of grace"
            self._resign("overrun", f"round {position.round}: {cause}")
        except (Exception, SystemExit) as error:
            self._resign("crash", f"round {position.round}: {self._crash(error)}")
        else:
            return answer
        finally:
            self._spent[clock] = spent + time.perf_counter() - started
        return None

    def _choose(self, view: State, limits: Limits) -> Step:
        return self._bot.choose(view, limits)

    def _call(self, function: Callable[[], Answer], patience: float | None) -> Answer:
        return _watched(function, patience) if self._entrant.is_own and patience is not None else function()

    def _crash(self, error: BaseException) -> str:
        if isinstance(error, MemoryError) and not self._entrant.is_own:
            raise error  # the machine's failing, which a journal would keep as the bot's
        frame = traceback.extract_tb(error.__traceback__)[-1]
        what = traceback.format_exception_only(error)[-1].strip()
        return f"{what} ({Path(frame.filename).name}, line {frame.lineno})"

    def _resign(self, cause: str, reason: str) -> None:
        self._forfeit = Forfeit.model_validate({"cause": cause, "reason": reason[:_LONGEST_REASON]})


def _watched(function: Callable[[], Answer], patience: float) -> Answer:
    """Call a function in a thread of its own, which can be left behind if it hangs."""
    future: Future[Answer] = Future()

    def run() -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            if not future.done():
                future.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    try:
        if not wait([future], patience).done:
            raise _Overrun
    finally:
        if not future.done():
            # An endless loop would otherwise take turns with every later game for the interpreter.
            ident = ctypes.c_ulong(thread.ident or 0)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(SystemExit))
    return future.result()
