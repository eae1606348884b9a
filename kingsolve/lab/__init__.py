"""Measurements of the searches: depth and quality against time, and strength against both."""

from kingsolve.lab.bench.plots import plot
from kingsolve.lab.bench.positions import sample_positions, suite_positions
from kingsolve.lab.bench.run import benchmark
from kingsolve.lab.strength import ladder

__all__ = ["benchmark", "ladder", "plot", "sample_positions", "suite_positions"]
