from libc.stdlib cimport free, realloc
from libc.string cimport memset

from kingsolve._kernels.best_round.amounts cimport initial_state, relax
from kingsolve._kernels.best_round.bound cimport case_bound, upper_bound
from kingsolve._kernels.best_round.context cimport (
    PICK_ADJUST, PICK_AIRSHIP, PICK_BOUNTY, PICK_LOAD, PICK_NOTHING, PICK_OPEN, PICK_REFLY, PICK_RELOAD,
    PICK_STEAL, PICK_UNLOAD, ExactState, Pick, count_node, count_picks,
)
from kingsolve._kernels.best_round.flights cimport (
    LAYER_ADJUST, LAYER_CARD, LAYER_EXTRA_CARD, LAYER_FORFEIT, LAYER_PREPAID, has_hex, push_move, push_visit,
)
from kingsolve._kernels.best_round.problem cimport (
    NO_DEPOT, SLOT_ACTION, SLOT_BOUNTY, SLOT_FORFEIT, SLOT_PREPAID, SLOT_SPECIAL, SLOT_STEAL, SLOT_TRANSFER,
    Network, Problem, Slot, depot_on_edge, hold_capacity, place_depot, pop_lowest,
)
from kingsolve._kernels.best_round.sale_bounds cimport (
    ACTION_OPEN, ACTION_TAKEN, ACTION_UPGRADE, RemainingRound, Supply, aboard, load_depot, load_factory,
    open_transfers, steal, unload,
)
from kingsolve._kernels.core.bits cimport bit, u32
from kingsolve._kernels.core.board cimport CLINT, ELI, GOODS, IMPERIAL, NONE, ROSE_THRONE

ctypedef struct PartialItinerary:
    RemainingRound rest
    int airship, bounty
    int builds_left     # open actions so far, less the new depots that the airship has visited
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
    int slot, count, allocated
    i64 bound
    Child* children     # highest bound first


cdef void init_itinerary(const Search* s, PartialItinerary* it) noexcept nogil:
    cdef ExactState state
    cdef int good
    initial_state(s, &state)
    relax(s, &state, 0, &it.rest)
    it.rest.demand, it.airship = &s.problem.demand, state.airship
    it.rest.spare_actions += s.timeline.actions
    it.bounty = it.builds_left = it.owned = it.unsold = it.displacing = 0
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
            landings += s.timeline.slot[i].kind == SLOT_BOUNTY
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
    cdef int depot
    n.s.picks[n.slot] = pick[0]
    it[0] = n.partial[0]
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
    elif pick.kind == PICK_BOUNTY:
        it.bounty += p.bounty[pick.hex]
    elif pick.kind == PICK_OPEN:
        r.action[at.action] = ACTION_OPEN
        it.builds_left += at.kind == SLOT_ACTION
    elif pick.kind == PICK_AIRSHIP:
        r.action[at.action] = ACTION_UPGRADE
        it.airship += 1
    elif pick.kind == PICK_ADJUST or pick.kind == PICK_REFLY:
        r.action[at.action] = ACTION_TAKEN
        r.spare_actions -= 1


cdef bint has_idle_load(const Node* n, const PartialItinerary* it) noexcept nogil:
    """Dominance: whether a load must stay aboard with no value, so the itinerary is as good without it."""
    cdef int transfers = open_transfers(&it.rest), waiting = 0, good
    cdef int idle = it.unsold & ~it.displacing if transfers else it.unsold
    if n.how.keep_idle_loads or it.rest.transforms:
        return False
    for good in range(GOODS):
        waiting += idle >> good & (n.s.problem.weights.hold[good] == 0)
    return waiting > transfers


cdef inline int final_airship(const Search* s) noexcept nogil:
    return s.problem.me.airship + s.purchases.buys.airships


cdef void add_child(Node* n, const Pick* pick) noexcept nogil:
    """Bounds the pick, and keeps it if it can beat the cutoff."""
    cdef Search* s = n.s
    cdef PartialItinerary it
    cdef Child* grown
    cdef int place = n.count
    apply_pick(n, pick, &it)
    advance_to(s, &it, n.slot + 1)
    if final_airship(s) - it.airship > it.rest.actions - it.rest.now:
        return
    if it.rest.spare_actions < 0 or has_idle_load(n, &it) or not count_node(s):
        return
    cdef i64 bound = min(n.bound, upper_bound(&it.rest, s.bound_cache, s.purchases.no_cash_bound, s.cutoff))
    if bound <= s.cutoff and not s.exhaustive:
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


cdef inline void add_pick(Node* n, int kind, int good, int at, int edge) noexcept nogil:
    cdef Pick pick
    memset(&pick, 0, sizeof(Pick))
    pick.kind, pick.good, pick.hex, pick.edge = kind, good, at, edge
    add_child(n, &pick)


