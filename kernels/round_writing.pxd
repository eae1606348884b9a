# Turns a finished line of the search into a plan, by deciding all that was left open.

from kingsolve._kernels.round_state cimport Ledger, Search

# Writes s.plan. False, with s.plan untouched, if the plan is banned or Eva's links cannot all be laid.
cdef bint write_plan(Search* s, const Ledger* ledger) noexcept nogil
