"""Running a match: ``arena``."""

import os
import secrets
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

from kingsolve.bots.catalogue import MAX_SECONDS
from kingsolve.bots.entrant import read_entrant
from kingsolve.bots.protocol import Bot
from kingsolve.formats.read import Source, check_path
from kingsolve.formats.states import new_game
from kingsolve.game.arguments import check_callback, check_count, check_executor, check_flag, seed_bits
from kingsolve.game.errors import BadInput
from kingsolve.game.names import SEAT_NAMES
from kingsolve.game.text import show
from kingsolve.lab.arena.journal import Journal
from kingsolve.lab.arena.match import Match, after_game
from kingsolve.lab.arena.played import Played
from kingsolve.lab.arena.records import check_folder, write_record
from kingsolve.lab.arena.statistics import Sprt
from kingsolve.lab.arena.table import Table
from kingsolve.lab.arena.tally import Tally

MAX_GAMES = 1_000_000
GRACE = 2.0
_SUBMITTED = 512  # games that an executor has at one time


def arena(
    bots: Sequence[str | type[Bot]],
    games: int = 100,
    *,
    seed: int | None = None,
    standard: bool = False,
    characters: Sequence[str] | None = None,
    map: Source | None = None,
    edition: Source | None = None,
    sprt: tuple[float, float] | None = None,
    grace: float = GRACE,
    executor: Executor | None = None,
    journal: str | os.PathLike[str] | None = None,
    records: str | os.PathLike[str] | None = None,
    on_progress: Callable[[Match], None] | None = None,
    force: bool = False,
    trust_journal: bool = False,
) -> Match:
    """Play a match with a seat for each bot: a name with options, or your own class.

    ``sprt=(low, high)`` ends it once the first bot's win rate is shown to be one and not the other.
    ``journal`` is a file that keeps finished games, to resume from; ``records`` is a folder for their steps.
    ``force`` lets the records replace other files. ``trust_journal`` vouches that the bots play as they did
    in the journal, whatever has changed in their code or values.
    """
    bots = _listed(bots)
    if isinstance(bots, str) or not isinstance(bots, Sequence) or not 2 <= len(bots) <= len(SEAT_NAMES):
        raise BadInput(f"bots: a match needs 2 to {len(SEAT_NAMES)} bots, one for each seat")
    games = check_count("games", games, MAX_GAMES)
    standard, force = check_flag("standard", standard), check_flag("force", force)
    trust_journal = check_flag("trust_journal", trust_journal)
    if not _is_number(grace) or not 0 <= grace <= MAX_SECONDS:
        raise BadInput(f"grace: {show(grace)} is not a number of seconds from 0 to {MAX_SECONDS:,}")
    check_callback("on_progress", on_progress)
    check_executor(executor)
    for name, path in (("journal", journal), ("records", records)):
        if path is not None:
            check_path(name, path)
    test = _read_sprt(_listed(sprt))
    start = new_game(
        len(bots), characters=_listed(characters), standard=standard, map=map, edition=edition, setup=False
    )
    entrants = tuple(read_entrant(bot) for bot in bots)
    book = None if journal is None else Journal(journal)
    if seed is None:
        seed = book.seed if book and book.seed is not None else secrets.randbits(32)
    cast = tuple(player.character for player in start.players if player.character)
    table = Table(
        entrants, seed_bits(seed), start.edition, start.map, cast, standard or bool(cast), float(grace)
    )
    is_stored = book is not None or records is not None
    play: Callable[[int], Played] = table.play
    if is_stored or executor is not None:
        codes = [entrant.code() for entrant in entrants]
        play = partial(_play if executor is None else _play_on_worker, table, codes)

    match = Match(table.seed, tuple(Tally(entrant.name) for entrant in entrants), test)
    with ExitStack() as stack:
        if is_stored:
            table = replace(table, fingerprints=tuple(entrant.fingerprint() for entrant in entrants))
            for entrant in entrants:
                stack.enter_context(entrant.playing())
        if book:
            book.check(table, games, trust_journal)
        if records is not None:
            check_folder(table, games, records, force)
        if book:
            book.start(table)
        results = stack.enter_context(closing(_in_order(table, play, games, executor, book, records)))
        for played in results:
            match = after_game(match, played)
            if on_progress:
                on_progress(match)
            if match.verdict:
                break
    return match


def _listed(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray) else value


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _read_sprt(rates: tuple[float, float] | None) -> Sprt | None:
    if rates is None:
        return None
    is_pair = isinstance(rates, tuple | list) and len(rates) == 2 and all(map(_is_number, rates))
    if not (is_pair and 0 < rates[0] < rates[1] < 1):
        raise BadInput("sprt: must be two rising win rates between 0 and 1, such as 0.5 and 0.6")
    return Sprt(*map(float, rates))


def _play(table: Table, codes: Sequence[tuple[str, str | None]], game: int) -> Played:
    def check() -> None:
        for entrant, code in zip(table.entrants, codes, strict=True):
            entrant.check_code(code)

    check()
    played = table.play(game)
    check()  # a bot may import a module in mid-game
    return played


def _play_on_worker(table: Table, codes: Sequence[tuple[str, str | None]], game: int) -> Played:
    try:
        return _play(table, codes, game)
    except BadInput as error:
        raise BadInput(f"on a worker: {error}") from None


def _in_order(
    table: Table,
    play: Callable[[int], Played],
    games: int,
    executor: Executor | None,
    journal: Journal | None,
    records: str | os.PathLike[str] | None,
) -> Generator[Played, None, None]:
    """The games by number, however they finish, so that no result depends on the executor."""
    finished: dict[int, Played] = {}

    def keep(played: Played) -> None:
        if records is not None:
            write_record(table, played, records)
        finished[played.game] = played.model_copy(update={"steps": []})

    missing = (game for game in range(games) if not (journal and journal.had(game)))
    with closing(_as_finished(play, missing, executor)) as results:
        for game in range(games):
            if journal and journal.had(game):
                keep(journal.read(game))
            while game not in finished:
                played = next(results)
                if journal:
                    journal.add(played)
                keep(played)
            yield finished.pop(game)


def _as_finished(
    play: Callable[[int], Played], games: Iterator[int], executor: Executor | None
) -> Generator[Played, None, None]:
    if executor is None:
        yield from map(play, games)
        return
    pending: set[Future[Played]] = set()
    try:
        while True:
            for game in islice(games, _SUBMITTED - len(pending)):
                pending.add(executor.submit(play, game))
            if not pending:
                return
            done, pending = wait(pending, return_when=FIRST_COMPLETED)
            # Those that failed come last, so that the others are kept.
            for future in sorted(done, key=lambda future: future.exception() is not None):
                yield future.result()
    finally:
        for future in pending:
            future.cancel()
