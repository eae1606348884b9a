"""Reading a saved run, and comparing two runs. A difference is claimed only where it exceeds the noise.

A machine's speed drifts between runs by more than most changes to the code. So each time is divided by that
of a yardstick, a fixed task without kingsolve's code, which was timed next to it.
"""

import math
from collections.abc import Iterator, Sequence
from operator import itemgetter
from statistics import NormalDist, fmean
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import ConfigDict, Field, model_validator

from kingsolve.formats.errors import Strict
from kingsolve.formats.fields import Whole
from kingsolve.formats.normalize import validate_lenient
from kingsolve.formats.read import Source, open_source
from kingsolve.lab.bench.positions import Row
from kingsolve.lab.bench.referee import PROVED
from kingsolve.lab.bench.summary import by_position, grouped
from kingsolve.lab.statistics import mean_interval

Figure = Annotated[float, Field(ge=0, le=10**18, strict=False)]  # it may come as text, like any number
Points = Annotated[float, Field(ge=-(10**18), le=10**18, strict=False)]

_RISK = 0.05  # of claiming any difference between two runs of the same code
# Standard deviations of the log of a ratio between two such runs, which averaging does not remove.
_DRIFT = 0.035
_SINGLE_DRIFT = 0.075  # of a figure that is timed once
_DRIFT_WITHOUT_YARDSTICK = 0.15
_UNCORRECTED = 0.15  # the share of a change in the machine's speed that the yardstick may misjudge
_KERNEL_FIGURES = ("copy_ns", "hash_ns", "playout_moves_per_s", "standard_playout_moves_per_s")
_THREAD_FIGURES = ("mcts_simulations_per_s", "mcts_2_threads_vs_1")
_TABLES = ("depth_vs_time", "bound_vs_time")
_SIGNATURES = ("signature", "round_signature", "advice_signature")


class _Part(Strict):
    model_config = ConfigDict(extra="ignore")  # only what is compared or drawn is read


class _Position(_Part):
    name: str
    digest: str


class _Row(_Part):
    position: str
    engine: str
    seconds: Figure
    complete: bool
    points_lost: Figure
    reference: str
    yardstick: Figure | None = None


class _SearchRow(_Row):
    unit: Literal["seconds", "work", "depth"] | None = None
    budget: Figure | None = None
    turns: Figure | None = None
    depth: Figure | None = None
    horizon: Figure | None = None
    horizon_end: str | None = None
    nodes: Figure | None = None
    work: Figure | None = None
    simulations: Figure | None = None
    points_lost_error: Figure | None = None
    points_lost_to_referee: Points | None = None

    @model_validator(mode="after")
    def _has_budget(self) -> Self:
        if self.unit and self.budget is None:
            raise ValueError("a row with a unit needs a budget")
        return self


class _SolverRow(_Row):
    value: Points
    bound: Points


class RunFile(_Part):
    format: Literal["kingsolve-bench/1"]
    machine: dict[str, Any]
    versions: dict[str, str]
    seconds: Figure
    suite_digest: str
    positions: list[_Position]
    depth_vs_time: list[_SearchRow]
    bound_vs_time: list[_SolverRow]
    players: Whole | None = None
    kernels_yardstick: Figure | None = None
    copy_ns: Figure | None = None
    hash_ns: Figure | None = None
    playout_moves_per_s: Figure | None = None
    standard_playout_moves_per_s: Figure | None = None
    mcts_simulations_per_s: Figure | None = None
    mcts_2_threads_vs_1: Figure | None = None
    signature: Figure | None = None
    round_signature: Figure | None = None
    advice_signature: Figure | None = None


def read_run(source: Source, what: str = "compare") -> Row:
    """The checked figures of a saved run."""
    data, origin, _ = open_source(source, what)
    run = validate_lenient(RunFile, data, origin).model_dump()
    for row in run["depth_vs_time"]:
        if row["unit"] is None:  # 0.1.0 has a row for each depth of expectimax, and each time of MCTS
            row |= {"unit": "seconds"} if row["budget"] else {"unit": "depth", "budget": row["turns"] or 0}
        if row["points_lost_to_referee"] is None:
            row["points_lost_to_referee"] = row["points_lost"]
    return run


class _Change(NamedTuple):
    """``changes`` has a value for each position: the log of a ratio if there is a ``drift``, else points."""

    position: object
    figure: str
    before: float
    now: float
    changes: Sequence[float]
    drift: float | None


def compare_runs(before: Row, now: Row) -> Row:
    """The figures that both runs measured alike, from ``read_run``. Positions are matched by digest."""
    if before["versions"].get("python") != now["versions"].get("python"):  # the yardstick's code differs
        tables = {key: [row | {"yardstick": None} for row in before[key]] for key in _TABLES}
        before = before | tables | {"kernels_yardstick": None}
    names = {position["digest"]: position["name"] for position in now["positions"]}
    renamed = {each["name"]: names[each["digest"]] for each in before["positions"] if each["digest"] in names}
    old = {
        table: [
            row | {"position": renamed[row["position"]]}
            for row in before[table]
            if row["position"] in renamed
        ]
        for table in _TABLES
    }
    changes = [
        *_kernels(before, now),
        *_searches(old["depth_vs_time"], now["depth_vs_time"]),
        *_proofs(old["bound_vs_time"], now["bound_vs_time"]),
    ]
    rows = [_row(change, _RISK / len(changes)) for change in changes]
    for key in (_THREAD_FIGURES + _SIGNATURES) * (before["suite_digest"] == now["suite_digest"]):
        if before[key] and now[key]:
            figures = {"before": before[key], "now": now[key], "ratio": round(now[key] / before[key], 2)}
            figures |= dict.fromkeys(("change", "low", "high"))
            differs = key in _SIGNATURES and before[key] != now[key]  # the others' noise is not known
            rows.append({"position": None, "figure": key} | figures | {"differs": differs})
    differs = any(row["differs"] for row in rows)
    referees = [{row["reference"] for row in run["depth_vs_time"]} - {PROVED} for run in (before, now)]
    return {
        "same_machine": before["machine"] == now["machine"],
        "same_referee": referees[0] == referees[1] or not all(referees),
        "differs": differs,
        "figures": rows,
    }


