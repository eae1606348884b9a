"""Reading a bot's specification, such as ``mcts:time=0.5,turn=0.02`` or ``py=module.Class``."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from kingsolve.bots.catalogue import KINDS, LIMITS, Reader
from kingsolve.bots.fingerprint import (
    build_digest,
    code_fingerprint,
    digest,
    full_fingerprint,
    ignoring_changes,
    package_digest,
)
from kingsolve.bots.protocol import Bot
from kingsolve.formats.errors import fault
from kingsolve.formats.values import read_value
from kingsolve.game.text import show, unknown

DEFAULT_TIME = 1.0
TURN_PHASES = ("turn", "upkeep")  # the option "turn" limits these, and "time" the others
_CUSTOM = "py="


@dataclass(frozen=True)
class BotSpec:
    """A bot with its limits and options. Its pickle has the value's weights, so a worker reads no file."""

    name: str
    source: str | type[Bot]  # a key of KINDS, "py=module.Class", or the class itself
    time: float | None = DEFAULT_TIME
    turn: float | None = DEFAULT_TIME
    work: int | None = None
    options: Mapping[str, Any] = field(default_factory=dict)

    @property
    def is_custom(self) -> bool:
        return self.source not in KINDS

    def seconds(self, phase: str) -> float | None:
        return self.turn if phase in TURN_PHASES else self.time

    def make(self) -> Bot:
        return (self._custom_class() or KINDS[str(self.source)].make)(**self.options)

    def fingerprint(self) -> str | None:
        """Digest of the code and data that decide its play, or None for a bot that never changes."""
        if custom := self._custom_class():
            return digest((build_digest(), full_fingerprint(custom)))
        if KINDS[str(self.source)].frozen:
            return None
        value = read_value(self.options.get("value"))
        return digest((build_digest(), value.weights, value.spread, value.error))

    def ignoring_changes(self) -> AbstractContextManager[None]:
        """Keep the fingerprint constant, whatever data the bot changes inside the block."""
        custom = self._custom_class()
        return ignoring_changes(custom) if custom else nullcontext()

    def code(self) -> tuple[str, str | None]:
        """Digests of the code that does not travel in its pickle: kingsolve's, and the user's."""
        custom = self._custom_class()
        return package_digest(), code_fingerprint(custom) if custom else None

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

    def _custom_class(self) -> type[Bot] | None:
        if not isinstance(self.source, str):
            return self.source
        return _import_class(self.source) if self.is_custom else None


def parse_bot(bot: str | type[Bot]) -> BotSpec:
    """Parse a bot's name and options, or take its class, and check all that can be checked before a game."""
    if isinstance(bot, type):
        name = f"{_CUSTOM}{bot.__module__}.{bot.__qualname__}"
        return BotSpec(name, _checked(bot, name))
    if not isinstance(bot, str):
        raise fault("bots", "", f"a bot is a name or a class, not {show(bot)}")
    source, _, written = bot.partition(":")
    if source.startswith(_CUSTOM):
        _import_class(source)
    elif source not in KINDS:
        raise fault("bots", "", unknown(source, "a bot", [*KINDS, f"{_CUSTOM}module.Class"]))
    options = _options(bot, written, {**LIMITS, **(KINDS[source].options if source in KINDS else {})})
    work = options.pop("work", None)
    time = options.pop("time", DEFAULT_TIME if work is None else None)
    turn = options.pop("turn", time)
    if "value" in options:  # read once, so that every game has the same weights on any machine
        options["value"] = read_value(options["value"])
    entrant = BotSpec(str(bot), source, time, turn, work, options)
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


def _import_class(source: str) -> type[Bot]:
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


def _checked(bot: type[Bot], name: str) -> type[Bot]:
    if not callable(getattr(bot, "choose", None)):
        raise fault(name, "", "a bot needs the method choose(view, limits)")
    return bot
