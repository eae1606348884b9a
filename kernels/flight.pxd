# Where an airship can fly.

from kingsolve._kernels.bits cimport u16
from kingsolve._kernels.board cimport Board, Course

# Writes the ends of the flights from `start` in the order of the hexes, and returns their number.
cdef int flight_ends(const Board* b, const Course* course, int start, u16* ends) noexcept nogil

# Writes the hexes entered by one flight to `end` and returns their number; 0 if the airship stays.
cdef int find_path(const Board* b, const Course* course, int start, int end, u16* path) noexcept nogil

# Whether `path` is a way to fly from `start` to `end`, which is known to be a legal end.
cdef bint is_path(
    const Board* b, const Course* course, int start, int end, const u16* path, int length
) noexcept nogil
