# The choices that make up a shipment. None is offered unless a legal shipment can follow from it.

from kingsolve._kernels.bits cimport u16
from kingsolve._kernels.board cimport Board
from kingsolve._kernels.state cimport State

cdef bint can_ship(const State* s, const Board* b) noexcept nogil
cdef int most_to_ship(const State* s, const Board* b) noexcept nogil
cdef int shipping_choices(const State* s, const Board* b, u16* out) noexcept nogil

# The fewest tolls on the whole way of a drafted shipment that has left its source.
cdef int least_tolls(const State* s, const Board* b) noexcept nogil

# Notes a choice in the draft. Returns True when the shipment is complete.
cdef bint note_shipping(State* s, const Board* b, int choice) noexcept nogil