cdef void add_jettisons(Node* n, Pick* pick, int good, int excess) noexcept nogil:
    """Adds the load with each way to jettison `excess` goods, of the kinds from `good` on."""
    cdef int count
    if excess <= 0:
        add_child(n, pick)
    elif good < GOODS:
        for count in range(1 if good == pick.good else min(excess, n.partial.rest.supply[good].hold) + 1):
            pick.jettison[good] = count
            add_jettisons(n, pick, good + 1, excess - count)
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
    for count in range(most, min(most, least) - 1, -1):
        pick.count = count
        add_jettisons(n, &pick, 0, count - room)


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
    for good in range(GOODS):
        if unloads >> good & 1:
            add_pick(n, PICK_UNLOAD, good, at, edge)
        if reloads >> good & 1:
            add_pick(n, PICK_RELOAD, good, at, edge)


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
    if p.barred_stop[at] and at != p.me.ship:
        return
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
            if net.unplaced[p.edge[edge].kind] and depot_on_edge(net, edge) == NO_DEPOT:
                add_depot_transfers(n, at, edge, NO_DEPOT)


cdef void add_children(Node* n) noexcept nogil:
    cdef const Problem* p = &n.s.problem
    cdef const u64* hexes = n.s.flights.layer[n.s.flights.depth].hexes
    cdef int kind = n.s.timeline.slot[n.slot].kind, at, i, good
    cdef u64 left
    if kind >= SLOT_ACTION:
        add_pick(n, PICK_OPEN, 0, 0, 0)
        if kind == SLOT_ACTION:
            if n.partial.airship < final_airship(n.s):
                add_pick(n, PICK_AIRSHIP, 0, 0, 0)
            if p.me.character == ELI:
                add_pick(n, PICK_REFLY, 0, 0, 0)
            add_pick(n, PICK_ADJUST, 0, 0, 0)
    elif kind == SLOT_STEAL:
        for i in range(p.loots):
            for good in range(GOODS if has_hex(hexes, p.loot[i].hex) else 0):
                if p.loot[i].goods >> good & 1:
                    add_pick(n, PICK_STEAL, good, p.loot[i].hex, i)
    else:
        add_pick(n, PICK_NOTHING, 0, 0, 0)
        for i in range(n.s.flights.words):
            left = hexes[i]
            while left:
                at = i * 64 + pop_lowest(&left)
                if kind == SLOT_TRANSFER:
                    add_transfers_at(n, at)
                elif p.bounty[at]:
                    add_pick(n, PICK_BOUNTY, 0, at, 0)


cdef bint push_flight(Search* s, const PartialItinerary* it, int slot, int kind) noexcept nogil:
    cdef const Problem* p = &s.problem
    cdef const Slot* at = &s.timeline.slot[slot]
    cdef int team = p.me.team, special_turn = s.timeline.special_turn, special = p.board.cards
    cdef int limit = p.board.diamond_limit[team][it.airship]
    cdef u32 cards = p.board.hand[team]
    if at.kind == SLOT_PREPAID:
        cards = bit(special if at.turn == special_turn else p.me.cards[at.turn])
    elif at.kind == SLOT_SPECIAL or kind == LAYER_ADJUST:
        cards = bit(special)
    elif special_turn >= 0 or (kind != LAYER_FORFEIT and (team == IMPERIAL or team == ROSE_THRONE)):
        cards &= ~bit(special)
    if kind != LAYER_FORFEIT and special_turn > at.turn:
        # Keep enough diamonds for the special card.
        limit = min(limit, p.board.diamond_limit[team][final_airship(s)] - p.board.diamonds[team][special])
    return push_move(&s.flights, kind, slot, at.turn, cards, limit)


cdef void visit_child(Node* n, const Child* child) noexcept nogil:
    cdef Search* s = n.s
    cdef PartialItinerary it
    cdef int kind = child.pick.kind, depth = s.flights.depth
    cdef bint possible = True
    apply_pick(n, &child.pick, &it)
    if kind == PICK_ADJUST or kind == PICK_REFLY:
        possible = push_flight(s, &it, n.slot, LAYER_ADJUST if kind == PICK_ADJUST else LAYER_EXTRA_CARD)
    elif PICK_LOAD <= kind <= PICK_BOUNTY:
        possible = push_visit(&s.flights, child.pick.hex)
    if possible:
        visit(s, n.how, &it, n.slot + 1, child.bound)
    s.flights.depth = depth


cdef void visit(
    Search* s, const Traversal* how, const PartialItinerary* it, int slot, i64 bound
) noexcept nogil:
    cdef Node n = Node(s=s, how=how, partial=it, slot=slot, count=0, allocated=0, bound=bound, children=NULL)
    cdef int kind = s.timeline.slot[slot].kind, layer, i
    if slot == s.timeline.slots:
        how.callback(s, bound)
        return
    memset(&s.picks[slot], 0, sizeof(Pick))
    if kind <= SLOT_FORFEIT:
        layer = LAYER_PREPAID if kind == SLOT_PREPAID else LAYER_CARD
        if push_flight(s, it, slot, LAYER_FORFEIT if kind == SLOT_FORFEIT else layer):
            visit(s, how, it, slot + 1, bound)
        s.flights.depth -= 1
    elif not slot_exists(s, slot):
        visit(s, how, it, slot + 1, bound)
    else:
        add_children(&n)
        for i in range(min(n.count, how.width)):
            if s.stop.stopped or s.stop.work > how.last_node:
                break
            if n.children[i].bound <= s.cutoff and not s.exhaustive:
                break
            visit_child(&n, &n.children[i])
        free(n.children)


cdef void each_itinerary(Search* s, const Traversal* how) noexcept nogil:
    cdef PartialItinerary it
    init_itinerary(s, &it)
    visit(s, how, &it, 0, s.purchases.bound)
