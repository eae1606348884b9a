"""``kingsolve puzzle`` and its subcommands."""

import textwrap
from typing import Any

import click
from click.core import ParameterSource

from kingsolve.cli import options, workers
from kingsolve.cli.output import (
    DONE,
    FALLS_SHORT,
    INTERRUPTED,
    answer,
    echo,
    examples,
    progress_bar,
    proof_line,
    say,
    terminal_style,
    warn,
)
from kingsolve.cli.prompt import interactive
from kingsolve.draw.terminal import board_text
from kingsolve.formats.write import write_atomic
from kingsolve.game.errors import BadInput, NoPlan
from kingsolve.game.plan import Plan
from kingsolve.game.state import State
from kingsolve.game.text import align_columns
from kingsolve.puzzles import (
    Attempt,
    Puzzle,
    course,
    generate_puzzles,
    list_puzzles,
    load_puzzle,
    prove_puzzles,
)
from kingsolve.puzzles.collection import puzzle_files
from kingsolve.puzzles.puzzle import puzzle_svg, puzzle_text
from kingsolve.session.puzzle_console import PuzzleConsole

_which_puzzle = options.combine(
    click.argument("source", metavar="ID|FILE", help="A puzzle's id, or the file of any position."),
    options.player(),
    options.objective,
)
_puzzle_options = options.combine(
    _which_puzzle,
    options.time_limit(help="Give up, with status 1, if the proofs take S seconds.  [default: no limit]"),
)
_limit_for_each = options.time_limit(help="The most seconds for a puzzle's proofs.  [default: no limit]")


def _load(source: str, **which: Any) -> Puzzle:
    position = options.read_position(source)
    with proof_line() as on_progress:
        return load_puzzle(position, on_progress=on_progress, **which)


def _save_svg(file: str | None, loaded: Puzzle, state: State | None = None, plan: Plan | None = None) -> None:
    if file is not None:
        write_atomic(puzzle_svg(loaded, state or loaded.state, plan), file)


