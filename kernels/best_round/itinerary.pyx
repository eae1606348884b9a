from libc.stdlib cimport free, realloc
from libc.string cimport memcpy, memset

from kingsolve._kernels.best_round.amounts cimport initial_state, relax
from kingsolve._kernels.best_round.bound cimport case_bound, upper_bound
from kingsolve._kernels.best_round.context cimport (
    PICK_ADJUST, PICK_AIRSHIP, PICK_LANDING, PICK_LOAD, PICK_NOTHING, PICK_OPEN, PICK_REFLY, PICK_RELOAD,
    PICK_STEAL, PICK_UNLOAD, ExactState, Pick, count_node, count_picks, final_airship, is_visit,
)
from kingsolve._kernels.best_round.flight_plans cimport each_flight_plan, leg_at
from kingsolve._kernels.best_round.flights cimport MAX_WORDS, Leg
from kingsolve._kernels.best_round.frontier cimport BRANCH_SLOTS, add_branch
from kingsolve._kernels.best_round.problem cimport (
    NEG_INF, NO_DEPOT, SLOT_ACTION, SLOT_FORFEIT, SLOT_LANDING, SLOT_PREPAID, SLOT_STEAL, SLOT_TRANSFER,
    Network, Problem, Slot, can_place, hold_capacity, place_depot, pop_lowest,
)
from kingsolve._kernels.best_round.reach cimport Reach, reach_by_action, reach_by_leg, reach_only, start_reach
from kingsolve._kernels.best_round.sale_bounds cimport (
    ACTION_OPEN, ACTION_TAKEN, ACTION_UPGRADE, RemainingRound, Supply, aboard, can_deliver, load_depot,
    load_factory, open_transfers, steal, unload, useful_goods,
)
from kingsolve._kernels.core.bits cimport bit, popcount
from kingsolve._kernels.core.board cimport CLINT, ELI, GOODS, NONE, can_land, hex_distance

cdef u64[GOODS] NO_DELIVERIES
cdef i64 IMPOSSIBLE = NEG_INF - 1    # an audit searches even where the bound is NEG_INF
cdef i64 UNKNOWN_BOUND = -NEG_INF

ctypedef struct PartialItinerary:
    RemainingRound rest
    int airship, bounty
    int builds_left     # open actions so far, less the new depots that the airship has visited
    int may_adjust      # open actions since the airship last moved or visited
    u64 stops_left      # a set of the what-if's required stops
    # Sets of goods.
    int owned           # at the start
    int unsold          # loaded at a factory, and not unloaded since
    int displacing      # of those, the ones whose load may have jettisoned an owned good

ctypedef struct Child:
    Pick pick
    i64 bound

# One slot whose picks are being tried.
ctypedef struct Node:
    Search* s
    const Traversal* how
    const PartialItinerary* partial
    const Reach* reach
    int slot, count, allocated
    int adjustments     # for the picks that are being added
    i64 bound
    i64 idle_bound      # or UNKNOWN_BOUND
    Child* children     # highest bound first


cdef void init_itinerary(const Search* s, PartialItinerary* it) noexcept nogil:
    cdef ExactState state
    cdef int good
    initial_state(s, &state)
    relax(s, &state, 0, &it.rest)
    it.rest.demand, it.airship = &s.problem.demand, state.airship
    it.rest.spare_actions += s.timeline.actions
    it.bounty = it.builds_left = it.may_adjust = it.owned = it.unsold = it.displacing = 0
    it.stops_left = bit(s.problem.required_stops) - 1
    for good in range(GOODS):
        it.owned |= (it.rest.supply[good].total > 0) << good


cdef inline int depot_on_hex(const Network* net, int at) noexcept nogil:
    cdef int i
    for i in range(net.depots):
        if net.hex[i] == at:
            return i
    return NO_DEPOT


