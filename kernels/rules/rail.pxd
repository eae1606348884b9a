# Cheapest rail routes, and the final delivery.

from kingsolve._kernels.core.bits cimport u8, u64
from kingsolve._kernels.core.board cimport MAX_CITIES, MAX_STOPS, Board
from kingsolve._kernels.core.state cimport State

# A search label: one arrival at a city.
ctypedef struct Leg:
    u64 cost
    short previous      # index of the previous leg; -1 at the start
    u8 city, link

ctypedef struct Routes:
    u64 reached
    short best[MAX_CITIES]      # for each city reached, the last leg of its cheapest route
    Leg legs[MAX_CITIES * 6 * MAX_STOPS + 2]

# The constraints of a route search. It has no defaults: each caller sets every field.
ctypedef struct RouteQuery:
    int seat, stops
    u64 start           # cities where the route may start
    u64 barred          # cities that it may not enter
    int source, target  # links that it may not cross, or NONE
    const u64* fees     # the cost of a stop by its owner; NULL counts the stops at rivals' depots

# Keeps an arrival at a city only if it is the cheapest so far. That is exact only while a stop's cost does
# not depend on the route's other stops.
cdef void find_routes(const State* s, const Board* b, const RouteQuery* run, Routes* routes) noexcept nogil

# The routes of the player's own train from a depot on `link`.
cdef void routes_from(const State* s, const Board* b, int seat, int link, Routes* routes) noexcept nogil

# The links that end at a city, Eva's included. Returns their number, at most 6.
cdef int links_at(const State* s, const Board* b, int city, u8* links) noexcept nogil

# The city in `cities` that the routes reach most cheaply, or NONE.
cdef int cheapest(const Routes* routes, u64 cities) noexcept nogil

# The cities that take a good in the final delivery: by printed demand or by tile.
cdef u64 cities_showing(const State* s, const Board* b, int good) noexcept nogil

cdef void final_delivery(State* s, const Board* b) noexcept nogil


cdef inline u64 route_cost(const Routes* routes, int city) noexcept nogil:
    return routes.legs[routes.best[city]].cost
