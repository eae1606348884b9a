"""Measurements of kingsolve itself."""

from kingsolve.lab.bench.run import benchmark

__all__ = ["benchmark"]
