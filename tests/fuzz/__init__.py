"""Fuzzing of kingsolve's readers: ``python -m tests.fuzz TARGET --seconds 600``.

A target is a module with ``seeds()``, the inputs to start from, and ``run(dice)``, which tries one input
inside ``scratch.confined()``. It returns whether the input was accepted; whatever it raises is a finding.
"""

TARGETS = ("files", "notation", "engine", "pickles")