cdef inline bint slot_exists(const Search* s, int slot) noexcept nogil:
    if not s.timeline.slot[slot].if_moved:
        return True
    while slot >= 0 and s.timeline.slot[slot].if_moved:
        slot -= 1
    return slot >= 0 and s.picks[slot].kind in (PICK_ADJUST, PICK_REFLY)


cdef int earlier_transfer(const Search* s, int slot) noexcept nogil:
    """For Clint, the last slot before this one with a transfer at the same stop. Otherwise -1."""
    if s.problem.me.character == CLINT:
        for slot in range(slot - 1, -1, -1):
            if s.timeline.slot[slot].kind <= SLOT_PREPAID or s.picks[slot].kind == PICK_ADJUST:
                break
            if s.timeline.slot[slot].kind == SLOT_TRANSFER and slot_exists(s, slot):
                return slot
    return -1


cdef void advance_to(const Search* s, PartialItinerary* it, int slot) noexcept nogil:
    """Counts what is still open from a slot on, given the picks before it."""
    cdef const Slot* at = &s.timeline.slot[slot]
    cdef RemainingRound* r = &it.rest
    cdef int landings = at.landings, i = slot, earlier
    r.now, r.transfers, r.steals, r.stop_transfers = at.action, at.transfers, at.steals, 2 * at.flights
    while i < s.timeline.slots and s.timeline.slot[i].if_moved:
        if slot_exists(s, i):
            r.transfers += s.timeline.slot[i].kind == SLOT_TRANSFER
            landings += s.timeline.slot[i].kind == SLOT_LANDING
        i += 1
    # Each of Clint's flights has a transfer before it and one after; any other is at this stop.
    if s.problem.me.character == CLINT and r.transfers >= 2 * at.flights and r.transfers > 0:
        earlier = earlier_transfer(s, slot)
        if earlier < 0 or s.purchases.buys.airships:
            r.stop_transfers += 2
        else:
            r.stop_transfers += s.picks[earlier].kind != PICK_LOAD
    r.cash = s.problem.me.cash + it.bounty + landings * s.problem.top_bounty


cdef i64 root_bound(Search* s, i64* no_cash_bound) noexcept nogil:
    cdef PartialItinerary it
    init_itinerary(s, &it)
    advance_to(s, &it, 0)
    if not can_deliver(&it.rest, NO_DELIVERIES):
        return NEG_INF
    no_cash_bound[0] = case_bound(&it.rest, &s.problem.upkeep.no_cash, s.bound_cache, s.cutoff)
    return upper_bound(&it.rest, s.bound_cache, no_cash_bound[0], s.cutoff)


cdef void apply_load(const Problem* p, PartialItinerary* it, const Pick* pick) noexcept nogil:
    cdef RemainingRound* r = &it.rest
    cdef int factory = p.board.factory_at[pick.hex], capacity = hold_capacity(p, it.airship), good
    cdef int counted = p.start.stock[factory] - r.stock[factory]    # by earlier loads, which may have left it
    for good in range(GOODS):
        if good != pick.good and it.owned >> good & 1 and aboard(&r.supply[good], capacity):
            it.displacing |= 1 << pick.good
    it.unsold |= 1 << pick.good
    load_factory(r, pick.good, factory, p.start.stock[factory], capacity)
    r.supply[pick.good].maybe_aboard += counted
    r.supply[pick.good].hold += pick.count
    for good in range(GOODS):
        r.supply[good].hold -= pick.jettison[good]


