"""Means over the positions, with intervals. A position is one observation, however often it was repeated."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import NormalDist, fmean, median

from kingsolve.lab.bench.positions import Row
from kingsolve.lab.statistics import mean_interval

TIME_SHARES = (1 / 64, 1 / 16, 1 / 4, 1)  # the default budgets, as shares of the longest

_Z = NormalDist().inv_cdf(0.975)
_DIGITS = {"turns": 2, "depth": 1, "horizon": 2, "seconds": 6, "nodes": 0, "work": 0}


def grouped(rows: Iterable[Row], *keys: str) -> dict[tuple[object, ...], list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[key] for key in keys)].append(row)
    return groups


def by_position(rows: Iterable[Row], figure: Callable[[Row], float | None]) -> dict[object, float]:
    """The mean over each position's rows that have the figure."""
    values = {
        name: [v for row in own if (v := figure(row)) is not None]
        for (name,), own in grouped(rows, "position").items()
    }
    return {name: fmean(each) for name, each in values.items() if each}


def _column(rows: Sequence[Row], key: str) -> dict[object, float]:
    return by_position(rows, lambda row: row.get(key))


def _rounded(value: float | None, digits: int) -> float | None:
    return None if value is None else round(value, digits) + 0.0


def summarize(rows: Sequence[Row]) -> list[Row]:
    """A row for each engine and budget."""
    engines = list(dict.fromkeys(row["engine"] for row in rows))
    summary = []
    for (engine, unit, budget), own in grouped(rows, "engine", "unit", "budget").items():
        losses = list(_column(own, "points_lost").values())
        mean, low, high = mean_interval(losses)
        error = math.sqrt(fmean((row.get("points_lost_error") or 0) ** 2 for row in own))
        if low is None or high is None:  # one position: only the referee's error is known
            low, high = mean - _Z * error, mean + _Z * error
        row: Row = {"engine": engine, "unit": unit, "budget": budget, "positions": len(losses)}
        row |= {"points_lost": round(mean, 2), "low": round(max(0.0, low), 2), "high": round(high, 2)}
        row["referee_error"] = round(error, 2)
        for key, digits in _DIGITS.items():
            values = list(_column(own, key).values())
            figures = mean_interval(values) if values else (None, None, None)
            names = (key, f"{key}_low", f"{key}_high")
            row |= {name: _rounded(value, digits) for name, value in zip(names, figures, strict=True)}
        row["cut_short"] = round(fmean(not each["complete"] for each in own), 2)
        row["at_round_end"] = round(fmean(each.get("horizon_end") is not None for each in own), 2)
        summary.append(row)
    return sorted(summary, key=lambda row: (engines.index(row["engine"]), row["unit"], row["budget"]))


def differences(rows: Sequence[Row]) -> list[Row]:
    """The points that each engine loses beyond the first, paired by position, at each shared budget."""
    groups, found = grouped(rows, "engine", "unit", "budget"), []
    for row in summarize(rows):
        engine, unit, budget, first = row["engine"], row["unit"], row["budget"], rows[0]["engine"]
        if engine != first and (first, unit, budget) in groups:
            own, other = (_column(groups[name, unit, budget], "points_lost") for name in (engine, first))
            if not (pairs := [own[name] - other[name] for name in own if name in other]):
                continue
            mean, low, high = (_rounded(value, 2) for value in mean_interval(pairs))
            names: Row = {"engine": engine, "against": first, "unit": unit, "budget": budget}
            found.append(names | {"points_lost": mean, "low": low, "high": high})
    return found


def summarize_solvers(rows: Sequence[Row], seconds: float) -> list[Row]:
    """Where each round solver stood at a few times, over the positions in which it had a plan by then."""
    summary = []
    for (engine,), own in grouped(rows, "engine").items():
        solves = grouped(own, "position").values()
        for share in TIME_SHARES:
            # A solve's last row comes just after its limit.
            reached = (
                [row for row in each if share == 1 or row["seconds"] <= share * seconds] for each in solves
            )
            if latest := [each[-1] for each in reached if each]:
                mean, low, high = mean_interval([row["points_lost"] for row in latest])
                summary.append(
                    {
                        "engine": engine,
                        "budget": share * seconds,
                        "positions": len(latest),
                        "proved": sum(row["complete"] for row in latest),
                        "points_lost": mean,
                        "low": low and max(0.0, low),
                        "high": high,
                        "gap": median(row["bound"] - row["value"] for row in latest),
                    }
                )
    return summary


def describe_referee(rows: Sequence[Row]) -> str:
    """Who judged these rows, and how well."""
    parts = []
    for (reference,), own in grouped(rows, "reference").items():
        count, errors = len({row["position"] for row in own}), [row.get("points_lost_error") for row in own]
        known = [error for error in errors if error]
        error = f", error {math.sqrt(fmean(e * e for e in known)):.1f} points a verdict" if known else ""
        parts.append(f"{reference} on {count} position{'s' * (count != 1)}{error}")
    return "; ".join(parts)
