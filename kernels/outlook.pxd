# Where one player's trains can sell. Only a depot, a train level or a sale changes it.

from kingsolve._kernels.bits cimport lowest, u8, u16, u64
from kingsolve._kernels.board cimport GOODS, MAX_DEPOTS
from kingsolve._kernels.judge cimport Judge
from kingsolve._kernels.state cimport DO_BUILD, DO_SHIP, DO_TRACK, DO_TRAIN, State

ctypedef struct Outlook:
    u8 room[MAX_DEPOTS][GOODS]      # the most at one city in the depot's reach
    # By depot, as sets of goods.
    u8 tolled[MAX_DEPOTS]           # that room lies past a rival's depot
    u8 shown[MAX_DEPOTS]            # taken in the final delivery
    u64 reach[MAX_DEPOTS]           # as sets of cities
    # By good.
    u64 wanting[GOODS]              # the open cities
    u16 outlets[GOODS]              # the depots that can sell it
    u16 showing[GOODS]              # and those that can in the final delivery
    u8 most_room[GOODS]
    u8 open_room[GOODS]             # the most at any city
    int all_room[GOODS]             # in reach, summed
    int next_room[GOODS]            # what one more level of the train would add
    u64 cities                      # in reach
    u64 served                      # the factories near a depot that can sell their good
    int city_count, served_count

cdef void survey(const Judge* j, const State* s, int seat, Outlook* o) noexcept nogil


cdef inline bint changes_outlook(int kind) noexcept nogil:
    return kind == DO_BUILD or kind == DO_SHIP or kind == DO_TRAIN or kind == DO_TRACK


cdef inline u64 spread(u64 cities, const u64* joined) noexcept nogil:
    cdef u64 grown = cities
    while cities:
        grown |= joined[lowest(cities)]
        cities &= cities - 1
    return grown
