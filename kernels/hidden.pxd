# What a player cannot see: rivals' face-down cards, and the draws to come.

from kingsolve._kernels.bits cimport u16, u64
from kingsolve._kernels.board cimport Board
from kingsolve._kernels.state cimport State

# Turns the state into one seat's view of it.
cdef void hide_from(State* s, int seat) noexcept nogil

# Replaces each unknown card by one that it could be, all equally likely.
cdef void resample(State* s, const Board* b, u64* stream) noexcept nogil

# One of the choices: by its probability where chance decides, else uniformly.
cdef int random_choice(const State* s, const u16* choices, int count, u64* stream) noexcept nogil
