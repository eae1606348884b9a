"""``kingsolve review``"""

import os
import re
from typing import Any

import click

import kingsolve
from kingsolve.cli import options, workers
from kingsolve.cli.output import answer, counter, examples, print_map, say, warn
from kingsolve.cli.prompt import interactive
from kingsolve.formats.normalize import word
from kingsolve.formats.read import Embedded, open_source, read_file, read_text
from kingsolve.formats.write import write_atomic, write_file
from kingsolve.notation.describe import overview
from kingsolve.notation.menus import menu
from kingsolve.session.review.page import review_html
from kingsolve.session.review.results import GameReview, ReviewedDecision, from_stored


@click.command(
    epilog=examples(
        "review kingsolve-game-1.json --jobs 2 --html review.html",
        "review kingsolve-game-1.json --player Red --retry",
    )
)
@click.argument("game", help="A game's file, or - for standard input.")
@options.player("everyone", "The only player to report on")
@options.time_limit(help="Seconds for the whole review, in place of --work.")
@options.count("--work", help="The quick search's work for a turn.  [default: 100000]")
@options.threads
@options.seed(help="The seed of the searches' random choices.")
@options.value
@options.jobs()
@click.option(
    "--html",
    metavar="FILE",
    callback=options.output_file("review", ".html"),
    help="Also write a page with the plot and the boards. It may replace an earlier one.",
)
@options.force
@options.flag("--retry", help="Try the mistakes and blunders again, from the stored review if there is one.")
@options.flag("--no-store", help="Leave GAME as it is. Otherwise it gets the result, under the key review.")
@options.as_json
def review(
    game: str, jobs: int, html: str | None, retry: bool, no_store: bool, as_json: bool, **settings: Any
) -> None:
    """Say where a game went: what each decision lost, and what was luck.

    Each decision is judged by what its player could see. All get a quick search, and a suspected loss gets a
    longer one before it is marked. The game may be unfinished.

    The JSON is a GameReview's to_dict (see the Python reference): players, each with player, points_lost and
    luck; decisions, each with player, round, turn, points_lost, error, mark and better; and moments.
    """
    if retry and (as_json or game == "-"):
        raise click.UsageError("--retry reads and writes the terminal, so give a file, and no --json.")
    keys = Embedded(*open_source(options.read_position(game), "game"))
    record = kingsolve.load_game(keys)
    seat = record.player if settings["player"] is None else record.state.seat(settings["player"])
    found = from_stored(record) if retry else None
    if found is None or (len(found.players) < len(found.names) and found.players[0].player != seat):
        with workers.executor(jobs) as pool, counter() as on_progress:
            found = kingsolve.review(record, executor=pool, on_progress=on_progress, **settings)
        if not no_store and os.path.isfile(game):
            _store(game, keys, record)
    if not retry:
        answer(as_json, found.to_dict(), str(found))
    if html:
        write_atomic(review_html(record, found), html)
    if retry:
        with interactive():
            _retry(record, found, seat, settings["work"], settings["value"])


def _store(file: str, keys: Embedded, record: kingsolve.GameRecord) -> None:
    """Add the review to the file's own keys, unless that would lose anything."""
    try:
        if re.search(r"^\s*(#|//|/\*)|[^\"\n]\s(#|//)[^\"\n]*$", read_text(file), re.MULTILINE):
            raise kingsolve.BadInput("its comments would be lost")
        if read_file(file) != keys:
            raise kingsolve.BadInput("it has changed in the meantime")
        others = {key: value for key, value in keys.items() if word(key, ["review"]) != "review"}
        write_file(others | {"review": record.review}, file)
    except kingsolve.BadInput as error:
        warn(f"The review is not stored in {file}: {error}.")


def _retry(
    record: kingsolve.GameRecord, found: GameReview, seat: int | None, work: int | None, value: str | None
) -> None:
    mistakes = [d for d in found.decisions if d.mark in ("mistake", "blunder") and seat in (None, d.player)]
    passed = 0
    try:
        for number, decision in enumerate(mistakes, 1):
            exercise = kingsolve.Exercise(record, decision.entry, work=work, value=value)
            print_map(exercise.state)
            say("\n".join([*overview(exercise.state), "", *menu(exercise.state), ""]))
            say(f"{number} of {len(mistakes)}. {decision.when}: {decision.played} {decision.loss}.")
            say("Type a better play, or solution, or quit.")
            passed += _solve(exercise, decision)
    except EOFError:
        say("")
    say(f"You mended {passed} of {len(mistakes)}." if mistakes else "There is no mistake to try again.")


def _solve(exercise: kingsolve.Exercise, decision: ReviewedDecision) -> bool:
    while (line := input("> ").strip()).lower() != "solution":
        if line.lower() == "quit":
            raise EOFError
        try:
            tried = exercise.answer(line)
        except kingsolve.KingsolveError as error:
            say(str(error))
            continue
        say(f"Not yet: that {tried.loss}." if tried.mark else "Right: that is about as good as the best.")
        if not tried.mark:
            return True
    say(f"Better: {decision.better}\n{decision.reason}")
    return False
