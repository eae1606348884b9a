# Good ways for one player to play the rest of a round by itself: a beam search over its turns.

from kingsolve._kernels.bits cimport u8
from kingsolve._kernels.board cimport TURNS
from kingsolve._kernels.mind cimport Mind
from kingsolve._kernels.raids cimport Raids
from kingsolve._kernels.state cimport State
from kingsolve._kernels.turns cimport Move

cdef enum:
    MAX_BEAM = 4096

ctypedef struct Line:
    float value
    u8 cards[TURNS]
    int first, last     # it has moves for the turns from `first`, up to but not including `last`
    Move moves[TURNS]

# What a beam is asked.
ctypedef struct Brief:
    int seat, width
    const Line* start   # NULL, or the cards up to the first UNKNOWN and the steps, as far as they are legal
    const Raids* raids  # NULL, or what rivals will load

# Writes up to `most` lines, the best first, that differ in what has to be decided now: the cards, or
# else the first move. Returns their number: 0 if the mind was stopped, -1 if memory ran out.
cdef int best_lines(Mind* m, const State* s, Brief brief, int most, Line* out) noexcept nogil
