"""A run as tables for the terminal, and as CSV."""

from collections.abc import Sequence

from kingsolve.formats.write import dumps_csv
from kingsolve.game.text import align_columns, plain
from kingsolve.lab.bench.positions import SUITE, Row
from kingsolve.lab.bench.summary import describe_referee, summarize_solvers
from kingsolve.lab.statistics import with_interval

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
_GRACE = 0.005  # seconds; every search has a least cost


def to_text(run: Row) -> str:
    parts = (
        _kernels(run),
        _search_figures(run),
        _searches(run),
        _differences(run["differences"]),
        _solvers(run),
        [plain(f"Skipped {name}: {cause}") for name, cause in run["skipped"].items()],
        _comparison(run["comparison"]) if "comparison" in run else [],
        [setting(run)],
    )
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def setting(run: Row) -> str:
    machine, versions = run["machine"], ", ".join(map(" ".join, run["versions"].items()))
    cpu, cores, system = (machine.get(key, "?") for key in ("cpu", "cores", "system"))
    return f"{cpu}, {cores} cores, {system}; {versions}"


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


def _searches(run: Row) -> list[str]:
    if not (rows := run["summary"]):
        return []
    cells = [
        (
            row["engine"],
            _budget(row),
            _number(row["seconds"], ".4f") + " !"[_overran(row)],
            _number(row["turns"], ".1f") + " *"[row["cut_short"] > 0.5],
            _number(row["horizon"], ".1f") + " |"[row["at_round_end"] > 0.5],
            _number(row["nodes"] or None, ",.0f"),
            _number(row["work"], ",.0f"),
            _lost(row),
        )
        for row in rows
    ]
    headings = ("Engine", "Budget", "Seconds ", "Tree ", "Horizon ", "Nodes", "Work", "Points lost (95%)")
    count = len(run["positions"])
    title = f"Means over {count} position{'s' * (count != 1)}. Tree and horizon are depths in turns."
    marks = (
        ("cut_short", "* The limit ended most searches before the depth asked for, or before depth 1."),
        (
            "at_round_end",
            "| Most searches reached the round's end, where playouts stop, or the game's.",
        ),
    )
    notes = [note for key, note in marks if any(row[key] > 0.5 for row in rows)]
    if any(map(_overran, rows)):
        notes.append("! The engine took far more than its time, so this row is no fair comparison.")
    return [*_table(title, headings, cells), *notes, f"Referee: {run['referee']}."]


def _overran(row: Row) -> bool:
    return bool(row["unit"] == "seconds" and row["seconds"] > 1.5 * row["budget"] + _GRACE)


def _differences(rows: Sequence[Row]) -> list[str]:
    if not rows:
        return []
    cells = [(row["engine"], _budget(row), _lost(row, "+.1f")) for row in rows]
    title = f"Against {rows[0]['against']}, paired by position, by the same referee"
    return _table(title, ("Engine", "Budget", "More points lost (95%)"), cells)


def _solvers(run: Row) -> list[str]:
    if not (rows := run["bound_vs_time"]):
        return []
    cells = [
        (
            row["engine"],
            f"{row['budget']:.3g} s",
            row["positions"],
            row["proved"],
            f"{row['gap']:.1f}",
            _lost(row),
        )
        for row in summarize_solvers(rows, run["seconds"])
    ]
    headings = ("Engine", "After", "With a plan", "Proved", "Median gap to the bound", "Points lost (95%)")
    return [*_table("Round solvers", headings, cells), f"Referee: {describe_referee(rows)}."]


def _comparison(comparison: Row) -> list[str]:
    title = "Against the earlier run" + ("" if comparison["same_machine"] else ", made on another machine")
    if not comparison["figures"]:
        return [f"{title}: nothing was measured alike"]
    cells = [
        (
            row["figure"],
            format(row["before"], ",.8g"),
            format(row["now"], ",.8g"),
            with_interval(
                row["change"], row["low"], row["high"], "+.1f" if "lost" in row["figure"] else ".2f"
            ),
            "differs" if row["differs"] else "",
        )
        for row in comparison["figures"]
    ]
    verdict = (
        "Marked figures differ beyond" if comparison["differs"] else "No figure is shown to differ beyond"
    )
    note = "A change is in points, or else a ratio that allows for the machine's speed."
    lines = [*_table(title, ("Figure", "Before", "Now", "Change", ""), cells), f"{note} {verdict} the noise."]
    if not comparison["same_referee"]:
        lines.append("Points lost are not compared, because the runs had different referees.")
    return lines


def _budget(row: Row) -> str:
    budget = row["budget"]
    return {"seconds": f"{budget:.3g} s", "work": f"{budget:,.0f} work", "depth": f"depth {budget:g}"}[
        row["unit"]
    ]


def _lost(row: Row, form: str = ".1f") -> str:
    return with_interval(row["points_lost"], row["low"], row["high"], form)


def _number(value: float | None, form: str) -> str:
    return "" if value is None else format(value, form)


def _table(title: str, headings: Sequence[str], rows: Sequence[Sequence[object]]) -> list[str]:
    cells = [headings, *([plain(str(cell)) for cell in row] for row in rows)]
    return [plain(title), *align_columns(cells, right=range(1, len(headings)))]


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
