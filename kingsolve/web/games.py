"""The methods of the view Play: a game against bots, or at a real table, on the terminal's session."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Annotated

from pydantic import Field

from kingsolve.bots.spec import parse_bot
from kingsolve.formats.games import GameRecord
from kingsolve.formats.records import load_game
from kingsolve.formats.states import new_game
from kingsolve.game.errors import BadInput
from kingsolve.game.state import State
from kingsolve.game.step import Step, describe_step
from kingsolve.game.text import show
from kingsolve.search.decision import view_to_move
from kingsolve.session.events import events_from
from kingsolve.session.game import GameSession
from kingsolve.session.narration import narrate, status_line
from kingsolve.session.review.choices import Choice, choices_in
from kingsolve.web.analysis import Report, line_of
from kingsolve.web.draft import load_draft
from kingsolve.web.menu import Menu, choose, legal_steps
from kingsolve.web.picture import show_state
from kingsolve.web.store import Json, Store, new_id

BOT_SECONDS, BOT_WORK = 10, 30_000_000  # for one decision

_LOG_ENTRIES = 120


def _plays_here(name: str) -> bool:
    """A file may not choose code to run, and a bot that is thinking cannot be stopped."""
    if name.startswith("py="):
        return False
    bot = parse_bot(name)
    is_quick = max(bot.time or 0, bot.turn or 0) <= BOT_SECONDS and (bot.work or 0) <= BOT_WORK
    return is_quick and bot.options.get("threads", 1) == 1 and "memory" not in bot.options


class Game:
    """A stored game, and what is derived from it. Use it only under its lock."""

    def __init__(self, record: GameRecord) -> None:
        self.record = record
        self._log: list[list[str]] = []  # by entry
        self._choices: list[Choice] | None = None

    @classmethod
    def read(cls, keys: Json) -> "Game":
        return cls(load_game(keys))

    @cached_property
    def session(self) -> GameSession:
        names = self.record.tags.get("opponents", ())
        for name in names:
            if not _plays_here(name):
                raise BadInput(f"The bot {show(name)} plays only in the terminal, with kingsolve play.")
        return GameSession(self.record, names, self.record.tags.get("seed"))

    def changed(self, kept: int) -> None:
        """Forget what was derived from all but the first ``kept`` entries."""
        del self._log[kept:]
        self._choices = None

    @property
    def revision(self) -> str:
        """A digest of what the person sees. One that covered face-down cards would reveal them."""
        return new_id(len(self.record), self.record.state.view().players, self.log)

    @property
    def log(self) -> list[str]:
        self._log += [narrate(event) for event in events_from(self.record, len(self._log))]
        return [line for lines in self._log[-_LOG_ENTRIES:] for line in lines]

    @property
    def choices(self) -> list[Choice]:
        if self._choices is None:
            self._choices = choices_in(self.record)[0]
        return self._choices


@contextmanager
def open_game(store: Store, id: str) -> Iterator[Game]:
    with store.lock("games", id):
        yield store.load("games", id, Game.read)


def save_game(store: Store, id: str, game: Game) -> None:
    store.save("games", id, game.record.to_dict(), game)


def _waits(session: GameSession) -> bool:
    """Whether a bot or chance is next, and the server plays it."""
    return bool(session.opponents) and not session.state.is_over and session.state.to_move != session.seat


def _choose(session: GameSession, picks: list[str]) -> Step | Menu:
    if _waits(session) or session.state.is_over:
        return Menu([])
    view = view_to_move(session.state, session.seat) if session.is_due else session.state.view()
    return choose(view, legal_steps(view), picks)


def _view(store: Store, id: str, game: Game, menu: Menu | None = None) -> Json:
    if game.record.player is None:
        return {"is_playable": False}
    try:
        session = game.session
    except BadInput as error:
        return {"is_playable": False, "status": str(error), "file": str(store.path("games", id))}
    view, planned = session.state.view(), session.planned_steps()
    offered = menu or _choose(session, [])
    assert isinstance(offered, Menu)
    return show_state(view, session.rest_of_plan()) | {
        "is_playable": True,
        "revision": game.revision,
        "status": status_line(view),
        "you": view.players[session.seat].name,
        "has_bots": session.opponents is not None,
        "waits": _waits(session),
        "has_hint": not _waits(session) and (session.is_due or session.has_round_to_plan),
        "is_over": view.is_over,
        "menu": offered.to_dict(),
        "planned": [describe_step(step, view.players) for step in planned],
        "log": game.log,
        "file": str(store.path("games", id)),
    }


def game_view(store: Store, *, game: str) -> Json:
    with open_game(store, game) as found:
        return _view(store, game, found)


def _change(store: Store, id: str, revision: str, change: Callable[[GameSession], object]) -> Json:
    """``revision`` is the one that the page shows. A change that returns a menu has changed nothing."""
    with open_game(store, id) as game:
        at = len(game.record)
        if revision != game.revision:
            raise BadInput("The game has moved on since this page showed it, so nothing was played.")
        if isinstance(menu := change(game.session), Menu):
            return _view(store, id, game, menu)
        game.changed(min(at, len(game.record)))
        save_game(store, id, game)
        return _view(store, id, game)


def game_step(store: Store, *, game: str, revision: str, picks: list[str]) -> Json:
    def play(session: GameSession) -> object:
        found = _choose(session, picks)
        return session.play([found]) if isinstance(found, Step) else found

    return _change(store, game, revision, play)


def game_undo(store: Store, *, game: str, revision: str) -> Json:
    return _change(store, game, revision, GameSession.undo)


def game_play_planned(store: Store, *, game: str, revision: str) -> Json:
    return _change(store, game, revision, GameSession.play_planned)


def game_correct(
    store: Store, *, game: str, revision: str, text: Annotated[str, Field(max_length=500)]
) -> Json:
    words = text.strip().removeprefix("correct ")  # as in the terminal
    return _change(store, game, revision, lambda session: session.correct(words))


def game_advance(store: Store, stop: threading.Event, report: Report, *, game: str) -> Json:
    """Let the bots and chance play, a step at a time, up to the person's next decision."""
    while True:
        with open_game(store, game) as found:
            session = found.session
            if stop.is_set() or not (session.opponents and _waits(session)):
                return _view(store, game, found)
            session.opponents.play(found.record)
            found.changed(len(found.record))
            save_game(store, game, found)
            if _waits(session) and session.state.phase != "planning":
                report(_view(store, game, found))


