"""The benchmark's figures. Importing this needs matplotlib."""

import textwrap
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ticker import FuncFormatter, NullFormatter

from kingsolve.game.text import plain
from kingsolve.lab.bench.positions import Row
from kingsolve.lab.bench.summary import describe_referee, grouped, summarize
from kingsolve.lab.bench.tables import setting

# Okabe and Ito's colours, with a marker each, so that no line is told by its colour alone.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MARKERS = "os^DvPX*"
_COLUMNS = 3
_MOST_PANELS = 24
_LONGEST_NAME = 48
_MIN_SECONDS = 1e-5  # a log axis has no 0
_CAPTION_WIDTH = 150  # letters
_SECONDS = "Seconds for a decision"


def style() -> AbstractContextManager[None]:
    return matplotlib.rc_context(
        {
            "text.parse_math": False,  # a name may hold dollar signs
            "pdf.fonttype": 42,
            "axes.grid": True,
            "grid.alpha": 0.25,
            "axes.spines.top": False,
            "axes.spines.right": False,
        }
    )


def draw(runs: Sequence[Row]) -> dict[str, Figure]:
    """The first run's figures, with the other runs' searches overlaid."""
    run, figures = runs[0], {}
    if rows := run["depth_vs_time"]:
        summaries = [summarize(each["depth_vs_time"]) for each in runs]
        count = len({row["position"] for row in rows})
        means = f"Means over {count} position{'s' * (count != 1)}; bands are 95% intervals."
        hollow = "A point is hollow if most of its searches were cut short."
        capped = "Playouts stop at the end of the round." * any(row["horizon_end"] == "round" for row in rows)
        panels = {
            "depth": (
                [
                    ("seconds", "turns", "Depth of the tree, in turns"),
                    ("seconds", "horizon", "Horizon, in turns"),
                ],
                f"{hollow} {capped}",
            ),
            "quality": ([("seconds", "points_lost", "Points of lead lost")], ""),
            "nodes": ([("turns", "nodes", "Nodes")], hollow),
        }
        referees = f"Referee: {describe_referee(rows)}." + "".join(
            f" Earlier run {age}: {describe_referee(each['depth_vs_time'])}."
            for age, each in enumerate(runs)
            if age and each["depth_vs_time"]
        )
        for name, (each, remark) in panels.items():
            filled = [panel for panel in each if any(row[panel[1]] is not None for row in summaries[0])]
            figures[name] = _search_figure(summaries, filled or each)
            _finish(figures[name], f"{means} {remark} {referees} {setting(run)}.")
    if rows := run["bound_vs_time"]:
        for name, panel, unit in (
            ("round-bounds", _bounds, "Score less the best"),
            ("round-quality", _losses, "Points lost"),
        ):
            figures[name] = _solver_figure(rows, panel, unit)
            _finish(figures[name], f"Referee: {describe_referee(rows)}. {setting(run)}.")
    return figures


def _look(number: int) -> dict[str, Any]:
    return {
        "color": _COLOURS[number % len(_COLOURS)],
        "marker": _MARKERS[number % len(_MARKERS)],
        "markersize": 5,
    }


def _search_figure(summaries: Sequence[list[Row]], panels: Sequence[tuple[str, str, str]]) -> Figure:
    figure = Figure(figsize=(8, 4.6), layout="constrained")
    engines = list(dict.fromkeys(row["engine"] for summary in summaries for row in summary))
    all_axes = figure.subplots(1, len(panels), sharex=True, sharey=True, squeeze=False)[0]
    for axes, (x, y, label) in zip(all_axes, panels, strict=True):
        for age, summary in enumerate(summaries):
            for (engine, _), rows in grouped(summary, "engine", "unit").items():
                name = _short(str(engine)) + (f", earlier run {age}" if age else "")
                _curve(axes, rows, x, y, name, _look(engines.index(engine)), is_earlier=age > 0)
        axes.set(xlabel=_SECONDS if x == "seconds" else "Depth of the tree, in turns", ylabel=label)
        if x == "seconds":
            _log_seconds(axes)
    if panels[0][1] == "nodes" and all_axes[0].get_lines():
        all_axes[0].set_yscale("log")
        all_axes[0].yaxis.set_major_formatter(FuncFormatter(lambda nodes, _: f"{nodes:,.0f}"))
        all_axes[0].yaxis.set_minor_formatter(NullFormatter())
    else:
        all_axes[0].set_ylim(bottom=0)
    return figure


