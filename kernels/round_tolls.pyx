from libc.string cimport memcpy, memset

from kingsolve._kernels.bits cimport bit, lowest, scramble, u8, u64
from kingsolve._kernels.board cimport FLORA, GOODS, MAX_CITIES, MAX_DEPOTS, NONE, NO_HEX, city_pair
from kingsolve._kernels.round_problem cimport (
    NO_DEPOT, SITE_KINDS, Edge, Network, Problem, depot_on_edge, other_end,
)

# By the number of spare depots used on the way.
ctypedef struct Front:
    u64 fresh[MAX_DEPOTS + 1]
    u8 tolls[MAX_DEPOTS + 1][MAX_CITIES]


cdef inline void reach(Front* front, int spares, int used, int city, int tolls) noexcept nogil:
    if tolls < front.tolls[used][city]:
        front.fresh[used] |= bit(city)
        while used <= spares and tolls < front.tolls[used][city]:
            front.tolls[used][city] = tolls
            used += 1


cdef void fill(
    const Problem* p, Tolls* table, const Network* net, u64 start, int spares, int kinds, int train,
    int relays,
) noexcept nogil:
    cdef Front front, before
    cdef const Edge* edge
    cdef u64 cities
    cdef size_t size = sizeof(front.fresh) + (spares + 1) * MAX_CITIES
    cdef int used, city, there, tolls, i
    memset(&front, NONE, size)
    memset(front.fresh, 0, sizeof(front.fresh))
    table.reached = start
    while start:
        reach(&front, spares, 0, lowest(start), 0)
        start &= start - 1
    # Each relay adds its own link and another run of stops.
    for _ in range((relays + 1) * train - 1):
        memcpy(&before, &front, size)
        memset(front.fresh, 0, sizeof(front.fresh))
        for used in range(spares + 1):
            cities = before.fresh[used]
            while cities:
                city = lowest(cities)
                cities &= cities - 1
                tolls = before.tolls[used][city]
                for i in range(p.first_at_city[city], p.first_at_city[city + 1]):
                    edge = &p.edge[p.at_city[i]]
                    there = other_end(p, p.at_city[i], city)
                    if depot_on_edge(net, p.at_city[i]) != NO_DEPOT:
                        reach(&front, spares, used, there, tolls)
                        continue
                    if edge.rival_depot != NO_HEX and train > 1:
                        reach(&front, spares, used, there, tolls + 1)
                    if used < spares and kinds >> edge.kind & 1:
                        reach(&front, spares, used + 1, there, tolls)
        cities = 0
        for used in range(spares + 1):
            cities |= front.fresh[used]
        if cities == 0:
            break
        table.reached |= cities
    memcpy(table.to_city, front.tolls[spares], MAX_CITIES)


cdef void digest(const Problem* p, Tolls* table) noexcept nogil:
    cdef u64 cities
    cdef int good
    for good in range(GOODS):
        cities = p.demand.shows[good] if p.final else p.demand.wants[good]
        if p.me.character == FLORA:
            cities |= p.demand.printed
        cities &= table.reached
        table.digest[good] = 0
        while cities:
            table.digest[good] += scramble(1 + lowest(cities) + (table.to_city[lowest(cities)] << 8))
            cities &= cities - 1


cdef const Tolls* tolls_from(
    const Problem* p, Tolls* cache, const Network* net, int depot, int train, int relays
) noexcept nogil:
    cdef u64 start = 0, key
    cdef int spares = 0, kinds = 0, i
    for i in range(SITE_KINDS):
        spares += net.spare[i]
        kinds |= (net.spare[i] > 0) << i
    spares = min(spares, (relays + 1) * train - 1)
    key = 0 if depot == ANY_DEPOT else net.edge[depot] + 1
    key = scramble(net.key + (key << 32 | kinds << 24 | spares << 16 | relays << 8 | train))
    cdef Tolls* table = &cache[key % TOLL_TABLES]
    if table.key != key:
        for i in range(net.depots):
            if depot == ANY_DEPOT or depot == i:
                start |= city_pair(p.edge[net.edge[i]].ends)
        table.key = key
        fill(p, table, net, start, spares, kinds, train, relays)
        digest(p, table)
    return table
