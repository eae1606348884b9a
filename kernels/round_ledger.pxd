# The lower half of the round search: the best amounts and actions for one outline, exactly.

from kingsolve._kernels.bits cimport i64, u64
from kingsolve._kernels.round_state cimport Search

cdef enum:
    NO_HORIZON = 1000

# Raises s.best and s.floor if the outline in s.picks has a better plan. Returns the best value
# that it came across, which is the outline's own optimum if the search is exhaustive.
#
# With a slot as its `horizon` it makes no plan, and returns a bound on the outline's plans above the
# floor; or HOPELESS, if there are none or this pass has been given that bound before.
cdef i64 fill_outline(Search* s, int horizon) noexcept nogil

cdef u64 outline_key(const Search* s) noexcept nogil
