"""A run of the benchmark as plots: ``plot``."""

import io
import os
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from kingsolve.formats.read import Source, check_path
from kingsolve.formats.write import PLOT_MAKER, check_output, make_folder, write_atomic
from kingsolve.game.arguments import check_flag
from kingsolve.game.errors import BadInput, needs_extra
from kingsolve.game.text import show, unknown
from kingsolve.lab.bench.compare import read_run

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = ("png", "svg", "pdf")
SEARCH_PLOTS = ("depth", "quality", "nodes")
SOLVER_PLOTS = ("round-bounds", "round-quality")

_DOTS_PER_INCH = 150


def plot(
    run: Source,
    folder: str | os.PathLike[str] | None = None,
    *,
    format: str = "png",
    earlier: Sequence[Source] = (),
    force: bool = False,
) -> dict[str, "Figure"]:
    """Draw a run of the benchmark, without measuring. It needs the extra ``plots``.

    Args:
        run: A result of ``benchmark``, or the path of its JSON.
        folder: Where to write a file for each plot. By default nothing is written.
        format: ``"png"``, ``"svg"`` or ``"pdf"``.
        earlier: Other runs, whose searches are overlaid with dashed lines.
        force: Let a plot replace a file that is not a plot.

    Returns:
        Matplotlib's figures by name: ``depth``, ``quality``, ``nodes``, ``round-bounds`` and
        ``round-quality``, as far as the run has rows for them.
    """
    if isinstance(earlier, str) or not isinstance(earlier, Sequence):
        raise BadInput(f"earlier: must be a list of runs, not {show(earlier)}")
    force, runs = (
        check_flag("force", force),
        [read_run(run, "run"), *(read_run(each, "earlier") for each in earlier)],
    )
    names = SEARCH_PLOTS * bool(runs[0]["depth_vs_time"]) + SOLVER_PLOTS * bool(runs[0]["bound_vs_time"])
    check_plots(names, folder, format, force)
    from kingsolve.lab.bench.figures import draw, style

    with style():
        figures = draw(runs)
        for name, figure in figures.items() if folder is not None else ():
            picture = io.BytesIO()
            metadata = {"Software" if format == "png" else "Creator": PLOT_MAKER}
            figure.savefig(picture, format=format, dpi=_DOTS_PER_INCH, metadata=metadata)
            write_atomic(picture.getvalue(), Path(folder or "", f"{name}.{format}"))
    return figures


def check_plots(
    names: Collection[str], folder: str | os.PathLike[str] | None, format: str, force: bool
) -> None:
    """Make the folder, and raise if these plots cannot be drawn, or would replace a file that is no plot."""
    if format not in FORMATS:
        raise BadInput(f"format: {unknown(format, 'a format of plots', FORMATS)}")
    with needs_extra("plots", "Plotting"):
        import matplotlib  # noqa: F401
    if folder is not None:
        check_path("folder", folder)
        make_folder(folder)
        for name in names:
            check_output(Path(folder, f"{name}.{format}"), "plot", force)
