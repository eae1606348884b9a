# What a ledger is worth: exactly at the end of the round, and at most before it.

from kingsolve._kernels.bits cimport i64
from kingsolve._kernels.round_state cimport Ledger, Search

cdef i64 final_value(Search* s, const Ledger* ledger) noexcept nogil

# With the outline's picks from `slot` on still to come.
cdef i64 ledger_bound(Search* s, const Ledger* ledger, int slot) noexcept nogil
