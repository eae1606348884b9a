"""Means with intervals."""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean, stdev
from typing import NamedTuple


class Interval(NamedTuple):
    mean: float
    low: float | None  # None for fewer than two values
    high: float | None


def t_quantile(probability: float, freedom: int) -> float:
    """Student's t. From 3 degrees of freedom it is Fisher's expansion: within 1% at 0.975."""
    if freedom == 1:
        return math.tan(math.pi * (probability - 0.5))
    if freedom == 2:
        return (2 * probability - 1) / math.sqrt(2 * probability * (1 - probability))
    z = NormalDist().inv_cdf(probability)
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
    )
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))


def interval(mean: float, deviation: float, count: int, risk: float = 0.05) -> Interval:
    if count < 2:
        return Interval(mean, None, None)
    half = t_quantile(1 - risk / 2, count - 1) * deviation / math.sqrt(count)
    return Interval(mean, mean - half, mean + half)


def mean_interval(values: Sequence[float], risk: float = 0.05) -> Interval:
    return interval(fmean(values), stdev(values) if len(values) > 1 else 0, len(values), risk)


def with_interval(mean: float | None, low: float | None, high: float | None, form: str = ".1f") -> str:
    """As the tables print it."""
    if mean is None:
        return ""
    return f"{mean:{form}}" + ("" if low is None or high is None else f" ({low:{form}} to {high:{form}})")
