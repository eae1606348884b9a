# The map's geometry: flights, Eva's tracks, and the tables of a Board.

from kingsolve._kernels.core.bits cimport u16
from kingsolve._kernels.core.board cimport Board, Course, Pair
from kingsolve._kernels.core.state cimport Player, State

# Where an airship can fly.


# Writes the ends of the flights from `start` in the order of the hexes, and returns their number.
cdef int flight_ends(const Board* b, const Course* course, int start, u16* ends) noexcept nogil

# Writes the hexes entered by one flight to `end` and returns their number; 0 if the airship stays.
cdef int find_path(const Board* b, const Course* course, int start, int end, u16* path) noexcept nogil

# Whether `path` is a way to fly from `start` to `end`, which is known to be a legal end.
cdef bint is_path(
    const Board* b, const Course* course, int start, int end, const u16* path, int length
) noexcept nogil


# Where Eva can lay a new link.


# The most hexes that the player can lay now.
cdef int longest_track(const Board* b, const Player* p) noexcept nogil

# Whether no link joins the pair yet, and a shortest path of open land does.
cdef bint can_join(const State* s, const Board* b, const Pair* pair) noexcept nogil

# Writes the open hexes beside `at` from which a shortest open path leads on to `goal`.
cdef int track_steps(const State* s, const Board* b, int at, int goal, u16* hexes) noexcept nogil


# Owns a Board and the memory of its flight tables.
cdef class Tables:
    cdef Board board

    cdef void read_map(self, layout) except *
    cdef void read_edition(self, numbers) except *
    cdef void list_pairs(self) noexcept
    cdef int course_number(self, int slowest, int fastest, int bend) except -1
