from libc.string cimport memset

from kingsolve._kernels.board cimport EZEKIEL, GOODS, NONE, NO_HEX, Board
from kingsolve._kernels.state cimport (
    DO_ADJUST, DO_AIRSHIP, DO_BUILD, DO_FUNDS, DO_REFLY, DO_SHIP, DO_TRACK, DO_TRAIN, DO_TRANSFORM, Depot,
    Player, State, Step, depot_price, link_at, owner_at, price, tiles_in, toll_rate,
)


cdef void land(State* s, const Board* b, int at) noexcept nogil:
    cdef Player* p = &s.players[s.mover]
    cdef int seat
    p.ship = at
    if p.character == EZEKIEL:
        for seat in range(s.seats):
            if seat != s.mover and s.players[seat].ship == at:
                s.players[seat].cash = max(0, s.players[seat].cash - b.money.ezekiel)
                p.cash += b.money.ezekiel


cdef void load(State* s, const Board* b, const Step* step) noexcept nogil:
    cdef Player* p = &s.players[s.mover]
    cdef int good
    if b.factory_at[p.ship] != NONE:
        s.stock[b.factory_at[p.ship]] -= step.count
    else:
        add_goods(p, p.ship, step.good, -step.count)
    for good in range(GOODS):
        add_goods(p, NO_HEX, good, -step.jettison[good])
    add_goods(p, NO_HEX, step.good, step.count)


cdef void add_depot(State* s, const Board* b, int seat, int at) noexcept nogil:
    cdef Player* p = &s.players[seat]
    cdef int slot = p.depot_count, link = link_at(s, b, at)
    while slot > 0 and p.depots[slot - 1].hex > at:
        p.depots[slot] = p.depots[slot - 1]
        slot -= 1
    memset(&p.depots[slot], 0, sizeof(Depot))
    p.depots[slot].hex, p.depots[slot].link = at, link
    p.depot_count += 1
    s.owners[link] |= 1 << seat


cdef void lay_tile(State* s, const Board* b, int city, int good) noexcept nogil:
    s.tile[city], s.room[city] = good, b.tile_demand


cdef void lay_track(State* s, const Board* b, const Step* step) noexcept nogil:
    cdef Player* p = &s.players[s.mover]
    cdef int first = s.track_first[s.tracks], i
    for i in range(step.stops):
        s.track_hex[first + i] = step.via[i]
    s.track_ends[s.tracks][0], s.track_ends[s.tracks][1] = step.which, step.city - 1
    s.tracks += 1
    s.track_first[s.tracks] = first + step.stops
    p.tokens -= step.stops
    p.cash -= step.stops * b.money.track_hex
    add_depot(s, b, s.mover, step.at)


cdef void sell(State* s, const Board* b, const Step* step) noexcept nogil:
    cdef int city = step.city - 1
    s.players[s.mover].cash += step.count * price(s, b, step.good) - step.wager * b.money.wager
    if step.wager:
        s.wager, s.winnings = step.wager, step.count * b.money.wager_bonus
    s.room[city] -= step.count - step.withhold
    if step.new_demand:
        s.discard[step.new_demand - 1] -= 1
        lay_tile(s, b, city, step.new_demand - 1)
    elif s.room[city] == 0 and s.tile[city] == NONE and tiles_in(s.discard) and s.solo == NONE:
        s.filled_city = city


cdef void ship(State* s, const Board* b, const Step* step) noexcept nogil:
    cdef Player* p = &s.players[s.mover]
    cdef int toll = step.count * toll_rate(b, p), i
    for i in range(step.stops):
        p.cash -= toll
        s.players[owner_at(s, step.via[i])].cash += toll  # at an own depot the toll comes straight back
    if step.other_good:
        p.tokens -= 1
        add_goods(p, step.at, step.other_good - 1, -1)
        add_goods(p, step.at, step.good, 1)
    add_goods(p, step.at, step.good, -step.count)
    if step.city:
        sell(s, b, step)
    else:
        add_goods(p, step.to, step.good, step.count)


cdef void act(State* s, const Board* b, const Step* step) noexcept nogil:
    cdef Player* p = &s.players[s.mover]
    if step.kind == DO_FUNDS:
        p.cash += b.money.funds
    elif step.kind == DO_BUILD:
        p.cash -= depot_price(b, p, s.owners[link_at(s, b, step.at)] != 0)
        add_depot(s, b, s.mover, step.at)
    elif step.kind == DO_AIRSHIP:
        p.airship += 1
        p.cash -= b.airship_price[p.airship]
    elif step.kind == DO_TRAIN:
        p.train += 1
        p.cash -= b.train_price[p.train]
    elif step.kind == DO_SHIP:
        ship(s, b, step)
    elif step.kind == DO_ADJUST:
        land(s, b, step.to)
    elif step.kind == DO_TRANSFORM:
        p.tokens -= 1
        add_goods(p, step.at, step.good, -1)
        add_goods(p, step.at, step.other_good - 1, 2)
    elif step.kind == DO_TRACK:
        lay_track(s, b, step)
    elif step.kind == DO_REFLY:
        p.extra_cards |= 1u << step.which
        p.diamonds += b.diamonds[p.team][step.which]
        land(s, b, step.to)