cdef void apply_pick(const Node* n, const Pick* pick, PartialItinerary* it) noexcept nogil:
    """Records the pick in s.picks, and sets `it` to the node's itinerary with the pick added."""
    cdef const Problem* p = &n.s.problem
    cdef const Slot* at = &n.s.timeline.slot[n.slot]
    cdef RemainingRound* r = &it.rest
    cdef int depot, i
    n.s.picks[n.slot] = pick[0]
    it[0] = n.partial[0]
    r.spare_actions -= pick.adjustments - r.adjustments
    r.adjustments = pick.adjustments
    if is_visit(pick.kind):
        it.may_adjust = 0
    if pick.kind == PICK_LOAD:
        apply_load(p, it, pick)
    elif pick.kind == PICK_RELOAD or pick.kind == PICK_UNLOAD:
        depot = depot_on_hex(&r.network, pick.hex)
        if depot == NO_DEPOT:
            depot = place_depot(p, &r.network, pick.edge, pick.hex)
            it.builds_left -= 1
        if pick.kind == PICK_UNLOAD:
            unload(&r.supply[pick.good], depot, at.action, hold_capacity(p, it.airship))
            it.unsold &= ~(1 << pick.good)
            it.displacing &= it.unsold
        else:
            it.unsold &= ~it.displacing     # this load may jettison them in turn, which saves upkeep
            it.displacing = 0
            load_depot(r, pick.good, depot, hold_capacity(p, it.airship))
    elif pick.kind == PICK_STEAL:
        steal(&r.supply[pick.good])
    elif pick.kind == PICK_LANDING:
        it.bounty += p.bounty[pick.hex]
        for i in range(p.required_stops):
            it.stops_left &= ~(<u64>(p.required_stop[i] == pick.hex) << i)
    elif pick.kind == PICK_OPEN:
        r.action[at.action] = ACTION_OPEN
        it.builds_left += at.kind == SLOT_ACTION
        it.may_adjust += at.kind == SLOT_ACTION
    elif pick.kind == PICK_AIRSHIP:
        r.action[at.action] = ACTION_UPGRADE
        it.airship += 1
    elif pick.kind == PICK_ADJUST or pick.kind == PICK_REFLY:
        r.action[at.action] = ACTION_TAKEN
        r.spare_actions -= 1


cdef bint has_idle_load(const Node* n, const PartialItinerary* it) noexcept nogil:
    """Dominance: whether a load can come to nothing of value, so the itinerary is as good without it."""
    cdef const RemainingRound* r = &it.rest
    cdef int transfers = open_transfers(r), to_unload = 0, to_ship = 0, good
    cdef int idle = it.unsold & ~it.displacing if transfers else it.unsold
    if n.how.keep_idle_loads or r.transforms:
        return False
    for good in range(GOODS):
        if idle >> good & 1 and r.problem.weights.hold[good] == 0:
            to_unload += 1
            to_ship += not r.problem.final and r.problem.weights.stored[good] == 0
    # A shipment takes one of the actions that could have been an adjustment.
    return to_unload > transfers or to_ship > (transfers - 1 if transfers > r.transfers else 0)


cdef bint misses_a_stop(const Node* n, const PartialItinerary* it, const Pick* pick) noexcept nogil:
    """Whether the what-if's stops are too many for the moves that are left, or one is too far away."""
    cdef const Problem* p = &n.s.problem
    cdef const Slot* later = &n.s.timeline.slot[n.slot + 1]
    cdef int actions = it.rest.actions - it.rest.now, flights = later.flights, i
    cdef int moved = pick.kind == PICK_ADJUST or pick.kind == PICK_REFLY
    if p.me.character == ELI:
        flights, actions = flights + actions, 0
    for i in range(p.required_stops if is_visit(pick.kind) else 0):
        if it.stops_left >> i & 1:
            if hex_distance(p.board, pick.hex, p.required_stop[i]) > flights * n.s.flights.fastest + actions:
                return True
    return popcount(it.stops_left) > flights + actions + moved


cdef inline bint is_pruned(const Search* s, i64 bound) noexcept nogil:
    return bound <= (IMPOSSIBLE if s.exhaustive else s.cutoff)


cdef inline i64 bound_of(const Node* n, PartialItinerary* it) noexcept nogil:
    cdef Search* s = n.s
    if not count_node(s):
        return IMPOSSIBLE
    return min(n.bound, upper_bound(&it.rest, s.bound_cache, s.purchases.no_cash_bound, s.cutoff))


