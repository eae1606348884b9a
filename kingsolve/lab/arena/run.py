"""``arena``: checks a match's arguments, schedules its games and counts their results."""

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
from kingsolve.bots.spec import GivenBot, parse_bot
from kingsolve.formats.read import Source, check_path
from kingsolve.formats.states import new_game
from kingsolve.game.arguments import check_callback, check_count, check_executor, check_flag, seed_bits
from kingsolve.game.errors import BadInput
from kingsolve.game.names import SEAT_NAMES
from kingsolve.game.text import show
from kingsolve.lab.arena.game import GameResult, MatchConfig
from kingsolve.lab.arena.match import Match, Sprt, Totals, after_game
from kingsolve.lab.arena.storage import Journal, check_record_folder, write_record

MAX_GAMES = 1_000_000
GRACE = 2.0
_MAX_PENDING = 512  # games submitted to an executor and not yet finished


def arena(
    bots: Sequence[GivenBot],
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
    """Play a match with a seat for each bot. Each deal is played once in every rotation of the seats.

    Args:
        bots: 2 to 7 bots, each a name with options, such as ``"mcts:time=0.5"``, or a class or an object
            with ``choose`` or ``search``. A pair gives such a bot limits: ``(Mcts(threads=2), "time=0.5")``.
        games: The number of games. Make it a multiple of the number of bots for equal seating.
        seed: The same seed deals the same games. By default the journal's, or else a new one.
        standard: Play the standard game, with teams and characters, instead of the basic game.
        characters: A character for each seat. It implies the standard game.
        map: A bundled map's name, a path or a dict.
        edition: A bundled edition's name, a path or a dict.
        sprt: Two rising win rates. The match stops once a sequential test accepts one for the first bot.
        grace: A bot forfeits when it is this many seconds over a time limit.
        executor: A ``concurrent.futures`` executor, which is left open. By default games run one by one.
        journal: A file that keeps the finished games. The same call resumes from it.
        records: A folder that gets a file with the steps of each game.
        on_progress: Called with the ``Match`` so far after each game.
        force: Let the records replace files that are not of this match.
        trust_journal: Resume even if the bots' code or values have changed.

    Returns:
        The win rates, scores, forfeits and times of the bots.

    Raises:
        BadInput: An argument is invalid, the journal is of another match, or a worker has other code.
    """
    bots = _from_numpy(bots)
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
    test = _read_sprt(_from_numpy(sprt))
    start = new_game(
        len(bots), characters=characters, standard=standard, map=map, edition=edition, setup=False
    )
    entrants = tuple(parse_bot(bot) for bot in bots)
    for entrant in entrants:
        entrant.check_table(start)
    log = None if journal is None else Journal(journal)
    if seed is None:
        seed = log.seed if log and log.seed is not None else secrets.randbits(32)
    chosen = tuple(player.character for player in start.players if player.character)
    config = MatchConfig(
        entrants, seed_bits(seed), start.edition, start.map, chosen, standard or bool(chosen), float(grace)
    )
    is_stored = log is not None or records is not None
    codes = [entrant.code() for entrant in entrants] if is_stored or executor is not None else []
    play = partial(_play_checked, config, codes, "" if executor is None else "on a worker: ")

    match = Match(config.seed, tuple(Totals(entrant.name) for entrant in entrants), test)
    with ExitStack() as stack:
        if is_stored:
            config = replace(config, fingerprints=tuple(entrant.fingerprint() for entrant in entrants))
            for entrant in entrants:
                stack.enter_context(entrant.ignoring_changes())
        if log:
            log.check(config, games, trust_journal)
        if records is not None:
            check_record_folder(config, games, records, force)
        if log:
            log.start(config)
        results = stack.enter_context(closing(_in_order(config, play, games, executor, log, records)))
        for result in results:
            match = after_game(match, result)
            if on_progress:
                on_progress(match)
            if match.verdict:
                break
    return match


def _from_numpy(value: Any) -> Any:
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


def _play_checked(
    config: MatchConfig, codes: Sequence[tuple[str, str | None]], where: str, game: int
) -> GameResult:
    """Play a game, and raise if this process has other code than ``codes``, which may be empty."""

    def check() -> None:
        for entrant, code in zip(config.entrants, codes, strict=False):
            entrant.check_code(code)

    try:
        check()
        result = config.play(game)
        check()  # a bot may import a module in mid-game
    except BadInput as error:
        raise (BadInput(f"{where}{error}") if where else error) from None
    return result


def _in_order(
    config: MatchConfig,
    play: Callable[[int], GameResult],
    games: int,
    executor: Executor | None,
    journal: Journal | None,
    records: str | os.PathLike[str] | None,
) -> Generator[GameResult, None, None]:
    """Store each game as it finishes, but yield them by number, so that no result depends on the executor."""
    finished: dict[int, GameResult] = {}

    def keep(result: GameResult) -> None:
        if records is not None:
            write_record(config, result, records)
        finished[result.game] = result.model_copy(update={"steps": []})

    missing = (game for game in range(games) if not (journal and journal.has(game)))
    with closing(_as_finished(play, missing, executor)) as results:
        for game in range(games):
            if journal and journal.has(game):
                keep(journal.read(game))
            while game not in finished:
                result = next(results)
                if journal:
                    journal.add(result)
                keep(result)
            yield finished.pop(game)


def _as_finished(
    play: Callable[[int], GameResult], games: Iterator[int], executor: Executor | None
) -> Generator[GameResult, None, None]:
    if executor is None:
        yield from map(play, games)
        return
    pending: set[Future[GameResult]] = set()
    try:
        while True:
            for game in islice(games, _MAX_PENDING - len(pending)):
                pending.add(executor.submit(play, game))
            if not pending:
                return
            done, pending = wait(pending, return_when=FIRST_COMPLETED)
            # Raise a failure last, so that the games that finished with it are stored.
            for future in sorted(done, key=lambda future: future.exception() is not None):
                yield future.result()
    finally:
        for future in pending:
            future.cancel()
