from libc.string cimport memcpy, memset

from kingsolve._kernels.bits cimport bit, u8, u64
from kingsolve._kernels.board cimport MAX_CITIES, MAX_DEPOTS, NONE, NO_HEX, city_pair
from kingsolve._kernels.round_problem cimport NO_DEPOT, SITE_KINDS, Edge, Problem, depot_on_edge, other_end
from kingsolve._kernels.round_state cimport Haul, Ledger

# The first walk claims nothing and notes the cheapest ways; the second reports those that beat them.
ctypedef struct Walk:
    const Problem* p
    const Ledger* ledger
    int source
    u64 cities
    bint to_depots, claiming
    OnHaul call
    void* context
    u8 ready[SITE_KINDS + 1]
    Haul haul
    u8 tolls[MAX_CITIES + MAX_DEPOTS]   # cities, then depots
    Haul cheapest[MAX_CITIES + MAX_DEPOTS]


cdef inline void arrive(Walk* w, int end) noexcept nogil:
    if w.haul.tolls * (w.p.toll > 0) >= w.tolls[end]:
        return
    if w.claiming:
        w.call(w.context, &w.haul)
    else:
        w.tolls[end], w.cheapest[end] = w.haul.tolls * (w.p.toll > 0), w.haul


cdef void cross(Walk* w, int edge, int there, u64 passed, bint own, bint claims) noexcept nogil:
    cdef Haul before = w.haul
    w.haul.edge[w.haul.stops] = edge
    w.haul.own |= own << w.haul.stops
    w.haul.claims |= claims << w.haul.stops
    if own and w.to_depots:
        w.haul.to_depot = True
        if claims:
            w.call(w.context, &w.haul)
        else:
            arrive(w, MAX_CITIES + depot_on_edge(&w.ledger.network, edge))
        w.haul.to_depot = False
    if w.haul.stops + 1 < w.ledger.train and not passed >> there & 1:
        w.haul.stops += 1
        w.haul.tolls += not own
        walk(w, there, passed)
    w.haul = before


cdef void walk(Walk* w, int city, u64 passed) noexcept nogil:
    cdef const Problem* p = w.p
    cdef const Edge* edge
    cdef int i, number, there
    if w.cities >> city & 1:
        w.haul.city = city
        arrive(w, city)
    if w.haul.stops + 1 == w.ledger.train and not w.to_depots:
        return
    # A way that comes back to a city that it has passed, if only with a link's far end, has a shorter one.
    passed |= bit(city)
    for i in range(p.first_at_city[city], p.first_at_city[city + 1]):
        number = p.at_city[i]
        edge = &p.edge[number]
        there = other_end(p, number, city)
        if number == w.source or (w.haul.stops and passed >> there & 1):
            continue
        if depot_on_edge(&w.ledger.network, number) != NO_DEPOT:
            cross(w, number, there, passed, True, False)
            continue
        if edge.rival_depot != NO_HEX:
            cross(w, number, there, passed, False, False)
        if w.claiming and w.ready[edge.kind]:
            w.ready[edge.kind] -= 1
            cross(w, number, there, passed, True, True)
            w.ready[edge.kind] += 1


cdef void each_haul(
    const Problem* p, const Ledger* ledger, int depot, u64 cities, bint to_depots, OnHaul call, void* context
) noexcept nogil:
    cdef Walk w
    cdef int spares = 0, i
    w.p, w.ledger, w.source, w.cities = p, ledger, ledger.network.edge[depot], cities
    w.to_depots, w.call, w.context = to_depots, call, context
    cdef const u8* ends = &p.edge[w.source].ends[0]
    memcpy(w.ready, ledger.ready, SITE_KINDS)
    w.ready[SITE_KINDS] = 0
    memset(&w.haul, 0, sizeof(Haul))
    memset(w.tolls, NONE, sizeof(w.tolls))
    w.claiming = False
    for i in range(2):
        walk(&w, ends[i], city_pair(ends))
    for i in range(MAX_CITIES + MAX_DEPOTS):
        if w.tolls[i] != NONE:
            call(context, &w.cheapest[i])
    for i in range(SITE_KINDS):
        spares += w.ready[i]
    w.claiming = True
    for i in range(2 if spares else 0):
        walk(&w, ends[i], city_pair(ends))
