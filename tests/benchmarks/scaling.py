"""How time and memory grow with the job: python -m tests.benchmarks.scaling boards|arena|refusals

Each row has a fresh process, so that its peak memory is its own.
"""

import argparse
import json
import multiprocessing
import random
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import kingsolve
from kingsolve._kernels.rules.speed import playouts
from kingsolve.best_round.cpsat import load_solver
from kingsolve.formats.read import MAX_BYTES
from kingsolve.game import limits
from kingsolve.game.state import kernel_of
from tests.game.largest import CASTS, largest_map, largest_position

from .markdown import print_table

CAP = 20  # seconds for a proof


def timed(call, *arguments, **keywords):
    began = time.perf_counter()
    answer = call(*arguments, **keywords)
    return time.perf_counter() - began, answer


def peak_mib():
    return round(
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2 ** (20 if sys.platform == "darwin" else 10)
    )


def in_new_process(call, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(call, *arguments).result()


def in_round_three(players, map=None):
    state, rng, search = kingsolve.new_game(players, 1, map=map), random.Random(1), kingsolve.Mcts()
    while (state.round, state.phase) != (3, "planning"):
        for step in (
            [rng.choice(state.legal_moves())]
            if state.is_chance
            else search.search(state, work=2000, seed=1).steps
        ):
            state.apply(step)
    return state.to_dict()


def board_row(name, position):
    kingsolve.suggest_plan(kingsolve.new_game(map="atlantic-1").to_dict(), work=100)  # the imports
    load_solver()
    loading, state = timed(kingsolve.load, position)
    playing, (_, choices) = timed(playouts, kernel_of(state), 200, 1)
    advising, plan = timed(kingsolve.suggest_plan, state, time_limit=1)
    searching, analysis = timed(kingsolve.Mcts().search, state, work=1_000_000, seed=1)
    drawing, _ = timed(kingsolve.to_svg, state, plan)
    proofs = [kingsolve.solve_round(state, engine=engine, time_limit=CAP) for engine in ("search", "cpsat")]
    return [
        *(name, len(state.map.hexes), f"{loading * 1e3:.0f}", f"{drawing * 1e3:.0f}"),
        *(f"{playing / choices * 1e9:.0f}", f"{searching / analysis.work * 1e9:.0f}", f"{advising:.2f}"),
        *(f"{proof.seconds:.2f}" + ", no proof" * (proof.status != "optimal") for proof in proofs),
        peak_mib(),
    ]


def boards():
    positions = {f"{players} players": in_round_three(players) for players in (2, 4, 7)}
    positions["7 on the largest map"] = in_round_three(7, largest_map())
    positions["Every limit at once"] = largest_position(CASTS["second"], round=3)
    columns = ["Position", "Hexes", "Load, ms", "SVG, ms", "A random choice, ns", "MCTS, ns a unit of work"]
    columns += ["Advice at 1 s, s", "`search`, s", "`cpsat`, s", "Peak MiB"]
    print_table("Boards", columns, [in_new_process(board_row, *entry) for entry in positions.items()])


def arena_row(games):
    with tempfile.TemporaryDirectory() as folder:
        kept = {"journal": Path(folder, "journal"), "on_progress": lambda match: match.bots}
        seconds, _ = timed(kingsolve.arena, ["greedy", "greedy"], games, seed=1, **kept)
    return [f"{games:,}", f"{seconds:.1f}", f"{seconds / games * 1e3:.0f}", peak_mib()]


def arena():
    print_table(
        "Arena",
        ["Games", "Seconds", "A game, ms", "Peak MiB"],
        [in_new_process(arena_row, n) for n in (100, 1000)],
    )


def refusals():
    """The whole command, with Python's start, on files that are as slow to refuse as we could make them."""
    largest = largest_position(CASTS["basic"])
    rich = largest["players"][0] | {"cash": limits.CASH + 1}
    files = {
        "A valid small file, for comparison.json": kingsolve.new_game(seed=1).to_dict(),
        "Over the size.json": " " * 20 * MAX_BYTES,
        "Nested a million deep.json": "[" * 1_000_000,
        "300,000 keys.json": {f"{n}": 0 for n in range(300_000)} | {"round": 1},
        "49,000 unknown keys.json": {f"key{n}": 0 for n in range(49_000)} | {"round": 1},
        "TOML full of values.toml": "round = [" + "1," * (limits.TOML_BYTES // 2 - 20) + "]",
        "999 by 26 hexes.json": largest_map() | {"rows": {chr(65 + n): [1, 999] for n in range(26)}},
        "A dollar too many, at every other limit.json": largest
        | {"players": [rich, *largest["players"][1:]]},
    }
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            (path := Path(folder, name)).write_text(
                content if isinstance(content, str) else json.dumps(content)
            )
            command = [sys.executable, "-m", "kingsolve", "validate", path]
            runs = [timed(subprocess.run, command, capture_output=True) for _ in range(3)]
            rows.append([path.stem, runs[0][1].returncode, f"{min(seconds for seconds, _ in runs):.2f}"])
    print_table("Refusals", ["File", "Exit status", "Seconds"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["boards", "arena", "refusals"])
    globals()[parser.parse_args().part]()