cdef i64 idle_bound(Node* n) noexcept nogil:
    """The bound with no transfer in this slot. It also holds for a transfer that is of no use."""
    cdef PartialItinerary it
    cdef Pick pick
    if n.idle_bound == UNKNOWN_BOUND:
        memset(&pick, 0, sizeof(Pick))
        pick.adjustments = n.partial.rest.adjustments
        apply_pick(n, &pick, &it)
        advance_to(n.s, &it, n.slot + 1)
        n.idle_bound = bound_of(n, &it)
    return n.idle_bound


cdef i64 bound_after(Node* n, Pick* pick, bint is_useless) noexcept nogil:
    """The pick's bound, or IMPOSSIBLE if it is ruled out in another way."""
    cdef Search* s = n.s
    cdef PartialItinerary it
    cdef i64 bound = idle_bound(n) if is_useless else n.bound
    if is_pruned(s, bound):
        return bound
    pick.adjustments = n.adjustments
    apply_pick(n, pick, &it)
    advance_to(s, &it, n.slot + 1)
    if final_airship(s) - it.airship > it.rest.actions - it.rest.now or it.builds_left < n.adjustments:
        return IMPOSSIBLE
    if it.rest.spare_actions < 0 or has_idle_load(n, &it) or (it.stops_left and misses_a_stop(n, &it, pick)):
        return IMPOSSIBLE
    if s.problem.has_deliveries and not can_deliver(&it.rest, NO_DELIVERIES):
        return IMPOSSIBLE
    # An adjustment leads to so few transfers that it is cheaper to bound only those.
    if pick.kind == PICK_ADJUST:
        return bound
    bound = idle_bound(n) if pick.kind == PICK_NOTHING else min(bound, bound_of(n, &it))
    return bound


cdef void add_child(Node* n, Pick* pick, bint is_useless) noexcept nogil:
    """Keeps the pick if it can beat the cutoff."""
    cdef Search* s = n.s
    cdef Child* grown
    cdef int place = n.count
    cdef i64 bound = bound_after(n, pick, is_useless)
    if is_pruned(s, bound):
        return
    if n.count == n.allocated:
        grown = <Child*>realloc(n.children, (2 * n.allocated + 32) * sizeof(Child))
        if grown == NULL:
            s.flights.out_of_memory = True
            return
        n.children, n.allocated = grown, 2 * n.allocated + 32
    while place and n.children[place - 1].bound < bound:
        n.children[place] = n.children[place - 1]
        place -= 1
    n.children[place].pick = pick[0]
    n.children[place].bound = bound
    n.count += 1


cdef inline void add_pick(Node* n, int kind, int good, int at, int edge, bint is_useless) noexcept nogil:
    cdef Pick pick
    memset(&pick, 0, sizeof(Pick))
    pick.kind, pick.good, pick.hex, pick.edge = kind, good, at, edge
    add_child(n, &pick, is_useless)


cdef bint is_near_outlet(const RemainingRound* r, int good, int at, int steps) noexcept nogil:
    """Whether a depot within so many steps could make something of the good."""
    cdef const Problem* p = r.problem
    cdef int depot = depot_on_hex(&r.network, at), i
    if depot != NO_DEPOT and useful_goods(r, r.network.edge[depot]) >> good & 1:
        return True
    for i in range(p.first_at_hex[at], p.first_at_hex[at + 1]):
        if can_place(p, &r.network, p.at_hex[i]) and useful_goods(r, p.at_hex[i]) >> good & 1:
            return True
    for i in range(6 if steps else 0):
        if can_land(p.board, p.board.neighbour[at][i]):
            if is_near_outlet(r, good, p.board.neighbour[at][i], steps - 1):
                return True
    return False


