"""Measurements of kingsolve itself."""
