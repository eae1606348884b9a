"""Landings are described eight at a time, in loops over lanes that the compiler turns into vectors.

No sum of floats runs across lanes, so every processor gets the same bits.
"""

from kingsolve._kernels.core.bits cimport bit, lowest, u8, u16, u32, u64
from kingsolve._kernels.core.board cimport GOODS, MAX_DEPOTS, MAX_FACTORIES, NONE, NO_HEX, Board
from kingsolve._kernels.core.state cimport Player, capacity
from kingsolve._kernels.evaluation.access cimport NEARBY, FactoryProximity, flights_from
from kingsolve._kernels.evaluation.features cimport (
    CONTESTED, FEATURES, HAUL, HOLDING_FEATURES, IDLE_HOLD, LATER_LOAD, LATER_UNLOAD, LOT_STEPS, NEXT_DOOR,
    NEXT_ERRAND, NEXT_LAST_LOAD, NEXT_LAST_UNLOAD, NEXT_LOAD, NEXT_UNLOAD, NEXT_WANTED_LOAD, NO_ERRAND,
    RETURN_HAUL, SPARE_LOAD, STOCK_AROUND, STOCK_NEARER, padded,
)

cdef extern from *:
    """
    #if defined(__GNUC__) && defined(__x86_64__)
    #define KS_AVX2 __attribute__((target("avx2"), flatten))
    #define KS_PORTABLE __attribute__((flatten))
    #define ks_has_avx2() (__builtin_cpu_supports("avx2") != 0)
    #else
    #define KS_AVX2
    #define KS_PORTABLE
    #define ks_has_avx2() 0
    #endif
    """
    # Return types that compile a function, and all that it calls, for one instruction set.
    ctypedef void avx2_void "KS_AVX2 void"
    ctypedef void portable_void "KS_PORTABLE void"
    bint has_avx2 "ks_has_avx2"()

cdef enum:
    LANES = 8

cdef bint avx2 = has_avx2()

# What a load at one factory offers, in points.
ctypedef struct Load:
    float sale          # to a city in the trains' reach
    float lot           # to any city
    float haul          # at a depot that the flight after it reaches
    float last          # in the final delivery

# Worked out on first use, and kept for the flight's other landings.
ctypedef struct Offers:
    u64 factories, contested, checked   # sets: with a load; near a rival; checked for that
    u32 depots                          # with a return haul
    Load loads[MAX_FACTORIES]
    float return_hauls[MAX_DEPOTS]

ctypedef struct Landings:
    const u16* hexes
    int count                           # the other lanes are ignored
    float values[FEATURES][LANES]       # from HOLDING_FEATURES on


def use_avx2(bint wanted):
    """Chooses the instruction set for all searches, and returns whether it is AVX2."""
    global avx2
    avx2 = wanted and has_avx2()
    return avx2


cdef inline float larger(float one, float other) noexcept nogil:
    return one if one > other else other


cdef inline u64 factories_by(const FactoryProximity* around, u32 courses) noexcept nogil:
    cdef u64 factories = 0
    while courses:
        factories |= around.reached[lowest(courses)]
        courses &= courses - 1
    return factories


cdef inline float return_haul(const Flight* flight, Offers* offers, int depot) noexcept nogil:
    cdef int at = flight.s.players[flight.seat].depots[depot].hex
    cdef float best = 0
    cdef u64 factories
    if not offers.depots >> depot & 1:
        factories = factories_by(&flight.map.around[at], flight.info.second)
        while factories:
            best = larger(flight.found.lot[lowest(factories)], best)
            factories &= factories - 1
        offers.depots |= bit(depot)
        offers.return_hauls[depot] = best
    return offers.return_hauls[depot]


cdef inline void describe_unloading(
    const Flight* flight, Offers* offers, int lanes, Landings* out
) noexcept nogil:
    cdef const Board* b = flight.map.board
    cdef const Player* p = &flight.s.players[flight.seat]
    cdef const MomentInfo* info = flight.info
    cdef int q[LANES]
    cdef int r[LANES]
    cdef int best[LANES]
    cdef u32 flies[LANES]
    cdef float each = b.money.final_delivery * b.dollar_points, sale, last, reached
    cdef int good, depot, at, lane, held, dq, dr, away, to_q, to_r, span = info.span
    cdef u64 depots
    for lane in range(lanes):
        at = out.hexes[min(lane, out.count - 1)]
        q[lane], r[lane], best[lane], flies[lane] = b.q[at], b.r[at], NONE, 0
    for good in range(GOODS):
        held, depots = p.hold[good], flight.access.showing[good] if p.hold[good] else 0
        while depots:
            depot = lowest(depots)
            depots &= depots - 1
            at, last = p.depots[depot].hex, held * each
            to_q, to_r = b.q[at], b.r[at]
            sale = min(held, <int>flight.access.room[depot][good], flight.found.unclaimed[good])
            sale *= info.price[good]
            for lane in range(out.count):
                flies[lane] = flights_from(flight.map, out.hexes[lane])[at] & info.next
            for lane in range(lanes):
                dq, dr = q[lane] - to_q, r[lane] - to_r
                away = max(max(dq, -dq), max(dr, -dr), max(dq + dr, -dq - dr))
                reached = sale if flies[lane] else 0
                best[lane] ^= (best[lane] ^ depot) & -<int>(reached > out.values[NEXT_UNLOAD][lane])
                keep_larger(out, NEXT_UNLOAD, lane, reached)
                keep_larger(out, NEXT_LAST_UNLOAD, lane, last if flies[lane] else 0)
                keep_larger(out, LATER_UNLOAD, lane, sale if away <= span else 0)
                keep_larger(out, NEXT_DOOR, lane, larger(sale, last) if away == 1 else 0)
    for lane in range(out.count):
        if best[lane] == NONE:
            out.values[IDLE_HOLD][lane] = flight.found.full
        else:
            out.values[RETURN_HAUL][lane] = return_haul(flight, offers, best[lane])