cdef bint is_useless_load(const Node* n, int good, int at) noexcept nogil:
    """Whether the last flight is over, and adjustments cannot bring the load to any use."""
    cdef const Problem* p = &n.s.problem
    cdef const Slot* slot = &n.s.timeline.slot[n.slot]
    cdef const RemainingRound* r = &n.partial.rest
    cdef int actions = min(r.spare_actions, r.actions - slot.action), other
    if slot.flights or p.me.character == ELI or p.weights.hold[good] or r.transforms:
        return False
    if actions > 0:
        # A later load may jettison reloaded goods, which saves their upkeep.
        if p.board.factory_at[at] == NONE and r.supply[good].liable:
            return False
        # Before the last round, one of the actions must ship the goods.
        return not is_near_outlet(r, good, at, actions - (not p.final and p.weights.stored[good] == 0))
    # With no transfer to come, the bound charges upkeep on goods that this load could jettison.
    for other in range(GOODS):
        if other != good and r.supply[other].liable and aboard(&r.supply[other], r.capacity):
            return False
    return True


cdef void add_jettisons(Node* n, Pick* pick, int good, int excess, bint is_useless) noexcept nogil:
    """Adds the load with each way to jettison `excess` goods, of the kinds from `good` on."""
    cdef int count
    if excess <= 0:
        add_child(n, pick, is_useless)
    elif good < GOODS:
        for count in range(1 if good == pick.good else min(excess, n.partial.rest.supply[good].hold) + 1):
            pick.jettison[good] = count
            add_jettisons(n, pick, good + 1, excess - count, is_useless)
        pick.jettison[good] = 0


cdef void add_loads(Node* n, int at, int factory) noexcept nogil:
    # Amounts are upper limits, so only loads that fill the hold or empty the factory are needed.
    cdef const RemainingRound* r = &n.partial.rest
    cdef int room = hold_capacity(&n.s.problem, n.partial.airship), good, count
    cdef Pick pick
    memset(&pick, 0, sizeof(Pick))
    pick.kind, pick.good, pick.hex = PICK_LOAD, n.s.problem.board.makes[factory], at
    cdef int most = min(<int>r.stock[factory], room - r.supply[pick.good].hold)
    for good in range(GOODS):
        room -= r.supply[good].hold
    # A full hold may stand for one whose goods of this kind really come from two factories.
    cdef int least = max(room, 0 if r.supply[pick.good].hold else 1)
    cdef bint is_useless = is_useless_load(n, pick.good, at)
    pick.count = most
    # A load that overfills the hold bounds all the ways to jettison at once.
    if most > least and is_pruned(n.s, bound_after(n, &pick, is_useless)):
        return
    for count in range(most, min(most, least) - 1, -1):
        pick.count = count
        add_jettisons(n, &pick, 0, count - room, is_useless)


cdef void add_depot_transfers(Node* n, int at, int edge, int depot) noexcept nogil:
    cdef const RemainingRound* r = &n.partial.rest
    cdef const Supply* supply
    cdef int unloads = 0, reloads = 0, good, i      # sets of goods
    for good in range(GOODS):
        supply = &r.supply[good]
        unloads |= (supply.hold + supply.maybe_aboard > 0) << good
        for i in range(supply.lots):
            reloads |= (supply.lot[i].depot == depot or r.relays > 0) << good
    if r.transforms:
        # Aurelia can make any good wherever she has one.
        unloads = bit(GOODS) - 1 if unloads or count_picks(n.s, PICK_RELOAD, 0, n.slot) else 0
        reloads = bit(GOODS) - 1 if reloads else 0
    else:
        drop_dominated(n, at, depot, &unloads, &reloads)
    cdef int useful = useful_goods(r, edge) if unloads else 0
    for good in range(GOODS):
        if unloads >> good & 1:
            add_pick(n, PICK_UNLOAD, good, at, edge, not useful >> good & 1)
        if reloads >> good & 1:
            add_pick(n, PICK_RELOAD, good, at, edge, is_useless_load(n, good, at))


