# Turns a finished line of the search into a plan, by deciding all that was left open.

from kingsolve._kernels.best_round.context cimport ExactState, Search

# Writes s.plan. False, with s.plan untouched, if the plan is banned or Eva's links cannot all be laid.
cdef bint write_plan(Search* s, const ExactState* ledger) noexcept nogil