cdef inline void keep_larger(Landings* out, int feature, int lane, float value) noexcept nogil:
    out.values[feature][lane] = larger(value, out.values[feature][lane])


cdef inline bint is_contested(const Flight* flight, Offers* offers, int factory) noexcept nogil:
    cdef int rival, ship
    for rival in range(0 if offers.checked >> factory & 1 else flight.s.seats):
        ship = flight.s.players[rival].ship
        if rival != flight.seat and ship != NO_HEX and 0 < flight.map.around[ship].away[factory] <= NEARBY:
            offers.contested |= bit(factory)
    offers.checked |= bit(factory)
    return offers.contested >> factory & 1


cdef inline int sellable(const Flight* flight, int good) noexcept nogil:
    cdef int room = min(<int>flight.access.most_room[good], flight.found.unclaimed[good])
    return max(0, room - flight.s.players[flight.seat].hold[good])


cdef inline Load load_at(const Flight* flight, Offers* offers, int factory, int space) noexcept nogil:
    if offers.factories >> factory & 1:
        return offers.loads[factory]
    cdef const Board* b = flight.map.board
    cdef const Player* p = &flight.s.players[flight.seat]
    cdef const u32* flights = flights_from(flight.map, b.factory_hex[factory])
    cdef int good = b.makes[factory], taken = min(flight.found.stock[factory], space), room = 0
    cdef int depot, flies
    cdef u64 outlets = flight.access.outlets[good] if taken else 0
    cdef float price = flight.info.price[good]
    while outlets:
        depot = lowest(outlets)
        outlets &= outlets - 1
        flies = flights[p.depots[depot].hex] & flight.info.second != 0
        room = max(room, flight.access.room[depot][good] * flies)
    offers.factories |= bit(factory)
    offers.loads[factory] = Load(
        sale=min(taken, sellable(flight, good)) * price,
        lot=min(taken, <int>flight.access.open_room[good]) * price,
        haul=min(taken + p.hold[good], room) * price,
        last=taken * b.money.final_delivery * b.dollar_points,
    )
    return offers.loads[factory]


cdef inline void describe_loading(
    const Flight* flight, Offers* offers, int space, int lanes, Landings* out
) noexcept nogil:
    cdef const FactoryProximity* around
    cdef u32 reached[2][LANES]      # each lane's set of factories, in halves as wide as a float
    cdef int best[LANES]
    cdef u64 factories = 0, own
    cdef u32 member
    cdef Load load
    cdef int factory, good, lane, half, taken
    cdef float lot, first
    for lane in range(lanes):
        reached[0][lane], reached[1][lane], best[lane] = 0, 0, NONE
    for lane in range(out.count):
        around = &flight.map.around[out.hexes[lane]]
        own = factories_by(around, flight.info.next)
        reached[0][lane], reached[1][lane], factories = <u32>own, own >> 32, factories | own
        own = around.next_door
        while own:
            factory = lowest(own)
            own &= own - 1
            good = flight.map.board.makes[factory]
            taken = min(flight.found.stock[factory], space, sellable(flight, good))
            keep_larger(out, NEXT_DOOR, lane, taken * flight.info.price[good] / 2)
    while factories:
        factory = lowest(factories)
        factories &= factories - 1
        load, half, member = load_at(flight, offers, factory, space), factory >> 5, bit(factory & 31)
        for lane in range(lanes):
            lot = load.lot if reached[half][lane] & member else 0
            first = out.values[NEXT_WANTED_LOAD][lane]
            best[lane] ^= (best[lane] ^ factory) & -<int>(lot > first)
            keep_larger(out, SPARE_LOAD, lane, first if first < lot else lot)
            keep_larger(out, NEXT_WANTED_LOAD, lane, lot)
            keep_larger(out, NEXT_LOAD, lane, load.sale if reached[half][lane] & member else 0)
            keep_larger(out, HAUL, lane, load.haul if reached[half][lane] & member else 0)
            keep_larger(out, NEXT_LAST_LOAD, lane, load.last if reached[half][lane] & member else 0)
    for lane in range(out.count):
        if best[lane] != NONE and is_contested(flight, offers, best[lane]):
            out.values[CONTESTED][lane] = out.values[NEXT_WANTED_LOAD][lane]


