"""Limits, results and the faces of the searches that run in the kernels."""
