# What the round search leaves for CP-SAT: the hexes of the itineraries whose bound is above a floor.

from kingsolve._kernels.best_round.context cimport Search
from kingsolve._kernels.best_round.flights cimport MAX_WORDS
from kingsolve._kernels.best_round.problem cimport Purchases
from kingsolve._kernels.core.bits cimport i64, u64
from kingsolve._kernels.core.board cimport MAX_HEXES, TURNS

# By turn and hex, the highest bound of one purchase plan's itineraries that use the hex.
ctypedef struct Shortlist:
    i64 bound
    i64 stop[TURNS][MAX_HEXES]      # for a transfer or a theft
    i64 place[TURNS][MAX_HEXES]     # to land on
    u64 used[TURNS][MAX_WORDS]      # the places as sets; flights reuse them, to keep the list short

# An OnItinerary. s.output has a pointer for each purchase plan, by its rank, which this allocates if NULL.
cdef void shortlist_itinerary(Search* s, i64 bound) noexcept nogil

cdef dict shortlist_to_dict(const Shortlist* shortlist, const Purchases* buys, int hexes)
