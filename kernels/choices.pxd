# The legal answers to the question that a state asks. None of them leads to a dead end.

from kingsolve._kernels.bits cimport u16
from kingsolve._kernels.board cimport Board
from kingsolve._kernels.state cimport State

# Writes the choices, at most MAX_CHOICES, and returns their number: 0 only when the game is over.
cdef int legal_choices(const State* s, const Board* b, u16* out) noexcept nogil
