# Turns a leaf of the search into a plan, by choosing the cards, hexes and depot sites that were left open.

from kingsolve._kernels.best_round.context cimport ExactState, Search

# Writes s.best_plan. False, with that untouched, if the plan is banned or Eva's links cannot all be laid.
cdef bint extract_plan(Search* s, const ExactState* state) noexcept nogil
