# The lower half of the round search: the best amounts and actions for one outline, exactly.

from kingsolve._kernels.bits cimport i64
from kingsolve._kernels.round_state cimport Search

# Raises s.best and s.floor if the outline in s.picks has a better plan. Returns the best value
# that it came across, which is the outline's own optimum if the search is exhaustive.
cdef i64 fill_outline(Search* s) noexcept nogil