def _row(change: _Change, risk: float) -> Row:
    mean, _, high = mean_interval(change.changes, risk)
    half = None if high is None else high - mean
    if change.drift is not None:
        drift = change.drift if half is not None else max(change.drift, _SINGLE_DRIFT)
        half = math.hypot(half or 0, NormalDist().inv_cdf(1 - risk / 2) * drift)
    ends = (None, None) if half is None else (mean - half, mean + half)
    shown = [
        None if each is None else round(each if change.drift is None else math.exp(each), 3)
        for each in (mean, *ends)
    ]
    return {
        "position": change.position,
        "figure": change.figure,
        "before": float(f"{change.before:.4g}"),
        "now": float(f"{change.now:.4g}"),
        "ratio": round(change.now / change.before, 2) if change.before > 1e-9 else None,
        **dict(zip(("change", "low", "high"), shown, strict=True)),
        "differs": half is not None and abs(mean) > half + 1e-9,
    }


def _kernels(before: Row, now: Row) -> Iterator[_Change]:
    if before["suite_digest"] != now["suite_digest"]:
        return
    for key in _KERNEL_FIGURES * (before["players"] == now["players"]):
        if before[key] and now[key]:
            change, drift = math.log(now[key] / before[key]), _DRIFT_WITHOUT_YARDSTICK
            if before["kernels_yardstick"] and now["kernels_yardstick"]:
                slower = math.log(now["kernels_yardstick"] / before["kernels_yardstick"])
                change += -slower if key.endswith("_ns") else slower
                drift = _SINGLE_DRIFT + abs(slower) / 3  # a busy core slows each loop by its own amount
            yield _Change(None, key, before[key], now[key], [change], drift)


def _searches(old: Sequence[Row], new: Sequence[Row]) -> Iterator[_Change]:
    """For each engine, over the positions and budgets that both runs have: its speed and its points lost."""
    keys = ("position", "engine", "unit", "budget")
    shared = grouped(old, *keys).keys() & grouped(new, *keys).keys()
    runs = [
        grouped((row for row in rows if tuple(map(row.get, keys)) in shared), "engine") for rows in (old, new)
    ]
    for key, now in runs[1].items():
        before, engine = runs[0][key], key[0]
        size = next(
            (size for size in ("work", "simulations") if all(row[size] for row in before + now)), None
        )
        timed = [
            [row | {"seconds": row["seconds"] * 1e6 / row[size] if size else row["seconds"]} for row in rows]
            for rows in (before, now)
        ]
        yield from _times(f"{engine} seconds" + (f" for a million {size}" if size else ""), *timed)
        if {row["reference"] for row in before} == {row["reference"] for row in now}:
            # points_lost also depends on what the run's other engines found.
            one, other = (by_position(rows, itemgetter("points_lost_to_referee")) for rows in (before, now))
            changes = [other[name] - one[name] for name in one]
            means = fmean(one.values()), fmean(other.values())
            yield _Change(_only(one), f"{engine} points lost", *means, changes, None)


def _proofs(old: Sequence[Row], new: Sequence[Row]) -> Iterator[_Change]:
    before, now = (grouped((row for row in rows if row["complete"]), "engine") for rows in (old, new))
    for key, rows in now.items():
        yield from _times(f"{key[0]} seconds to a proof", before.get(key, []), rows)


def _times(figure: str, before: Sequence[Row], now: Sequence[Row]) -> Iterator[_Change]:
    """Geometric means, paired by position."""

    def logs(rows: Sequence[Row], key: str) -> dict[object, float]:
        return by_position(rows, lambda row: math.log(row[key]) if row[key] else None)

    one, other = logs(before, "seconds"), logs(now, "seconds")
    if not (names := [name for name in one if name in other]):
        return
    changes, drift = [other[name] - one[name] for name in names], _DRIFT_WITHOUT_YARDSTICK
    if all(row["yardstick"] for row in (*before, *now)):
        was, became = logs(before, "yardstick"), logs(now, "yardstick")
        changes = [change - became[name] + was[name] for name, change in zip(names, changes, strict=True)]
        drift = math.hypot(_DRIFT, _UNCORRECTED * fmean(became[name] - was[name] for name in names))
    means = (math.exp(fmean(each[name] for name in names)) for each in (one, other))
    yield _Change(_only(dict.fromkeys(names, 0.0)), figure, next(means), next(means), changes, drift)


def _only(positions: dict[object, float]) -> object:
    return next(iter(positions)) if len(positions) == 1 else None
