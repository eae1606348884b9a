"""``kingsolve puzzle generate`` and ``kingsolve puzzle prove``"""

from typing import TYPE_CHECKING, Any

import click

from kingsolve.cli import options, workers
from kingsolve.cli.inputs import given_position
from kingsolve.cli.output import answer
from kingsolve.cli.status import DONE, FALLS_SHORT, INTERRUPTED
from kingsolve.cli.streams import complain
from kingsolve.game.errors import BadInput

if TYPE_CHECKING:
    from kingsolve.puzzles import Puzzle


@click.command(epilog=options.examples("puzzle generate --output mine --count 5 --map atlantic-1 --seed 7"))
@click.option("--output", "folder", metavar="DIR", required=True, help="The folder for the puzzles' files.")
@options.count("--count", "The number of puzzles.", 10)
@click.option("--seed", type=int, metavar="N", default=0, help="The same seed finds the same puzzles.")
@click.option("--players", type=int, metavar="N", help="Only tables of N players.")
@click.option("--map", metavar="NAME|FILE", help="The map.  [default: from teaching boards to the largest]")
@click.option("--edition", metavar="NAME|FILE", help="The edition.  [default: reconstructed-1]")
@workers.jobs
@workers.scheduler
@options.as_json
def generate(count: int, jobs: int, scheduler: str | None, as_json: bool, **settings: Any) -> int:
    """Mine puzzles from played games and composed positions.

    Each is written as it is found, so Ctrl-C loses none. The exit status is 1 if the map runs dry first.
    """
    from tqdm import tqdm

    from kingsolve.puzzles import generate_puzzles

    found: list[dict[str, Any]] = []

    def on_progress(trials: int, puzzle: "Puzzle | None") -> None:
        bar.set_postfix_str(f"{trials} trials")
        if puzzle:
            found.append({"id": puzzle.id, "difficulty": puzzle.difficulty, "themes": list(puzzle.themes)})
            bar.update()
            if bar.disable:  # a log, which cannot redraw a bar
                complain(f"{len(found)} of {count}: {puzzle.id}, after {trials} trials")

    try:
        with (
            workers.pool_of(jobs, scheduler) as pool,
            tqdm(total=count, unit="puzzle", leave=False, disable=None) as bar,
        ):
            generate_puzzles(count, executor=pool, on_progress=on_progress, **settings)
        status = DONE if len(found) == count else FALLS_SHORT
    except KeyboardInterrupt:
        complain("Interrupted.")
        status = INTERRUPTED
    lines = [f"{one['id']}  difficulty {one['difficulty']}  {', '.join(one['themes'])}" for one in found]
    dry = " The map seems to hold no more." if status == FALLS_SHORT else ""
    lines.append(f"Found {len(found)} of {count}, in {settings['folder']}.{dry}")
    answer(as_json, {"puzzles": found}, "\n".join(lines))
    return status


@click.command(epilog=options.examples("puzzle prove --jobs 2", "puzzle prove --folder mine"))
@click.argument("sources", metavar="[ID|FILE]...", nargs=-1)
@click.option("--folder", metavar="DIR", help="Prove a folder that generate has filled.")
@workers.jobs
@options.as_json
def prove(sources: tuple[str, ...], folder: str | None, jobs: int, as_json: bool) -> int:
    """Prove puzzles again with both engines: by default, the whole collection.

    It also checks the margins, the themes and the difficulty, and that none is a near copy. The exit status
    is 1 on a fault.
    """
    from tqdm import tqdm

    from kingsolve.puzzles import prove_puzzles
    from kingsolve.puzzles.collection import puzzle_files

    listed = puzzle_files(folder) if folder is not None or not sources else []
    chosen = [*map(given_position, sources), *map(str, listed)]
    if not chosen:
        raise BadInput(f"{folder}: has no puzzles")
    with workers.pool_of(jobs) as pool:
        proving = prove_puzzles(chosen, executor=pool)
        proofs = list(tqdm(proving, total=len(chosen), unit="puzzle", leave=False, disable=None))
    sound = sum(not proof.faults for proof in proofs)
    lines = [f"{proof.id}: {fault}" for proof in proofs for fault in proof.faults]
    search, cpsat = (sum(proof.seconds.get(engine, 0) for proof in proofs) for engine in ("search", "cpsat"))
    lines.append(f"Proved {sound} of {len(proofs)}: search took {search:.1f} s, and cpsat {cpsat:.1f} s.")
    answer(as_json, {"proved": sound, "puzzles": [proof.to_dict() for proof in proofs]}, "\n".join(lines))
    return DONE if sound == len(proofs) else FALLS_SHORT
