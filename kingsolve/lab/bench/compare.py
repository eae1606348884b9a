"""Reading an earlier run of the benchmark, and comparing a run with it."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field

from kingsolve.formats.errors import Strict
from kingsolve.formats.fields import Whole
from kingsolve.formats.normalize import validate_lenient
from kingsolve.formats.read import Source, open_source
from kingsolve.lab.bench.suite import Row

Figure = Annotated[float, Field(ge=0, le=10**15, strict=False)]  # it may come as text, like any number

_KERNEL_FIGURES = ("copy_ns", "hash_ns", "playout_moves_per_s", "standard_playout_moves_per_s")
_SUITE_FIGURES = (
    "mcts_simulations_per_s",
    "mcts_2_threads_vs_1",
    "signature",
    "round_signature",
    "advice_signature",
)


class _Part(Strict):
    model_config = ConfigDict(extra="ignore")  # only what is compared is read


class _Position(_Part):
    name: str
    digest: str


class _Measurement(_Part):
    position: str
    engine: str
    seconds: Figure
    complete: bool
    points_lost: Figure
    turns: Whole | None = None
    budget: Figure | None = None
    simulations: Figure | None = None


class RunFile(_Part):
    format: Literal["kingsolve-bench/1"]
    machine: dict[str, Any]
    seconds: Figure
    suite_digest: str
    positions: list[_Position]
    depth_vs_time: list[_Measurement]
    bound_vs_time: list[_Measurement]
    players: Whole | None = None
    copy_ns: Figure | None = None
    hash_ns: Figure | None = None
    playout_moves_per_s: Figure | None = None
    standard_playout_moves_per_s: Figure | None = None
    mcts_simulations_per_s: Figure | None = None
    mcts_2_threads_vs_1: Figure | None = None
    signature: Figure | None = None
    round_signature: Figure | None = None
    advice_signature: Figure | None = None


def read_run(source: Source) -> RunFile:
    data, origin, _ = open_source(source, "compare")
    return validate_lenient(RunFile, data, origin)


def compare_runs(before: RunFile, figures: Row) -> Row:
    """Compare the figures that both runs measured on the same position, depth, budget, map and edition."""
    now = read_run(figures)
    same_suite = before.suite_digest == now.suite_digest
    keys = _KERNEL_FIGURES * (same_suite and before.players == now.players) + _SUITE_FIGURES * same_suite
    rows = [_row(None, key, getattr(before, key), getattr(now, key)) for key in keys]
    names = {position.digest: position.name for position in before.positions}
    for position in now.positions:
        if position.digest in names:
            old, new = _measurements(before, names[position.digest]), _measurements(now, position.name)
            rows += [_row(position.name, *figure) for figure in _common_figures(old, new)]
    return {"same_machine": before.machine == now.machine, "figures": [row for row in rows if row]}


def _measurements(run: RunFile, name: str) -> dict[tuple[str, float], _Measurement]:
    """The finished measurements by engine and effort."""
    rows = [row for row in run.depth_vs_time + run.bound_vs_time if row.position == name and row.complete]
    return {(row.engine, row.budget or row.turns or 0): row for row in rows}


def _common_figures(
    old: dict[tuple[str, float], _Measurement], new: dict[tuple[str, float], _Measurement]
) -> Iterator[tuple[str, float | None, float | None]]:
    """For each engine, the figures of the greatest effort that both runs have."""
    for engine, effort in dict(sorted(old.keys() & new.keys())).items():
        before, now = old[engine, effort], new[engine, effort]
        if engine == "mcts":
            yield f"mcts simulations in {effort:g} s", before.simulations, now.simulations
            yield f"mcts points lost in {effort:g} s", before.points_lost, now.points_lost
        elif engine == "expectimax":
            yield f"expectimax seconds to turn {effort}", before.seconds, now.seconds
            yield f"expectimax points lost at turn {effort}", before.points_lost, now.points_lost
        else:
            yield f"{engine} seconds to a proof", before.seconds, now.seconds


def _row(position: str | None, figure: str, before: float | None, now: float | None) -> Row | None:
    if before is None or now is None:
        return None
    ratio = round(now / before, 2) if before > 1e-9 else None
    return {"position": position, "figure": figure, "before": before, "now": now, "ratio": ratio}