cdef void drop_dominated(const Node* n, int at, int depot, int* unloads, int* reloads) noexcept nogil:
    """Removes from the two sets the goods for which an earlier transfer could have done the same."""
    cdef const Pick* pick
    cdef int earlier = earlier_transfer(n.s, n.slot), moved = 0, i
    if earlier >= 0 and n.s.picks[earlier].kind == PICK_NOTHING and depot != NO_DEPOT:
        unloads[0] = 0
    for i in range(n.slot - 1, -1, -1):
        pick = &n.s.picks[i]
        if pick.kind in (PICK_LOAD, PICK_RELOAD, PICK_STEAL):
            break
        if pick.kind == PICK_UNLOAD:
            if pick.hex == at and not moved >> pick.good & 1:
                unloads[0] &= ~(1 << pick.good)
                if moved == 0 and not n.partial.rest.relays:
                    reloads[0] &= ~(1 << pick.good)
            moved |= 1 << pick.good


cdef void add_transfers_at(Node* n, int at) noexcept nogil:
    cdef const Problem* p = &n.s.problem
    cdef const Network* net = &n.partial.rest.network
    cdef int factory = p.board.factory_at[at], earlier, depot, edge, i
    if factory != NONE:
        # Dominance: Clint could have loaded earlier at this stop, unless his hold has grown since.
        earlier = earlier_transfer(n.s, n.slot)
        if p.start.stock[factory] and (earlier < 0 or count_picks(n.s, PICK_AIRSHIP, earlier, n.slot)):
            add_loads(n, at, factory)
        return
    depot = depot_on_hex(net, at)
    if depot != NO_DEPOT:
        add_depot_transfers(n, at, net.edge[depot], depot)
    elif n.partial.builds_left:
        for i in range(p.first_at_hex[at], p.first_at_hex[at + 1]):
            edge = p.at_hex[i]
            if can_place(p, net, edge):
                add_depot_transfers(n, at, edge, NO_DEPOT)


cdef void add_visits_at(Node* n, int kind, int at) noexcept nogil:
    cdef const Problem* p = &n.s.problem
    cdef bint is_required = False
    cdef int i, good
    if kind == SLOT_TRANSFER:
        add_transfers_at(n, at)
    elif kind == SLOT_STEAL:
        for i in range(p.loots):
            for good in range(GOODS if p.loot[i].hex == at else 0):
                if p.loot[i].goods >> good & 1:
                    add_pick(n, PICK_STEAL, good, at, i, False)
    else:
        for i in range(p.required_stops):
            is_required |= p.required_stop[i] == at and n.partial.stops_left >> i & 1 != 0
        if is_required or p.bounty[at]:
            add_pick(n, PICK_LANDING, 0, at, 0, False)


cdef inline bint must_visit(const Search* s, int slot) noexcept nogil:
    """Whether this is the last chance to use an adjustment. One that only moves counts as an open action."""
    if not s.timeline.slot[slot].if_moved or s.timeline.slot[slot].kind != SLOT_TRANSFER:
        return False
    slot -= 1
    while slot and s.timeline.slot[slot].if_moved and s.picks[slot].kind == PICK_NOTHING:
        slot -= 1
    return s.picks[slot].kind == PICK_ADJUST


cdef void add_children(Node* n) noexcept nogil:
    cdef int kind = n.s.timeline.slot[n.slot].kind, area, word
    cdef u64 listed[MAX_WORDS]
    cdef u64 left
    if kind >= SLOT_ACTION:
        add_pick(n, PICK_OPEN, 0, 0, 0, False)
        if kind == SLOT_ACTION:
            if n.partial.airship < final_airship(n.s):
                add_pick(n, PICK_AIRSHIP, 0, 0, 0, False)
            if n.s.problem.me.character == ELI:
                add_pick(n, PICK_REFLY, 0, 0, 0, False)
            add_pick(n, PICK_ADJUST, 0, 0, 0, False)
        return
    if not must_visit(n.s, n.slot):
        add_pick(n, PICK_NOTHING, 0, 0, 0, False)
    memset(listed, 0, n.s.flights.words * sizeof(u64))
    for area in range(n.reach.areas):
        n.adjustments = max(n.adjustments, n.reach.area[area].adjustments)
        for word in range(n.s.flights.words):
            left = n.reach.area[area].hexes[word] & ~listed[word]
            listed[word] |= left
            while left:
                add_visits_at(n, kind, word * 64 + pop_lowest(&left))


