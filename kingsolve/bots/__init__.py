"""Players for the arena and for ``kingsolve play``."""