def game_hint(store: Store, stop: threading.Event, report: Report, *, game: str) -> Json:
    """The search runs on a copy, so that the game answers clicks meanwhile."""
    with open_game(store, game) as found:
        at, before = len(found.record), found.record.state
        copy = GameSession(GameRecord(before), stop=stop)
    advice, view = copy.hint(), before.view()
    if isinstance(advice, Step):
        return {"step": describe_step(advice, view.players), "hex": advice.at, "line": None}
    with open_game(store, game) as found:
        if not stop.is_set() and (len(found.record), found.record.state) == (at, before):
            found.record.tags["plan"] = copy.record.tags["plan"]
            save_game(store, game, found)
    return {"step": None, "hex": None, "line": line_of(view, advice.plan)}


def game_new(
    store: Store,
    *,
    players: int,
    standard: bool,
    seat: int,
    level: Annotated[int, Field(ge=1, le=4)] | None,
    seed: Annotated[int, Field(ge=0, lt=2**53)] | None = None,
    draft: str | None = None,
    from_position: bool = False,
) -> Json:
    """Without a level there are no bots. A draft gives its map and edition, or its whole position."""
    start: State
    if draft is None:
        start = new_game(players, standard=standard, setup=False)
    elif from_position:
        start = load_draft(store, draft).state
        seat = start.to_plan
    else:
        (found := load_draft(store, draft)).check("map", "edition")
        start = new_game(players, standard=standard, map=found.map, edition=found.edition, setup=False)
    record, id = GameRecord(start), new_id()
    record.player = start.seat(seat)
    session = GameSession(record, [f"best:level={level}"] * bool(level), seed)
    save_game(store, id, Game(session.record))  # its tags now have the bots and the seed
    return {"id": id}
