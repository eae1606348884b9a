# Move generation. A choice is listed only if a legal step can be completed from it.

from kingsolve._kernels.core.bits cimport u16
from kingsolve._kernels.core.board cimport Board
from kingsolve._kernels.core.state cimport State

# Writes the legal choices, at most MAX_CHOICES, and returns their number: 0 only when the game is over.
cdef int legal_choices(const State* s, const Board* b, u16* out) noexcept nogil

# Records a choice in the drafted shipment. Returns True when the shipment is complete.
cdef bint note_shipping(State* s, const Board* b, int choice) noexcept nogil

# The fewest stops at rivals' depots on the whole route of a drafted shipment that has left its source.
cdef int least_tolls(const State* s, const Board* b) noexcept nogil
