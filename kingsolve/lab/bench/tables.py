"""A run as tables for the terminal, and as CSV."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

from kingsolve.formats.write import dumps_csv
from kingsolve.game.text import align_columns, plain
from kingsolve.lab.bench.positions import SUITE, Row

# The figure, what it is called, how it is written, and the key of its ratio to a baseline.
_KERNELS = (
    ("state_bytes", "State", "{:,} bytes", ""),
    ("copy_ns", "Copy", "{:.1f} ns", "copy_vs_memcpy"),
    ("memcpy_ns", "memcpy of that size", "{:.1f} ns", ""),
    ("hash_ns", "Hash", "{:.1f} ns", ""),
    ("playout_moves_per_s", "Playouts, basic game", "{:,} moves/s", "playout_vs_hearts"),
    ("playout_games_per_s", "", "{:,} games/s", ""),
    ("standard_playout_moves_per_s", "Playouts, standard game", "{:,} moves/s", "standard_playout_vs_hearts"),
    ("standard_playout_games_per_s", "", "{:,} games/s", ""),
    ("hearts_moves_per_s", "OpenSpiel's hearts", "{:,} moves/s", ""),
)

# A column's heading, its key, and its format; text has none.
Column = tuple[str, str, str]
_POSITION = ("Position", "position", "")
_DEPTH = (("Turns", "turns", "d"), ("Decisions", "depth", "d"), ("Seconds", "seconds", ".4f"))
_QUALITY = (("Value", "value", ".3f"), ("Lost", "points_lost", ".1f"), ("Reference", "reference", ""))
_EXPECTIMAX = (
    *_DEPTH,
    ("Nodes", "nodes", ","),
    ("Nodes/s", "nodes_per_s", ","),
    ("EBF", "branching", ".2f"),
    ("EBF/turn", "turn_branching", ".1f"),
    *_QUALITY,
    ("", "cut", ""),
)
_MCTS = (*_DEPTH, ("Simulations", "simulations", ","), ("Stability", "stability", ".0%"), *_QUALITY)
_ROUNDS = (
    ("Engine", "engine", ""),
    ("Seconds", "seconds", ".4f"),
    ("Value", "value", "d"),
    ("Bound", "bound", "d"),
    ("Lost", "points_lost", "d"),
    ("Reference", "reference", ""),
)
_COMPARISON = (("Figure", "figure", ""), ("Before", "before", ",.8g"), ("Now", "now", ",.8g"))
_ROUND_SHARES = (1 / 64, 1 / 16, 1 / 4, float("inf"))  # of the time limit


def to_text(run: Row) -> str:
    depths = [row | {"cut": "" if row["complete"] else "cut short"} for row in run["depth_vs_time"]]
    parts = (
        _kernels(run),
        _search_figures(run),
        _table("Expectimax", _EXPECTIMAX, [row for row in depths if row["engine"] == "expectimax"]),
        _table("MCTS", _MCTS, [row for row in depths if row["engine"] == "mcts"]),
        _table("Round solvers", _ROUNDS, _milestones(run)),
        [plain(f"Skipped {name}: {cause}") for name, cause in run["skipped"].items()],
        _comparison(run["comparison"]) if "comparison" in run else [],
        [setting(run)],
    )
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def setting(run: Row) -> str:
    machine, versions = run["machine"], ", ".join(map(" ".join, run["versions"].items()))
    return f"{machine['cpu']}, {machine['cores']} cores, {machine['system']}; {versions}"


def _kernels(run: Row) -> list[str]:
    if "players" not in run:
        return []
    table = f"{run['players']} players on {run['map'] or 'a map'}, with {run['hexes']:,} hexes"
    lines = [plain(f"{table}, for the kernels' figures")]
    for key, label, form, ratio in _KERNELS:
        if key in run:
            number, unit = form.format(run[key]).split()
            against = f"{run[ratio]:.2f} x {ratio.rpartition('_')[2]}" if ratio in run else ""
            lines.append(f"{label:24}{number:>12} {unit:9}{against}".rstrip())
    return lines


def _search_figures(run: Row) -> list[str]:
    lines = []
    if "mcts_simulations_per_s" in run:
        one, two = run["mcts_simulations_per_s"], run["mcts_2_threads_simulations_per_s"]
        lines.append(f"{'MCTS, 1 thread':24}{one:12,} simulations/s  on {next(iter(SUITE))}")
        lines.append(f"{'MCTS, 2 threads':24}{two:12,} simulations/s  {run['mcts_2_threads_vs_1']:.2f} x one")
    if "signature" in run:
        lines.append(f"{'Signature':24}{run['signature']:12} nodes")
    if "round_signature" in run:
        lines.append(f"{'Round signature':24}{run['round_signature']:12} nodes")
        lines.append(f"{'Advice signature':24}{run['advice_signature']:12} simulations")
    return lines


def _milestones(run: Row) -> list[Row]:
    """Each solve's latest row at a few fixed times, and its last row."""
    shown = []
    for _, solve in groupby(run["bound_vs_time"], itemgetter("position", "engine")):
        rows = list(solve)
        counts = {sum(row["seconds"] <= share * run["seconds"] for row in rows) for share in _ROUND_SHARES}
        shown += [rows[count - 1] for count in sorted(counts) if count]
    return shown


def _comparison(comparison: Row) -> list[str]:
    title = "Against the earlier run" + ("" if comparison["same_machine"] else ", made on another machine")
    columns = (*_COMPARISON, ("Ratio", "ratio", ".2f"))
    return _table(title, columns, comparison["figures"]) or [f"{title}: nothing was measured alike"]


def _table(title: str, columns: Sequence[Column], rows: Sequence[Row]) -> list[str]:
    if not rows:
        return []
    columns = (_POSITION, *columns)
    cells = [[head for head, _, _ in columns]]
    for above, row in zip([{}, *rows], rows, strict=False):
        same = above.get("position") == row["position"]
        repeated = {"position", "reference"} if same else set()
        cells.append(["" if key in repeated else _cell(row[key], form) for _, key, form in columns])
    return [title, *align_columns(cells, right=[index for index, (_, _, form) in enumerate(columns) if form])]


def _cell(value: object, form: str) -> str:
    return "" if value is None else plain(format(value, form))


def to_csv(run: Row) -> str:
    """The rows of both lists. Each has its position's facts and the run's figures, so files can be joined."""
    shared = {key: value for key, value in run.items() if not isinstance(value, list | dict)}
    shared["time_limit"] = shared.pop("seconds")
    shared |= run["machine"] | {f"{name}_version": version for name, version in run["versions"].items()}
    shared |= {f"kernels_{key}": run[key] for key in ("players", "map", "hexes") if key in run}
    facts = {position["name"]: position for position in run["positions"]}
    rows = [
        # The position's players, map and hexes take the place of those that the kernels were timed on.
        row | shared | {key: value for key, value in facts[row["position"]].items() if key != "name"}
        for row in run["depth_vs_time"] + run["bound_vs_time"]
    ]
    return dumps_csv(rows or [shared])
