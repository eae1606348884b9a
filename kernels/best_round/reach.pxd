# Where the airship can be, if each card could be flown any number of times. The itineraries are listed with
# this relaxation, which is much cheaper than flights.pxd. It also leaves open which actions adjust the route
# without a transfer, and only counts them.

from kingsolve._kernels.best_round.flights cimport MAX_WORDS, Flights, Leg
from kingsolve._kernels.core.bits cimport u64

cdef enum:
    MAX_AREAS = 24

# The hexes that take so many diamonds and adjustments, and cannot be reached with fewer.
ctypedef struct Area:
    int diamonds, adjustments
    u64 hexes[MAX_WORDS]

ctypedef struct Reach:
    int areas
    Area area[MAX_AREAS]    # the fewest adjustments first

cdef void start_reach(const Flights* f, Reach* reach) noexcept nogil

# Each of these sets `after`, which has no area if the airship cannot get there.
cdef void reach_by_leg(const Flights* f, const Reach* before, const Leg* leg, Reach* after) noexcept nogil
cdef void reach_only(const Flights* f, const Reach* before, int at, Reach* after) noexcept nogil

# After an action that may adjust the route, if there have been fewer than `most` such adjustments.
cdef void reach_by_action(const Flights* f, const Reach* before, int most, Reach* after) noexcept nogil
