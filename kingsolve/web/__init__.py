"""The page of ``kingsolve serve``, and the server that answers it."""
