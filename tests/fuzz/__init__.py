"""Fuzzing of kingsolve's readers: ``python -m tests.fuzz TARGET --seconds 600``.

A target is a module with ``seeds()``, the inputs to start from, and ``run(fdp)``, which tries one input
inside ``sandbox.confined()``. It returns whether the input was accepted; whatever it raises is a finding.
"""

TARGETS = ("files", "notation", "engine", "pickles")
