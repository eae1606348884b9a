# The exact flights of a complete itinerary: which of its open actions have to adjust the route.

from kingsolve._kernels.best_round.context cimport OnItinerary, Search
from kingsolve._kernels.best_round.flights cimport Leg
from kingsolve._kernels.core.bits cimport i64

# The move in a flight's slot, or in that of an action whose pick moves the airship, at this airship level.
cdef Leg leg_at(const Search* s, int slot, int airship) noexcept nogil

# Calls back for each minimal set of up to `spare` further adjustments with which the cards can fly s.picks.
# During the call they are in s.picks, and the flights in s.flights.
cdef void each_flight_plan(Search* s, int spare, OnItinerary callback, i64 bound) noexcept nogil
