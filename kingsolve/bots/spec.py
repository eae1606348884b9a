"""Reading a bot's specification, such as ``mcts:time=0.5,turn=0.02`` or ``py=module.Class``."""

import copy
import inspect
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import Any, cast

from kingsolve.bots.catalogue import KINDS, LIMITS, Reader
from kingsolve.bots.fingerprint import (
    build_digest,
    code_fingerprint,
    digest,
    full_fingerprint,
    ignoring_changes,
    package_digest,
)
from kingsolve.bots.protocol import Bot, Search, follower_of
from kingsolve.formats.errors import fault
from kingsolve.formats.values import read_value
from kingsolve.game.state import State
from kingsolve.game.text import show, unknown
from kingsolve.game.value import evaluator_for
from kingsolve.search.decision import BEAM_WITHOUT_LIMITS
from kingsolve.search.expectimax import Expectimax
from kingsolve.search.mcts import Mcts

DEFAULT_TIME = 1.0
TURN_PHASES = ("turn", "upkeep")  # the option "turn" limits these, and "time" the others
_CUSTOM = "py="


@dataclass(frozen=True)
class BotSpec:
    """A bot with its limits and options. Its pickle has the value's weights, so a worker reads no file."""

    name: str
    source: object  # a key of KINDS, "py=module.Class", or the user's class or object
    time: float | None = DEFAULT_TIME
    turn: float | None = DEFAULT_TIME
    work: int | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    has_limit: bool = False  # it was given a time or work

    @property
    def is_custom(self) -> bool:
        return not (isinstance(self.source, str) and self.source in KINDS)

    def with_depth(self, depth: int) -> "BotSpec":
        """Expectimax gets the beam that it has with a depth alone, or its time would follow the limit."""
        custom, source, options = self._custom(), self.source, {**self.options, "depth": depth}
        if custom is None:
            has_depth = "depth" in KINDS[str(self.source)].options
        else:
            has_depth = hasattr(custom, "search") and "depth" in inspect.signature(custom.search).parameters
        if not has_depth:
            raise fault(self.name, "depth", "this bot takes no depth; give it times or work")
        if isinstance(source, Expectimax):
            source = replace(source, beam=source.beam or BEAM_WITHOUT_LIMITS)
        elif source == "expectimax":
            options["beam"] = options.get("beam") or BEAM_WITHOUT_LIMITS
        return replace(self, source=source, options=options)

    def seconds(self, phase: str) -> float | None:
        return self.turn if phase in TURN_PHASES else self.time

    def check_table(self, state: State) -> None:
        """Raise now if its value does not suit this game, which would otherwise forfeit it."""
        value = self.source.value if isinstance(self.source, Mcts | Expectimax) else self.options.get("value")
        if value is not None:
            evaluator_for(state, read_value(value))

    def make(self) -> Bot:
        """A new bot, which has learned nothing from other games."""
        if (custom := self._custom()) is None:
            return KINDS[str(self.source)].make(**self.options)
        made = custom() if isinstance(custom, type) else copy.deepcopy(custom)
        return cast(Bot, made if hasattr(made, "choose") else follower_of(made, self.options.get("depth")))

    def fingerprint(self) -> str | None:
        """Digest of the code and data that decide its play, or None for a bot that never changes."""
        if (custom := self._custom()) is not None:
            return digest((build_digest(), full_fingerprint(custom)))
        if KINDS[str(self.source)].frozen:
            return None
        value = read_value(self.options.get("value"))
        return digest((build_digest(), value.to_dict() | {"name": None}))

    def ignoring_changes(self) -> AbstractContextManager[None]:
        """Keep the fingerprint constant, whatever data the bot changes inside the block."""
        custom = self._custom()
        return ignoring_changes(custom) if custom is not None else nullcontext()

    def code(self) -> tuple[str, str | None]:
        """Digests of the code that does not travel in its pickle: kingsolve's, and the user's."""
        if (custom := self._custom()) is None:
            return package_digest(), None
        return package_digest(), code_fingerprint(custom if isinstance(custom, type) else type(custom))

    def check_code(self, expected: tuple[str, str | None]) -> None:
        """Raise unless this process has the code that ``code()`` found earlier, or in another process."""
        package, custom = self.code()
        if package != expected[0]:
            raise fault(self.name, "", "kingsolve's code differs; install the same kingsolve everywhere")
        if custom != expected[1]:
            cause = (
                "its code, its constants or a module that it imports differs from the one that was entered"
            )
            raise fault(self.name, "", f"{cause}; use the same files everywhere, and restart the processes")

    def _custom(self) -> Any:
        if not isinstance(self.source, str):
            return self.source
        return _import_class(self.source) if self.is_custom else None


