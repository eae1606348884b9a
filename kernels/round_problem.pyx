from libc.string cimport memset

from kingsolve._kernels.bits cimport bit, u16
from kingsolve._kernels.board cimport (
    EVA, EZEKIEL, GODFATHER, GOODS, NONE, NO_HEX, ROUNDS, TOKENS, Board, Pair, hex_distance,
)
from kingsolve._kernels.measure cimport Weights
from kingsolve._kernels.rail cimport cities_showing
from kingsolve._kernels.state cimport (
    Player, State, copy_state, depot_on, depot_price, link_at, link_ends, link_length, owner_at, price,
    toll_rate, wanted,
)
from kingsolve._kernels.tracks cimport can_join, track_steps


cdef void add_edge(Problem* p, int one, int other, int kind, int rival_depot) noexcept nogil:
    cdef Edge* edge = &p.edge[p.edges]
    edge.ends[0], edge.ends[1], edge.kind, edge.rival_depot = one, other, kind, rival_depot
    p.edges += 1
    if kind != NO_SITE:
        p.sites[kind] += 1


cdef void list_edges(Problem* p) noexcept nogil:
    cdef const State* s = &p.start
    cdef const Board* b = p.board
    cdef const Pair* pair
    cdef int link, seat, kind, stop, city, i, count = 0
    p.links = b.links + s.tracks
    for link in range(p.links):
        kind, stop = ALONE, NO_HEX
        for seat in range(s.seats):
            if s.owners[link] >> seat & 1 and seat != s.solo:
                kind, stop = SHARED, depot_on(&s.players[seat], link).hex
        if s.owners[link] >> s.solo & 1 or b.seats_in[s.owners[link]] == link_length(s, b, link):
            kind = NO_SITE
        add_edge(p, link_ends(s, b, link)[0], link_ends(s, b, link)[1], kind, stop)
    for i in range(b.pairs if p.me.character == EVA else 0):
        pair = &b.pair[i]
        if pair.length <= p.me.tokens and can_join(s, b, pair):
            add_edge(p, pair.one, pair.other, TRACK + pair.length - 1, NO_HEX)
    for city in range(b.cities):
        for i in range(p.edges):
            if p.edge[i].ends[0] == city or p.edge[i].ends[1] == city:
                p.at_city[count] = i
                count += 1
        p.first_at_city[city + 1] = count


cdef bint track_can_pass(const Problem* p, const Edge* edge, int at) noexcept nogil:
    cdef const Board* b = p.board
    cdef u16 onward[6]
    cdef int one = b.city_hex[edge.ends[0]], other = b.city_hex[edge.ends[1]], goal, i
    if hex_distance(b, one, at) + hex_distance(b, at, other) != edge.kind - TRACK + 2:
        return False
    for i in range(2):
        goal = b.city_hex[edge.ends[i]]
        if hex_distance(b, at, goal) > 1 and track_steps(&p.start, b, at, goal, onward) == 0:
            return False
    return True


cdef void list_sites(Problem* p) noexcept nogil:
    cdef const Board* b = p.board
    cdef int at, link, edge, count = 0
    for at in range(b.hexes):
        link = link_at(&p.start, b, at)
        if link != NONE:
            p.at_hex[count] = link
            count += p.edge[link].kind != NO_SITE and owner_at(&p.start, at) == NONE
        elif b.city_at[at] == NONE and b.factory_at[at] == NONE:
            for edge in range(p.links, p.edges):
                p.at_hex[count] = edge
                count += track_can_pass(p, &p.edge[edge], at)
        p.first_at_hex[at + 1] = count
    p.site_price[ALONE] = depot_price(b, p.me, False)
    p.site_price[SHARED] = depot_price(b, p.me, True)
    for edge in range(TOKENS):
        p.site_price[TRACK + edge] = (edge + 1) * b.money.track_hex


cdef void list_goods(Problem* p) noexcept nogil:
    cdef const State* s = &p.start
    cdef const Board* b = p.board
    cdef int good, city, factory
    for good in range(GOODS):
        p.price[good] = price(s, b, good)
        p.demand.shows[good] = cities_showing(s, b, good)
        p.demand.discard[good] = s.discard[good]
    for city in range(b.cities):
        p.demand.room[city] = s.room[city]
        if s.room[city]:
            p.demand.wants[wanted(s, b, city)] |= bit(city)
            if s.tile[city] == NONE:
                p.demand.printed |= bit(city)
    for factory in range(b.factories):
        good = b.makes[factory]
        p.factory[good][p.factories[good]] = factory
        p.factories[good] += s.stock[factory] > 0


cdef void list_rivals(Problem* p) noexcept nogil:
    cdef const Player* rival
    cdef Loot* loot
    cdef int seat, i, good
    for seat in range(p.start.seats):
        rival = &p.start.players[seat]
        if rival == p.me:
            continue
        if p.me.character == EZEKIEL:
            p.bounty[rival.ship] += p.board.money.ezekiel
            p.top_bounty = max(p.top_bounty, p.bounty[rival.ship])
        for i in range(-1, rival.depot_count if p.me.team == GODFATHER else -1):
            loot = &p.loot[p.loots]
            loot.hex, loot.rival, loot.in_hold = rival.ship if i < 0 else rival.depots[i].hex, seat, i < 0
            for good in range(GOODS):
                loot.goods |= ((rival.hold[good] if i < 0 else rival.depots[i].goods[good]) > 0) << good
            p.stealable |= loot.goods
            p.loots += loot.goods != 0


cdef void pose_problem(Problem* p, const State* start, const Board* b, const Weights* w) noexcept nogil:
    cdef int i
    memset(p, 0, sizeof(Problem))
    copy_state(&p.start, start)
    p.board, p.weights, p.me = b, w[0], &p.start.players[start.solo]
    p.final, p.toll = start.round == ROUNDS, toll_rate(b, p.me)
    p.network.depots = p.me.depot_count
    for i in range(p.me.depot_count):
        p.network.edge[i], p.network.hex[i] = p.me.depots[i].link, p.me.depots[i].hex
    list_edges(p)
    list_sites(p)
    list_goods(p)
    list_rivals(p)
