# The map's geometry: flights, Eva's tracks, and the tables of a Board.

from kingsolve._kernels.core.bits cimport u16
from kingsolve._kernels.core.board cimport Board, Pair
from kingsolve._kernels.core.state cimport Player, State

# The most hexes of track that the player can lay now.
cdef int longest_track(const Board* b, const Player* p) noexcept nogil

# Whether no link joins the pair yet, and a shortest path of open land does.
cdef bint can_join(const State* s, const Board* b, const Pair* pair) noexcept nogil

# Writes the open hexes beside `at` from which a shortest open path leads on to `goal`. Returns their number.
cdef int track_steps(const State* s, const Board* b, int at, int goal, u16* hexes) noexcept nogil


# Owns a Board and the memory of its flight tables.
cdef class Tables:
    cdef Board board

    cdef void read_map(self, layout) except *
    cdef void read_edition(self, numbers) except *
    cdef void list_pairs(self) noexcept
    cdef int course_number(self, int slowest, int fastest, int bend) except -1