# A name with options, a class or an object. A pair gives the last two options, as in (Mcts(), "time=1").
GivenBot = str | type[Bot] | type[Search] | Bot | Search | tuple[Any, str] | BotSpec


def parse_bot(bot: GivenBot) -> BotSpec:
    """Read a bot, and check all that can be checked before a game."""
    if isinstance(bot, BotSpec):
        return bot
    source: object
    if isinstance(bot, str):
        name, (source, _, written) = str(bot), bot.partition(":")
        if str(source).startswith(_CUSTOM):
            _import_class(str(source))
        elif source not in KINDS:
            raise fault("bots", "", unknown(source, "a bot", [*KINDS, f"{_CUSTOM}module.Class"]))
    else:
        is_pair = isinstance(bot, tuple) and len(bot) == 2 and isinstance(bot[1], str)
        source, written = cast(tuple[object, str], bot) if is_pair else (bot, "")
        name = _name_of(source)
        name += f"{',' if ':' in name else ':'}{written}" if written else ""
    readers = KINDS[source].options if isinstance(source, str) and source in KINDS else {}
    options = _options(name, written, {**LIMITS, **readers})
    has_limit = not options.keys().isdisjoint(LIMITS)
    work = options.pop("work", None)
    time = options.pop("time", DEFAULT_TIME if work is None else None)
    turn = options.pop("turn", time)
    if "value" in options:  # read once, so that every game has the same weights on any machine
        options["value"] = read_value(options["value"])
    entrant = BotSpec(name, source, time, turn, work, options, has_limit)
    if not entrant.is_custom:
        entrant.make()  # so that a refused option is an error now, not a forfeit in every game
    return entrant


def _options(bot: str, written: str, readers: Mapping[str, Reader]) -> dict[str, Any]:
    options = {}
    for part in written.split(",") if written else ():
        key, sign, text = part.partition("=")
        if not sign or not text:
            raise fault(bot, "", f"{show(part)} is not of the form option=value")
        if key not in readers:
            raise fault(bot, "", unknown(key, "an option of this bot", readers))
        if key in options:
            raise fault(bot, key, "is given twice")
        try:
            options[key] = readers[key](text)
        except ValueError as error:
            raise fault(bot, key, f"must be {error}, not {show(text)}") from None
    return options


def _import_class(source: str) -> type:
    module, _, name = source.removeprefix(_CUSTOM).rpartition(".")
    if not module or not name:
        raise fault(source, "", f"your own bot is named as {_CUSTOM}module.Class")
    try:
        loaded = import_module(module)
    except (Exception, SystemExit) as error:  # importing runs the user's code
        raise fault(source, "", f"{module} cannot be imported: {type(error).__name__}: {error}") from None
    classes = {key: value for key, value in vars(loaded).items() if isinstance(value, type)}
    if name not in classes:
        raise fault(source, "", unknown(name, f"a class of {module}", classes))
    return _checked(classes[name], source)


def _name_of(bot: object) -> str:
    kind = bot if isinstance(bot, type) else type(bot)
    name = f"{_CUSTOM}{kind.__module__}.{kind.__qualname__}"
    if not isinstance(bot, type) and not (hasattr(bot, "choose") or hasattr(bot, "search")):
        raise fault("bots", "", f"a bot is a name, a class or an object that plays, not {show(bot)}")
    _checked(kind, name)
    if isinstance(bot, Mcts | Expectimax):
        return str(bot)
    if not isinstance(bot, type):
        try:
            copy.deepcopy(bot)
        except Exception as error:  # copying runs the user's code
            raise fault(name, "", f"each game needs a copy of it, and copying fails: {error}") from None
    return (
        given if isinstance(given := getattr(bot, "name", None), str) and not isinstance(bot, type) else name
    )


def _checked(bot: type, name: str) -> type:
    if not any(callable(getattr(bot, method, None)) for method in ("choose", "search")):
        raise fault(name, "", "a bot needs the method choose(view, limits), or else search")
    return bot