def _curve(
    axes: Axes, rows: list[Row], x: str, y: str, name: str, look: dict[str, Any], is_earlier: bool
) -> None:
    rows = [row for row in rows if row[x] is not None and row[y] is not None and (y != "nodes" or row[y])]
    if not rows:
        return
    xs = [max(row[x], _MIN_SECONDS) for row in rows]
    axes.plot(xs, [row[y] for row in rows], "--" if is_earlier else "-", label=name, **look)
    ends = ("low", "high") if y == "points_lost" else (f"{y}_low", f"{y}_high")
    low, high = ([row[y] if row[end] is None else row[end] for row in rows] for end in ends)
    floor = [max(each, row[y] / 10 if y == "nodes" else 0) for each, row in zip(low, rows, strict=True)]
    if len(rows) > 1:
        axes.fill_between(
            xs, floor, high, color=look["color"], alpha=0.07 if is_earlier else 0.15, linewidth=0
        )
    else:
        axes.vlines(xs, floor, high, color=look["color"], alpha=0.5)
    for at, row in zip(xs, rows, strict=True):
        if row["cut_short"] > 0.5 and y != "points_lost":
            axes.plot(at, row[y], markerfacecolor="white", **look)


def _solver_figure(rows: Sequence[Row], panel: Callable[[Axes, list[Row]], None], unit: str) -> Figure:
    """A panel for each position, on the same scales."""
    positions = list(grouped(rows, "position").items())[:_MOST_PANELS]
    columns = min(len(positions), _COLUMNS)
    lines = -(-len(positions) // columns)
    figure = Figure(figsize=(8, 1.6 + 1.8 * lines), layout="constrained")
    for number, ((name,), own) in enumerate(positions):
        first = figure.axes[0] if number else None
        axes = figure.add_subplot(lines, columns, number + 1, sharex=first, sharey=first)
        panel(axes, own)
        _log_seconds(axes)
        axes.set_yscale("symlog", linthresh=1, linscale=0.5)
        axes.yaxis.set_major_formatter(FuncFormatter(lambda points, _: f"{points:g}"))
        axes.set_title(_short(str(name), 30), fontsize=9)
        axes.set(
            xlabel="Seconds" if number + columns >= len(positions) else "",
            ylabel="" if number % columns else unit,
        )
    return figure


def _steps(axes: Axes, rows: list[Row], values: list[float], label: str, dashed: bool = False) -> None:
    """A solver's plan or bound holds until the next."""
    look = _look(2 + (rows[0]["engine"] == "cpsat"))
    if dashed:
        look.update(marker="", linestyle="--")
    times = [max(row["seconds"], _MIN_SECONDS) for row in rows]
    axes.plot(times, values, label=_short(label), drawstyle="steps-post", **look)


def _bounds(axes: Axes, rows: list[Row]) -> None:
    best = rows[0]["value"] + rows[0]["points_lost"]
    for (engine,), own in grouped(rows, "engine").items():
        for key in ("value", "bound"):
            _steps(axes, own, [row[key] - best for row in own], f"{engine}: {key}", dashed=key == "bound")


def _losses(axes: Axes, rows: list[Row]) -> None:
    for (engine,), own in grouped(rows, "engine").items():
        _steps(axes, own, [row["points_lost"] for row in own], str(engine))


def _log_seconds(axes: Axes) -> None:
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda seconds, _: f"{seconds:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())


def _finish(figure: Figure, caption: str) -> None:
    lines = {str(line.get_label()): line for axes in figure.axes for line in axes.get_lines()}
    keys = {label: line for label, line in lines.items() if not label.startswith("_")}
    if keys:
        columns = max(1, min(len(keys), 90 // (8 + max(map(len, keys)))))
        figure.legend(keys.values(), keys, loc="outside upper center", ncols=columns, frameon=False)
    figure.supxlabel(textwrap.fill(_drawable(" ".join(caption.split())), _CAPTION_WIDTH), fontsize=7)


def _short(name: str, most: int = _LONGEST_NAME) -> str:
    shown = _drawable(name)
    return shown if len(shown) <= most else f"...{shown[-most:]}"


def _drawable(text: str) -> str:
    """Escape the characters that the font lacks, which would draw as empty boxes with a warning."""
    letters = get_font(findfont(FontProperties())).get_charmap()
    return "".join(c if ord(c) in letters else c.encode("unicode_escape").decode() for c in plain(text))
