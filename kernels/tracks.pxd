# Where Eva can lay a new link.

from kingsolve._kernels.bits cimport u16
from kingsolve._kernels.board cimport Board, Pair
from kingsolve._kernels.state cimport Player, State

# The most hexes that the player can lay now.
cdef int longest_track(const Board* b, const Player* p) noexcept nogil

# Whether no link joins the pair yet, and a shortest path of open land does.
cdef bint can_join(const State* s, const Board* b, const Pair* pair) noexcept nogil

# Writes the open hexes beside `at` from which a shortest open path leads on to `goal`.
cdef int track_steps(const State* s, const Board* b, int at, int goal, u16* hexes) noexcept nogil
