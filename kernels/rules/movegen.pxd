# Move generation: the legal choices at a decision. None leads to a dead end.

from kingsolve._kernels.core.bits cimport u16
from kingsolve._kernels.core.board cimport Board
from kingsolve._kernels.core.state cimport State

# The choices that make up a shipment. None is offered unless a legal shipment can follow from it.


cdef bint can_ship(const State* s, const Board* b) noexcept nogil
cdef int most_to_ship(const State* s, const Board* b) noexcept nogil
cdef int shipping_choices(const State* s, const Board* b, u16* out) noexcept nogil

# The fewest tolls on the whole way of a drafted shipment that has left its source.
cdef int least_tolls(const State* s, const Board* b) noexcept nogil

# Notes a choice in the draft. Returns True when the shipment is complete.
cdef bint note_shipping(State* s, const Board* b, int choice) noexcept nogil


# The legal answers to the question that a state asks. None of them leads to a dead end.


# Writes the choices, at most MAX_CHOICES, and returns their number: 0 only when the game is over.
cdef int legal_choices(const State* s, const Board* b, u16* out) noexcept nogil