cdef inline void describe_stock(const Flight* flight, int lane, Landings* out) noexcept nogil:
    """LATER_LOAD is the best lot within two flights. STOCK_AROUND sums the lots, the nearer the more, and
    STOCK_NEARER only those to which no rival is as near."""
    # Here the vectors run across the factories. Whole numbers give the same sums in any order.
    cdef const short* lots = flight.found.lot_steps
    cdef const u8* away = flight.map.around[out.hexes[lane]].away
    cdef const u8* rival_away = flight.access.rival_away
    cdef int around = 0, nearer = 0, i
    cdef short later = 0, span = flight.info.span, hexes, near, ahead, lot
    for i in range(padded(flight.map.board.factories)):
        hexes = away[i]
        near = 2 * NEARBY + 1 - hexes
        near = max(near, <short>0)
        ahead = near & -<short>(hexes < <short>rival_away[i])
        lot = lots[i] & -<short>(hexes <= span)
        later = max(later, lot)
        around += lots[i] * near
        nearer += lots[i] * ahead
    out.values[LATER_LOAD][lane] = later
    out.values[STOCK_AROUND][lane], out.values[STOCK_NEARER][lane] = around, nearer


cdef inline void describe_landings(
    const Flight* flight, Offers* offers, int lanes, Landings* out
) noexcept nogil:
    """`lanes` is a constant, 1 or LANES, so that each caller gets its own loops."""
    cdef const Player* p = &flight.s.players[flight.seat]
    cdef int space = capacity(flight.map.board, p) - p.aboard, feature, lane
    cdef float unit = flight.map.unit, step = unit / LOT_STEPS, unload
    for feature in range(HOLDING_FEATURES, FEATURES):
        for lane in range(lanes):
            out.values[feature][lane] = 0
    if out.hexes[0] == NO_HEX:
        return
    if p.aboard:
        describe_unloading(flight, offers, lanes, out)
    if space:
        describe_loading(flight, offers, space, lanes, out)
    for lane in range(out.count):
        describe_stock(flight, lane, out)
    for lane in range(lanes):
        unload = out.values[NEXT_UNLOAD][lane]
        out.values[LATER_LOAD][lane] *= step
        out.values[STOCK_AROUND][lane] = out.values[STOCK_AROUND][lane] * step / (2 * NEARBY)
        out.values[STOCK_NEARER][lane] = out.values[STOCK_NEARER][lane] * step / (2 * NEARBY)
        out.values[NEXT_ERRAND][lane] = larger(unload, out.values[NEXT_LOAD][lane])
        out.values[NO_ERRAND][lane] = unit if unload + out.values[NEXT_WANTED_LOAD][lane] == 0 else 0


cdef portable_void describe_landing(const Flight* flight, float* values) noexcept nogil:
    cdef Offers offers
    cdef Landings landings
    cdef int feature
    offers.factories = offers.contested = offers.checked = offers.depots = 0
    landings.hexes, landings.count = &flight.s.players[flight.seat].ship, 1
    describe_landings(flight, &offers, 1, &landings)
    for feature in range(HOLDING_FEATURES, FEATURES):
        values[feature] = landings.values[feature][0]


cdef void describe_place(const Flight* flight, float* values) noexcept nogil:
    describe_landing(flight, values)


cdef inline void weigh_landings(
    const Flight* flight, const float* weights, const u16* hexes, int count, float* sums
) noexcept nogil:
    cdef Offers offers
    cdef Landings landings
    cdef float totals[4][LANES]     # summed in the order of the evaluator's dot product, for the same bits
    cdef int done = 0, feature, part, lane
    offers.factories = offers.contested = offers.checked = offers.depots = 0
    while done < count:
        landings.hexes, landings.count = hexes + done, min(count - done, <int>LANES)
        describe_landings(flight, &offers, LANES, &landings)
        for part in range(4):
            for lane in range(LANES):
                totals[part][lane] = 0
            for feature in range(HOLDING_FEATURES + part, FEATURES, 4):
                for lane in range(LANES):
                    totals[part][lane] += landings.values[feature][lane] * weights[feature]
        for lane in range(landings.count):
            sums[done + lane] = (totals[0][lane] + totals[1][lane]) + (totals[2][lane] + totals[3][lane])
        done += LANES


cdef avx2_void weigh_with_avx2(
    const Flight* flight, const float* weights, const u16* hexes, int count, float* sums
) noexcept nogil:
    weigh_landings(flight, weights, hexes, count, sums)


cdef portable_void weigh_portably(
    const Flight* flight, const float* weights, const u16* hexes, int count, float* sums
) noexcept nogil:
    weigh_landings(flight, weights, hexes, count, sums)


cdef void weigh_places(
    const Flight* flight, const float* weights, const u16* hexes, int count, float* sums
) noexcept nogil:
    if avx2:
        weigh_with_avx2(flight, weights, hexes, count, sums)
    else:
        weigh_portably(flight, weights, hexes, count, sums)
