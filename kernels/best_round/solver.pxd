# The shortlist for CP-SAT: the hexes of the outlines that the bounds cannot rule out.

from kingsolve._kernels.best_round.context cimport Search
from kingsolve._kernels.best_round.flights cimport MAX_WORDS
from kingsolve._kernels.core.bits cimport i64, u64
from kingsolve._kernels.core.board cimport MAX_HEXES, TURNS

# For each turn and hex, the highest bound of one program's outlines that use it.
ctypedef struct Marks:
    i64 top
    i64 stop[TURNS][MAX_HEXES]
    i64 place[TURNS][MAX_HEXES]
    u64 liked[TURNS][MAX_WORDS]     # the places as sets, which idle flights then keep to if they can

cdef void clear_marks(Marks* marks, int hexes) noexcept nogil

# s.notes is the Marks.
cdef void mark_outline(Search* s, i64 bound) noexcept nogil

cdef dict read_marks(const Marks* marks, const Search* s)
