"""A run of the benchmark as plots. Importing this needs matplotlib."""

import io
import os
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from kingsolve.formats.write import check_output, make_folder, write_atomic
from kingsolve.game.text import plain
from kingsolve.lab.bench.suite import Row
from kingsolve.lab.bench.tables import setting

_COLOURS = {"expectimax": "#0072b2", "mcts": "#d55e00", "search": "#009e73", "cpsat": "#cc79a7"}
_MARKERS = {"expectimax": "o", "mcts": "s", "search": "^", "cpsat": "D"}
_ENGINES = {
    **dict.fromkeys(("depth", "quality"), ("expectimax", "mcts")),
    **dict.fromkeys(("round-bounds", "round-quality"), ("search", "cpsat")),
}
_COLUMNS = 3
_MOST_PANELS = 24
_LONGEST_NAME = 32
_MIN_SECONDS = 1e-5  # a log axis has no 0

Panel = Callable[[Axes, list[Row]], None]


def check_plots(parts: Collection[str], folder: str | os.PathLike[str], force: bool = False) -> None:
    """Make the folder, and raise if a plot of these parts would replace a file that is no plot."""
    make_folder(folder)
    for name, engines in _ENGINES.items():
        if any(engine in parts for engine in engines):
            check_output(Path(folder, f"{name}.png"), "plot", force)


def write_plots(run: Row, folder: str | os.PathLike[str], force: bool = False) -> None:
    """A PNG file for each plot that the run has rows for."""
    with matplotlib.rc_context({"text.parse_math": False}):  # a file's name may hold dollar signs
        for name, figure in draw(run).items():
            picture, path = io.BytesIO(), Path(folder, f"{name}.png")
            figure.savefig(picture, format="png", dpi=110)
            check_output(path, "plot", force)
            write_atomic(picture.getvalue(), path)


def draw(run: Row) -> dict[str, Figure]:
    depths, bounds = run["depth_vs_time"], run["bound_vs_time"]
    hollow = "" if all(row["complete"] for row in depths) else "; a hollow point was cut short"
    plots = {
        "depth": (depths, _depth, f"Depth against time (the numbers are turns{hollow})", "Decisions ahead"),
        "quality": (depths, _quality, "The game searches: quality against time", "Points of lead lost"),
        "round-bounds": (bounds, _bounds, "The round solvers: value and bound against time", "Score"),
        "round-quality": (bounds, _quality, "The round solvers: quality against time", "Points lost"),
    }
    return {name: _figure(run, *plot) for name, plot in plots.items() if plot[0]}


def _figure(run: Row, rows: Sequence[Row], panel: Panel, title: str, unit: str) -> Figure:
    """A panel for each position."""
    names = list(dict.fromkeys(row["position"] for row in rows))
    if len(names) > _MOST_PANELS:
        names, title = names[:_MOST_PANELS], f"{title}: the first {_MOST_PANELS} positions"
    columns = min(len(names), _COLUMNS)
    lines = -(-len(names) // columns)
    # check_output recognises an earlier plot by this size.
    figure = Figure(figsize=(10, 1.2 + 2.5 * lines), layout="constrained")
    for number, name in enumerate(names):
        axes = figure.add_subplot(lines, columns, number + 1, sharex=figure.axes[0] if number else None)
        axes.set_xscale("log")
        panel(axes, [row for row in rows if row["position"] == name])
        shown = _drawable(name)
        axes.set_title(shown if len(shown) <= _LONGEST_NAME else f"...{shown[-_LONGEST_NAME:]}", fontsize=10)
        axes.set_xlabel("Seconds" if number + columns >= len(names) else "")
        axes.set_ylabel("" if number % columns else unit)
        axes.xaxis.set_major_formatter(FuncFormatter(lambda seconds, _: f"{seconds:g}"))
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
    keys = {str(line.get_label()): line for axes in figure.axes for line in axes.get_lines()}
    keys = {label: line for label, line in keys.items() if not label.startswith("_")}
    figure.suptitle(title)
    figure.legend(
        keys.values(),
        keys,
        loc="outside lower center",
        ncols=len(keys),
        frameon=False,
        title=_drawable(setting(run)),
        title_fontsize=8,
    )
    return figure


def _drawable(text: str) -> str:
    """Escape the characters that the font lacks, which would draw as empty boxes with a warning."""
    letters = get_font(findfont(FontProperties())).get_charmap()
    return "".join(c if ord(c) in letters else c.encode("unicode_escape").decode() for c in plain(text))


def _by_engine(rows: list[Row]) -> dict[str, list[Row]]:
    groups = {engine: [row for row in rows if row["engine"] == engine] for engine in _COLOURS}
    return {engine: group for engine, group in groups.items() if group}


def _curve(axes: Axes, rows: list[Row], key: str, label: str, dashed: bool = False) -> None:
    engine = rows[0]["engine"]
    axes.plot(
        [max(row["seconds"], _MIN_SECONDS) for row in rows],
        [row[key] for row in rows],
        label=label,
        color=_COLOURS[engine],
        marker="" if dashed else _MARKERS[engine],
        markersize=5,
        linestyle="--" if dashed else "-",
        drawstyle="steps-post" if "bound" in rows[0] else "default",  # a solver's plan holds until the next
    )


def _depth(axes: Axes, rows: list[Row]) -> None:
    for engine, group in _by_engine(rows).items():
        _curve(axes, group, "depth", engine)
        colour, offset = _COLOURS[engine], (-7, 5) if engine == "expectimax" else (4, -11)
        for row in group:
            at = max(row["seconds"], _MIN_SECONDS), row["depth"]
            axes.annotate(str(row["turns"]), at, offset, textcoords="offset points", color=colour, fontsize=9)
            if not row["complete"]:
                axes.plot(*at, marker=_MARKERS[engine], markersize=5, color=colour, markerfacecolor="white")
    deepest = max(1, *(row["depth"] for row in rows))
    axes.set_ylim(-0.12 * deepest, 1.15 * deepest)
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))


def _bounds(axes: Axes, rows: list[Row]) -> None:
    for engine, group in _by_engine(rows).items():
        _curve(axes, group, "value", f"{engine}: value")
        _curve(axes, group, "bound", f"{engine}: bound", dashed=True)
    # The first bound is many times the optimum, and would flatten the rest.
    low, high = min(row["value"] for row in rows), max(row["value"] for row in rows)
    span = max(high - low, 5)
    axes.set_ylim(low - 0.1 * span, high + 0.8 * span)


def _quality(axes: Axes, rows: list[Row]) -> None:
    for engine, group in _by_engine(rows).items():
        _curve(axes, group, "points_lost", engine)
    # Linear up to 1, since the best choices lose nothing.
    axes.set_yscale("symlog", linthresh=1, linscale=0.5)
    axes.set_ylim(-0.2, 2 * max(5, *(row["points_lost"] for row in rows)))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda points, _: f"{points:g}"))