cdef void move(
    Search* s, const Traversal* how, PartialItinerary* it, const Reach* reach, int slot, i64 bound
) noexcept nogil:
    """Continues after the move in this slot, before which the open actions may have adjusted the route."""
    cdef Reach after
    cdef Leg leg
    cdef int most = min(it.rest.adjustments + it.rest.spare_actions, it.builds_left)
    if it.may_adjust and most:
        it.may_adjust -= 1
        reach_by_action(&s.flights, reach, most, &after)
        move(s, how, it, &after, slot, bound)
    else:
        it.may_adjust, leg = 0, leg_at(s, slot, it.airship)
        reach_by_leg(&s.flights, reach, &leg, &after)
        visit(s, how, it, &after, slot + 1, bound)


cdef void visit_child(Node* n, const Pick* pick, i64 bound) noexcept nogil:
    cdef PartialItinerary it
    cdef Reach after
    apply_pick(n, pick, &it)
    if pick.kind == PICK_ADJUST or pick.kind == PICK_REFLY:
        move(n.s, n.how, &it, n.reach, n.slot, bound)
    elif is_visit(pick.kind):
        reach_only(&n.s.flights, n.reach, pick.hex, &after)
        visit(n.s, n.how, &it, &after, n.slot + 1, bound)
    else:
        visit(n.s, n.how, &it, n.reach, n.slot + 1, bound)


cdef void queue_child(Node* n, const Child* child) noexcept nogil:
    cdef Branch branch = n.how.branch[0]
    memcpy(branch.picks, n.s.picks, n.slot * sizeof(Pick))
    branch.picks[n.slot], branch.slots, branch.bound = child.pick, n.slot + 1, child.bound
    add_branch(n.how.frontier, &branch)


cdef void visit(
    Search* s, const Traversal* how, PartialItinerary* it, const Reach* reach, int slot, i64 bound
) noexcept nogil:
    cdef Node n = Node(
        s=s, how=how, partial=it, reach=reach, slot=slot, count=0, allocated=0,
        adjustments=it.rest.adjustments, bound=bound, idle_bound=UNKNOWN_BOUND, children=NULL,
    )
    cdef int tried = 0, i
    if reach.areas == 0:
        return
    if slot == s.timeline.slots:
        if not it.stops_left:
            each_flight_plan(s, it.rest.adjustments + it.rest.spare_actions, how.callback, bound)
        return
    memset(&s.picks[slot], 0, sizeof(Pick))
    if s.timeline.slot[slot].kind <= SLOT_FORFEIT:
        move(s, how, it, reach, slot, bound)
    elif not slot_exists(s, slot):
        visit(s, how, it, reach, slot + 1, bound)
    elif slot < how.branch.slots:
        visit_child(&n, &how.branch.picks[slot], bound)
    else:
        add_children(&n)
        for i in range(n.count):
            if s.stop.stopped or s.stop.work > how.last_node or tried == how.width:
                break
            if is_pruned(s, n.children[i].bound):
                break
            tried += n.children[i].pick.kind != PICK_ADJUST
            if how.frontier != NULL and slot < BRANCH_SLOTS:
                queue_child(&n, &n.children[i])
            else:
                visit_child(&n, &n.children[i].pick, n.children[i].bound)
        free(n.children)


cdef void each_itinerary(Search* s, const Traversal* how) noexcept nogil:
    cdef PartialItinerary it
    cdef Reach reach
    if not is_pruned(s, how.branch.bound):
        init_itinerary(s, &it)
        start_reach(&s.flights, &reach)
        visit(s, how, &it, &reach, 0, how.branch.bound)
