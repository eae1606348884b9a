from libc.string cimport memcpy, memset

from kingsolve._kernels.bits cimport i64, lowest, u64
from kingsolve._kernels.board cimport GOODS, MAX_DEPOTS, NO_HEX
from kingsolve._kernels.round_bound cimport full_bound, set_purchases
from kingsolve._kernels.round_cargo cimport (
    Cargo, Stock, add_lot, load_depot, may_jettison, steal, stored, unload,
)
from kingsolve._kernels.round_outlets cimport FREE, UPGRADE, Outlook
from kingsolve._kernels.round_problem cimport HOPELESS, NO_DEPOT, Network, Problem, depot_on_edge, place_spare
from kingsolve._kernels.round_program cimport (
    P_AIRSHIP, P_BOUNTY, P_FREE, P_LOAD, P_RELOAD, P_STEAL, P_UNLOAD, Pick, assets,
)
from kingsolve._kernels.round_state cimport THE_HOLD, Ledger, Search
from kingsolve._kernels.round_tolls cimport Tolls, tolls_from


cdef i64 worth(Search* s, const Ledger* ledger, const Network* standing, int place, int good) noexcept nogil:
    cdef const Problem* p = &s.problem
    cdef const Tolls* table
    cdef u64 cities
    cdef int best = 0
    if place == THE_HOLD or not p.final:
        return p.weights.hold[good] if place == THE_HOLD else p.weights.stored[good]
    table = tolls_from(p, s.tolls, standing, place, ledger.train, 0)
    cities = table.reached & ledger.demand.shows[good]
    while cities:
        best = max(best, p.board.money.final_delivery - p.toll * table.to_city[lowest(cities)])
        cities &= cities - 1
    return best * p.weights.cash


cdef inline i64 ledger_assets(const Search* s, const Ledger* ledger) noexcept nogil:
    return assets(&s.problem, s.timeline, &s.program.buys) - s.problem.weights.tokens * ledger.disguises


cdef i64 final_value(Search* s, const Ledger* ledger) noexcept nogil:
    cdef Network standing = ledger.network
    cdef i64 each[(MAX_DEPOTS + 1) * GOODS]
    cdef int count[(MAX_DEPOTS + 1) * GOODS]
    cdef int upkeep = s.problem.board.money.upkeep, lots = 0, goods = 0, place, good, i, best
    memset(standing.spare, 0, sizeof(standing.spare))
    for place in range(MAX_DEPOTS + 1):
        for good in range(GOODS):
            if ledger.goods[place][good]:
                each[lots], count[lots] = worth(s, ledger, &standing, place, good), ledger.goods[place][good]
                goods += count[lots]
                lots += 1
    cdef i64 value = ledger_assets(s, ledger) + s.problem.weights.cash * max(0, ledger.cash - goods * upkeep)
    goods = min(goods, ledger.cash // upkeep) if upkeep else goods
    while goods:
        best = 0
        for i in range(lots):
            best = i if each[i] > each[best] else best
        value += each[best] * min(goods, count[best])
        goods -= min(goods, count[best])
        each[best] = -1
    return value


cdef void count_cargo(const Ledger* ledger, int release, Cargo* cargo) noexcept nogil:
    cdef Stock* stock
    cdef int good, depot
    for good in range(GOODS):
        stock = &cargo.stock[good]
        stock.hold = stock.total = ledger.goods[THE_HOLD][good]
        stock.spill = stock.lots = 0
        for depot in range(ledger.network.depots):
            if ledger.goods[depot][good]:
                add_lot(stock, depot, ledger.goods[depot][good], release)
                stock.total += ledger.goods[depot][good]
        stock.charged = stock.total
    memcpy(cargo.left, ledger.stock, sizeof(cargo.left))


cdef inline void foresee_load(
    const Ledger* ledger, Cargo* cargo, int factory, int good, int room
) noexcept nogil:
    cdef int most = min(<int>ledger.stock[factory], room), fresh = min(<int>cargo.left[factory], most)
    may_jettison(cargo, good, most, room)
    cargo.left[factory] -= fresh
    cargo.stock[good].total += fresh
    cargo.stock[good].spill += most


cdef i64 ledger_bound(Search* s, const Ledger* ledger, int slot) noexcept nogil:
    cdef const Problem* p = &s.problem
    cdef const Pick* pick
    cdef Network net = ledger.network
    cdef Cargo cargo
    cdef Outlook o
    cdef int airship = ledger.airship, depot, action, room, lifted, i
    memset(&o, 0, sizeof(Outlook))
    o.problem, o.cache, o.network, o.demand = p, s.tolls, &net, &ledger.demand
    o.assets, o.cash, o.disguises = ledger_assets(s, ledger), ledger.cash, ledger.tokens - ledger.disguises
    o.actions = o.now = s.timeline.actions
    set_purchases(&o, &ledger.planned, ledger.airship, ledger.train)
    o.spare_actions = -o.purchases
    count_cargo(ledger, s.timeline.slot[slot].action, &cargo)
    for i in range(slot, s.timeline.slots):
        pick = &s.picks[i]
        action = s.timeline.slot[i].action
        airship += pick.kind == P_AIRSHIP
        room = p.board.capacity[p.me.team][airship]
        if pick.kind == P_FREE or pick.kind == P_AIRSHIP:
            o.action[action] = FREE if pick.kind == P_FREE else UPGRADE
            o.spare_actions += 1
        elif pick.kind == P_BOUNTY:
            o.cash += p.bounty[pick.hex]
        elif pick.kind == P_STEAL:
            steal(&cargo, pick.good)
        elif pick.kind == P_LOAD:
            foresee_load(ledger, &cargo, p.board.factory_at[pick.hex], pick.good, room)
        elif pick.kind == P_RELOAD or pick.kind == P_UNLOAD:
            depot = depot_on_edge(&net, pick.edge)
            if depot == NO_DEPOT:
                if net.spare[p.edge[pick.edge].kind] == 0:
                    return HOPELESS
                depot = place_spare(p, &net, pick.edge, NO_HEX)
            if pick.kind == P_UNLOAD:
                unload(&cargo, pick.good, depot, action, room)
            else:
                lifted = stored(&cargo.stock[pick.good], -1 if o.relays else depot)
                load_depot(&cargo, pick.good, lifted, room)
    return full_bound(&o, &s.tariffs, &cargo, s.program.broke_bound, s.floor)
