"""A bot as it is named for a match: ``mcts:time=0.5,turn=0.02`` or ``py=module.Class``."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from kingsolve.formats.faults import fault
from kingsolve.game.text import show, unknown
from kingsolve.lab.bots.catalogue import KINDS, LIMITS, Reader
from kingsolve.lab.bots.protocol import Bot

DEFAULT_TIME = 1.0
TURN_PHASES = ("turn", "upkeep")  # in which the option "turn" is the limit
_OWN = "py="


@dataclass(frozen=True)
class Entrant:
    """It pickles, so that another process can make the bot."""

    name: str
    source: str | type[Bot]  # a key of KINDS, "py=module.Class", or the class itself
    time: float | None = DEFAULT_TIME
    turn: float | None = DEFAULT_TIME
    work: int | None = None
    options: Mapping[str, Any] = field(default_factory=dict)

    @property
    def is_own(self) -> bool:
        return self.source not in KINDS

    def seconds(self, phase: str) -> float | None:
        return self.turn if phase in TURN_PHASES else self.time

    def make(self) -> Bot:
        return self._maker()(**self.options)

    def _maker(self) -> Callable[..., Bot]:
        if not isinstance(self.source, str):
            return self.source
        return _own_class(self.source) if self.is_own else KINDS[self.source].make


def read_entrant(bot: str | type[Bot]) -> Entrant:
    """The bot of that name and options, with all checked that can be before a game."""
    if isinstance(bot, type):
        name = f"{_OWN}{bot.__module__}.{bot.__qualname__}"
        return Entrant(name, _checked(bot, name))
    if not isinstance(bot, str):
        raise fault("bots", "", f"a bot is a name or a class, not {show(bot)}")
    source, _, written = bot.partition(":")
    if source.startswith(_OWN):
        _own_class(source)
    elif source not in KINDS:
        raise fault("bots", "", unknown(source, "a bot", [*KINDS, f"{_OWN}module.Class"]))
    options = _options(bot, written, {**LIMITS, **(KINDS[source].options if source in KINDS else {})})
    work = options.pop("work", None)
    time = options.pop("time", DEFAULT_TIME if work is None else None)
    turn = options.pop("turn", time)
    entrant = Entrant(bot, source, time, turn, work, options)
    if not entrant.is_own:
        entrant.make()  # a bad file among the options is bad input, not a forfeit in every game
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


def _own_class(source: str) -> type[Bot]:
    module, _, name = source.removeprefix(_OWN).rpartition(".")
    if not module or not name:
        raise fault(source, "", f"your own bot is named as {_OWN}module.Class")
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