class _Puzzles(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except NoPlan as error:
            warn(f"Unproved: {error}.")
            return FALLS_SHORT


@click.group(cls=_Puzzles, epilog=examples("puzzle list --difficulty 1", "puzzle show game.json"))
def puzzle() -> None:
    """Solve best-round puzzles, or mine more.

    A puzzle is named by its id. Any position's file will do in its place, and is solved on the spot.
    """


@puzzle.command("list", epilog=examples("puzzle list --theme toll-route --difficulty 2"))
@click.option(
    "--theme", "themes", multiple=True, metavar="NAME", help="Only with this theme; may be repeated."
)
@options.number("--difficulty", type=click.IntRange(1, 5), help="Only of this computed difficulty.")
@click.option("--character", metavar="NAME", help="Only for this character; none is the basic game.")
@click.option("--folder", metavar="DIR", help="List a folder that generate has filled.")
@_limit_for_each
@options.as_json
def list_(as_json: bool, **filters: Any) -> None:
    """List the puzzles, easiest first.

    The JSON has puzzles, each with id, difficulty, themes, objective, round, players, character, map, path.
    """
    found = list_puzzles(**filters)
    rows = [("Id", "Difficulty", "Round", "Players", "Goal", "Character", "Themes")]
    for one in found:
        goal = one.objective if isinstance(one.objective, str) else "weights"
        figures = str(one.difficulty), str(one.round), str(one.players)
        rows.append((one.id, *figures, goal, one.character or "none", ", ".join(one.themes)))
    table = "\n".join(align_columns(rows))
    answer(as_json, {"puzzles": [one.to_dict() for one in found]}, table if found else "No puzzle matches.")


@puzzle.command("course", epilog=examples("puzzle course"))
@options.as_json
def course_(as_json: bool) -> None:
    """List the course: small puzzles, in order, that teach one idea each.

    The JSON has lessons, each with id, title and text.
    """
    lessons = course()
    lines = []
    for number, one in enumerate(lessons, 1):
        lines.append(f"{number:2}. {one.title}: kingsolve puzzle play {one.id}")
        lines += textwrap.wrap(one.text, 100, initial_indent="    ", subsequent_indent="    ")
    answer(as_json, {"lessons": [vars(one) for one in lessons]}, "\n".join(lines))


@puzzle.command(epilog=examples("puzzle show game.json --svg board.svg"))
@_puzzle_options
@options.color
@options.svg("the board")
@options.as_json
def show(color: bool | None, svg: str | None, as_json: bool, **which: Any) -> None:
    """Show a puzzle's board, its goal, your cards and ability, and the prices.

    The JSON has id, difficulty, themes, objective, optimum, and the position, ready for solve.
    """
    loaded = _load(**which)
    _save_svg(svg, loaded)
    if not as_json:
        echo(board_text(loaded.state, **terminal_style(color)) + "\n")
    answer(as_json, loaded.to_dict(), puzzle_text(loaded))


@puzzle.command(epilog=examples("puzzle hint game.json --level 2"))
@_puzzle_options
@options.number("--level", type=click.IntRange(1, 4), default=1, help="Give the first N of the 4 hints.")
@options.svg("the board")
@options.as_json
def hint(level: int, svg: str | None, as_json: bool, **which: Any) -> None:
    """Give hints: the idea, then the deliveries, the stops and the cards.

    The JSON has id, hints and total.
    """
    loaded = _load(**which)
    _save_svg(svg, loaded)
    hints, total = loaded.hints[:level], len(loaded.hints)
    lines = [f"Hint {number} of {total}: {text}" for number, text in enumerate(hints, 1)]
    if level < total:
        lines.append(f"For the next, add --level {level + 1}.")
    answer(as_json, {"id": loaded.id, "hints": list(hints), "total": total}, "\n".join(lines))


@puzzle.command(epilog=examples("puzzle check game.json plan.txt"))
@_puzzle_options
@options.plan
@options.svg("the plan")
@options.as_json
def check(plan: str, svg: str | None, as_json: bool, **which: Any) -> int:
    """Say whether a plan solves a puzzle.

    Any plan that reaches the optimum is right. The exit status is 1 if it is illegal or falls short. The JSON
    is that of kingsolve check, with id, optimum and solved.
    """
    loaded = _load(**which)
    grade = loaded.check(options.read_plan(plan))
    _save_svg(svg, loaded, plan=grade.plan)
    answer(as_json, {"id": loaded.id} | grade.to_dict(), str(grade))
    return DONE if grade.solved else FALLS_SHORT


@puzzle.command(epilog=examples("puzzle solve game.json --svg solution.svg"))
@_puzzle_options
@options.svg("the solution")
@options.as_json
def solve(svg: str | None, as_json: bool, **which: Any) -> None:
    """Show a puzzle's solution, and explain it.

    The JSON is a plan, with id, objective, optimum, notation and explanation.
    """
    loaded = _load(**which)
    _save_svg(svg, loaded, plan=loaded.solution)
    keys = {key: getattr(loaded, key) for key in ("id", "objective", "optimum", "notation", "explanation")}
    parts = [str(loaded), str(loaded.solution), loaded.explanation, f"In notation:\n{loaded.notation}"]
    answer(as_json, loaded.solution.to_dict() | keys, "\n\n".join(parts))


@puzzle.command(epilog=examples("puzzle play game.json --svg board.svg"))
@_which_puzzle
@options.time_limit(
    default=10.0,
    help="The most seconds for each proof of where points were lost and, if it is given, of the puzzle.",
)
@options.svg("the play so far")
def play(time_limit: float, svg: str | None, **which: Any) -> int:
    """Solve a puzzle a turn at a time, with hints and undo.

    Type help at the prompt. At the end it says how many points were left, and at which turns. The exit status
    is 1 if you leave the puzzle unsolved.
    """

    def draw(state: State, plan: Plan | None, printed: bool) -> None:
        _save_svg(svg, attempt.puzzle, state, plan)
        if printed:
            echo(f"\n{board_text(state, plan, **terminal_style())}\n")

    if which["source"] == "-":
        raise click.UsageError("Standard input is where the turns are typed, so give a file or an id.")
    is_given = click.get_current_context().get_parameter_source("time_limit") != ParameterSource.DEFAULT
    attempt = Attempt(_load(**which, time_limit=time_limit if is_given else None))
    with interactive():
        return DONE if PuzzleConsole(attempt, time_limit, input, say, draw).run() else FALLS_SHORT


@puzzle.command(epilog=examples("puzzle generate --output mine --count 5 --map atlantic-1 --seed 7"))
@click.option("--output", "folder", metavar="DIR", required=True, help="The folder for the puzzles' files.")
@options.count("--count", default=10, help="The number of puzzles.")
@options.seed(default=0, help="The same seed finds the same puzzles.")
@options.number("--players", help="Only games of N players.")
@click.option("--map", metavar="NAME|FILE", help="The map.  [default: from teaching boards to the largest]")
@options.edition
@options.flag("--small", help="Only on the teaching boards, which have under 60 hexes.")
@options.flag("--even", help="Find equally many of each difficulty.")
@options.time_limit(help="Stop after S seconds.  [default: no limit]")
@options.jobs()
@options.scheduler
@options.as_json
def generate(count: int, jobs: int, scheduler: str | None, as_json: bool, **settings: Any) -> int:
    """Mine puzzles from played games and composed positions.

    Each is written as it is found, so Ctrl-C loses none, and never replaces another file. The exit status is
    1 if fewer than --count are found. The JSON has puzzles, each with id, difficulty and themes.
    """
    found: list[dict[str, Any]] = []

    def on_progress(trials: int, mined: Puzzle | None) -> None:
        bar.set_postfix_str(f"{trials} trials")
        if mined:
            found.append({"id": mined.id, "difficulty": mined.difficulty, "themes": list(mined.themes)})
            bar.update()
            if bar.disable:  # standard error is a log, which cannot redraw a bar
                warn(f"{len(found)} of {count}: {mined.id}, after {trials} trials")

    try:
        with workers.executor(jobs, scheduler) as pool, progress_bar(total=count, unit="puzzle") as bar:
            generate_puzzles(count, executor=pool, on_progress=on_progress, **settings)
        status = DONE if len(found) == count else FALLS_SHORT
    except KeyboardInterrupt:
        warn("Interrupted.")
        status = INTERRUPTED
    lines = [f"{one['id']}  difficulty {one['difficulty']}  {', '.join(one['themes'])}" for one in found]
    note = " The map seems to hold no more." if status == FALLS_SHORT and not settings["time_limit"] else ""
    lines.append(f"Found {len(found)} of {count}, in {settings['folder']}.{note}")
    answer(as_json, {"puzzles": found}, "\n".join(lines))
    return status


@puzzle.command(epilog=examples("puzzle prove --jobs 2", "puzzle prove --folder mine"))
@click.argument("sources", metavar="[ID|FILE]...", nargs=-1, help="The puzzles.  [default: all bundled ones]")
@click.option("--folder", metavar="DIR", help="Prove a folder that generate has filled.")
@options.flag("--update", help="Write each computed difficulty into its file, if that has changed.")
@_limit_for_each
@options.jobs()
@options.as_json
def prove(sources: tuple[str, ...], folder: str | None, jobs: int, as_json: bool, **settings: Any) -> int:
    """Prove puzzles again with both engines.

    It also checks the margins, the themes and the difficulty, and that none is a near copy. The exit status
    is 1 on any fault. The JSON has proved, and puzzles, each with id, seconds and faults.
    """
    listed = puzzle_files(folder) if folder is not None or not sources else []
    chosen = [*map(options.read_position, sources), *map(str, listed)]
    if not chosen:
        raise BadInput(f"{folder}: has no puzzles")
    with workers.executor(jobs) as pool:
        proving = prove_puzzles(chosen, executor=pool, **settings)
        proofs = list(progress_bar(iterable=proving, total=len(chosen), unit="puzzle"))
    proved = sum(not proof.faults for proof in proofs)
    lines = [f"{proof.id}: {fault}" for proof in proofs for fault in proof.faults]
    search, cpsat = (sum(proof.seconds.get(engine, 0) for proof in proofs) for engine in ("search", "cpsat"))
    lines.append(f"Proved {proved} of {len(proofs)}: search took {search:.1f} s, and cpsat {cpsat:.1f} s.")
    answer(as_json, {"proved": proved, "puzzles": [proof.to_dict() for proof in proofs]}, "\n".join(lines))
    return DONE if proved == len(proofs) else FALLS_SHORT
