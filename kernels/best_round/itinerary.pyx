from libc.stdlib cimport free, realloc
from libc.string cimport memcpy, memset

from kingsolve._kernels.best_round.bound cimport full_bound, set_purchases, value_bound
from kingsolve._kernels.best_round.context cimport Search, count_node
from kingsolve._kernels.best_round.flights cimport (
    L_ADJUST, L_CARD, L_EXTRA_CARD, L_FORFEIT, L_ONWARD, has, here, pop, push_move, push_pin,
)
from kingsolve._kernels.best_round.problem cimport (
    NO_DEPOT, P_ADJUST, P_AIRSHIP, P_BOUNTY, P_FREE, P_LOAD, P_NOTHING, P_REFLY, P_RELOAD, P_STEAL, P_UNLOAD,
    SITE_KINDS, S_ACTION, S_BOUNTY, S_FORFEIT, S_ONWARD, S_SPECIAL, S_STEAL, S_TRANSFER, Network, Pick,
    Problem, Program, Slot, Timeline, assets, depot_on_edge, depot_on_hex, is_live, place_spare,
)
from kingsolve._kernels.best_round.sale_bounds cimport (
    FREE, TAKEN, UPGRADE, Cargo, Outlook, Stock, aboard, add_lot, load_depot, load_factory, open_transfers,
    steal, stored, unload,
)
from kingsolve._kernels.core.bits cimport bit, i64, lowest, u32, u64
from kingsolve._kernels.core.board cimport CLINT, COREY, ELI, GOODS, IMPERIAL, NONE, ROSE_THRONE, Board

# An outline up to some slot.
ctypedef struct Sketch:
    Cargo cargo
    Network network
    Outlook outlook
    int airship, bounty
    int builders        # free actions so far, less the new depots that the airship has called at
    # Sets of goods.
    int owned           # at the start
    int unsold          # from a factory, and not unloaded since
    int displacing      # of those, the ones that may have pushed an owned good over the side

ctypedef struct Option:
    Pick pick
    i64 bound

# One slot whose picks are being listed.
ctypedef struct Frame:
    Search* s
    const Pass* how
    const Sketch* sketch
    int slot, count, room
    i64 bound
    Option* options


cdef void begin(Search* s, const Timeline* timeline, const Program* program, Sketch* k) noexcept nogil:
    cdef const Problem* p = &s.problem
    cdef Outlook* o = &k.outlook
    cdef Stock* stock
    cdef int good, depot
    memset(k, 0, sizeof(Sketch))
    s.timeline, s.program = timeline, program
    k.network, k.airship = p.network, p.me.airship
    memcpy(k.network.spare, program.buys.builds, SITE_KINDS)
    memcpy(k.cargo.left, p.start.stock, sizeof(k.cargo.left))
    for good in range(GOODS):
        stock = &k.cargo.stock[good]
        stock.hold = stock.total = p.me.hold[good]
        for depot in range(p.me.depot_count):
            if p.me.depots[depot].goods[good]:
                add_lot(stock, depot, p.me.depots[depot].goods[good], 0)
                stock.total += p.me.depots[depot].goods[good]
        stock.charged = stock.total
        k.owned |= (stock.total > 0) << good
    o.problem, o.cache, o.memory, o.demand = p, s.tolls, s.memory, &p.demand
    o.assets, o.actions = assets(p, timeline, &program.buys), timeline.actions
    o.disguises = p.me.tokens if p.me.character == COREY else 0
    set_purchases(o, &program.buys, p.me.airship, p.me.train)
    o.spare_actions = o.actions - o.purchases


cdef int earlier_call(const Search* s, int slot) noexcept nogil:
    """The last slot before this one in which Clint could make a transfer at the same stop, or -1."""
    for slot in range(slot - 1, -1, -1):
        if s.timeline.slot[slot].kind <= S_ONWARD or s.picks[slot].kind == P_ADJUST:
            break
        if s.timeline.slot[slot].kind == S_TRANSFER and is_live(s.timeline, s.picks, slot):
            return slot
    return -1


cdef int calls_at_this_stop(const Search* s, int slot) noexcept nogil:
    cdef int earlier = earlier_call(s, slot)
    if earlier < 0 or s.program.buys.airships:
        return 2
    return 0 if s.picks[earlier].kind == P_LOAD else 1


cdef void look_ahead(const Search* s, Sketch* k, int slot) noexcept nogil:
    """Brings the outlook up to a slot, given the picks before it."""
    cdef const Slot* at = &s.timeline.slot[slot]
    cdef Outlook* o = &k.outlook
    cdef int landings = at.landings
    o.network, o.now, o.transfers, o.steals = &k.network, at.action, at.transfers, at.steals
    while slot < s.timeline.slots and s.timeline.slot[slot].if_moved:
        if is_live(s.timeline, s.picks, slot):
            o.transfers += s.timeline.slot[slot].kind == S_TRANSFER
            landings += s.timeline.slot[slot].kind == S_BOUNTY
        slot += 1
    o.calls = 2 * at.flights
    # Each of Clint's flights has a transfer before it and one after; any other is at this stop.
    if s.problem.me.character == CLINT and o.transfers >= 2 * at.flights and o.transfers > 0:
        o.calls += calls_at_this_stop(s, at - s.timeline.slot)
    o.cash = s.problem.me.cash + k.bounty + landings * s.problem.top_bounty


cdef void bound_program(Search* s, const Timeline* timeline, Program* program) noexcept nogil:
    cdef Sketch k
    begin(s, timeline, program, &k)
    look_ahead(s, &k, 0)
    program.broke_bound = value_bound(&k.outlook, &s.tariffs.broke, &k.cargo, s.floor)
    program.bound = full_bound(&k.outlook, &s.tariffs, &k.cargo, program.broke_bound, s.floor)


cdef inline int capacity(const Search* s, const Sketch* k) noexcept nogil:
    return s.problem.board.capacity[s.problem.me.team][k.airship]


cdef void apply_pick(const Search* s, Sketch* k, int slot, const Pick* pick) noexcept nogil:
    cdef const Slot* at = &s.timeline.slot[slot]
    cdef int depot, good
    if pick.kind == P_LOAD:
        for good in range(GOODS):
            if good != pick.good and k.owned >> good & 1 and aboard(&k.cargo.stock[good], capacity(s, k)):
                k.displacing |= 1 << pick.good
        load_factory(&s.problem, &k.cargo, pick, capacity(s, k))
        k.unsold |= 1 << pick.good
    elif pick.kind == P_RELOAD or pick.kind == P_UNLOAD:
        depot = depot_on_hex(&k.network, pick.hex)
        if depot == NO_DEPOT:
            depot = place_spare(&s.problem, &k.network, pick.edge, pick.hex)
            k.builders -= 1
        if pick.kind == P_UNLOAD:
            unload(&k.cargo, pick.good, depot, at.action, capacity(s, k))
            k.unsold &= ~(1 << pick.good)
            k.displacing &= k.unsold
        else:
            k.unsold &= ~k.displacing   # this load may push them out in turn, for a net loss of goods
            k.displacing = 0
            depot = -1 if k.outlook.relays else depot
            load_depot(&k.cargo, pick.good, stored(&k.cargo.stock[pick.good], depot), capacity(s, k))
    elif pick.kind == P_STEAL:
        steal(&k.cargo, pick.good)
    elif pick.kind == P_BOUNTY:
        k.bounty += s.problem.bounty[pick.hex]
    elif pick.kind == P_FREE:
        k.outlook.action[at.action] = FREE
        k.builders += at.kind == S_ACTION
    elif pick.kind == P_AIRSHIP:
        k.outlook.action[at.action] = UPGRADE
        k.airship += 1
    elif pick.kind == P_ADJUST or pick.kind == P_REFLY:
        k.outlook.action[at.action] = TAKEN
        k.outlook.spare_actions -= 1


cdef bint has_idle_load(const Frame* f, const Sketch* k) noexcept nogil:
    """Whether a load must stay aboard for nothing, so that the outline without it is as good."""
    cdef const Outlook* o = &k.outlook
    cdef int transfers = open_transfers(o), waiting = 0, good
    cdef int idle = k.unsold & ~k.displacing if transfers else k.unsold
    if f.how.keep_idle_loads or o.transforms:
        return False
    for good in range(GOODS):
        waiting += idle >> good & (f.s.problem.weights.hold[good] == 0)
    return waiting > transfers


cdef void consider(Frame* f, const Pick* pick) noexcept nogil:
    """Adds the pick to the options, which are kept best first, if it can beat the floor."""
    cdef Search* s = f.s
    cdef Sketch k = f.sketch[0]
    cdef Option* grown
    cdef int place = f.count
    s.picks[f.slot] = pick[0]
    apply_pick(s, &k, f.slot, pick)
    look_ahead(s, &k, f.slot + 1)
    if s.problem.me.airship + s.program.buys.airships - k.airship > k.outlook.actions - k.outlook.now:
        return
    if k.outlook.spare_actions < 0 or has_idle_load(f, &k) or not count_node(s):
        return
    cdef i64 bound = full_bound(&k.outlook, &s.tariffs, &k.cargo, s.program.broke_bound, s.floor)
    bound = min(bound, f.bound)
    if bound <= s.floor and not s.exhaustive:
        return
    if f.count == f.room:
        grown = <Option*>realloc(f.options, (2 * f.room + 32) * sizeof(Option))
        if grown == NULL:
            s.flights.out_of_memory = True
            return
        f.options, f.room = grown, 2 * f.room + 32
    while place and f.options[place - 1].bound < bound:
        f.options[place] = f.options[place - 1]
        place -= 1
    f.options[place].pick = pick[0]
    f.options[place].bound = bound
    f.count += 1


cdef inline void consider_plain(Frame* f, int kind, int good, int at, int edge) noexcept nogil:
    cdef Pick pick
    memset(&pick, 0, sizeof(Pick))
    pick.kind, pick.good, pick.hex, pick.edge = kind, good, at, edge
    consider(f, &pick)


cdef void make_room(Frame* f, Pick* pick, int good, int excess) noexcept nogil:
    cdef int count
    if excess <= 0:
        consider(f, pick)
    elif good < GOODS:
        for count in range(1 if good == pick.good else min(excess, f.sketch.cargo.stock[good].hold) + 1):
            pick.jettison[good] = count
            make_room(f, pick, good + 1, excess - count)
        pick.jettison[good] = 0


cdef void list_loads(Frame* f, int at) noexcept nogil:
    # Goods can be left behind at no cost later, so only loads that fill the hold or empty the factory count.
    cdef const Board* b = f.s.problem.board
    cdef const Cargo* cargo = &f.sketch.cargo
    cdef int factory = b.factory_at[at], room = capacity(f.s, f.sketch), good, count
    cdef Pick pick
    memset(&pick, 0, sizeof(Pick))
    pick.kind, pick.good, pick.hex = P_LOAD, b.makes[factory], at
    cdef int most = min(<int>cargo.left[factory], room - cargo.stock[pick.good].hold)
    for good in range(GOODS):
        room -= cargo.stock[good].hold
    # A full hold may stand for one whose goods of this kind are really shared between two factories.
    cdef int least = max(room, 0 if cargo.stock[pick.good].hold else 1)
    for count in range(most, min(most, least) - 1, -1):
        pick.count = count
        make_room(f, &pick, 0, count - room)


cdef void list_depot_calls(Frame* f, int at, int edge, int depot) noexcept nogil:
    cdef const Sketch* k = f.sketch
    cdef const Stock* stock
    cdef bint any_aboard = False, any_stored = False
    cdef int aboard_now = 0, stored_here = 0, good, i
    for good in range(GOODS):
        stock = &k.cargo.stock[good]
        aboard_now |= (stock.hold + stock.spill > 0) << good
        for i in range(stock.lots):
            stored_here |= (stock.lot[i].depot == depot or k.outlook.relays > 0) << good
    if k.outlook.transforms:
        # Aurelia can make any good where she has one.
        any_aboard, any_stored = aboard_now != 0 or has_reloaded(f), stored_here != 0
    else:
        drop_needless_calls(f, at, depot, &aboard_now, &stored_here)
    for good in range(GOODS):
        if any_aboard or aboard_now >> good & 1:
            consider_plain(f, P_UNLOAD, good, at, edge)
        if any_stored or stored_here >> good & 1:
            consider_plain(f, P_RELOAD, good, at, edge)


cdef void drop_needless_calls(const Frame* f, int at, int depot, int* unloads, int* reloads) noexcept nogil:
    """Takes the goods out of the two sets for which an earlier transfer could have done the same."""
    cdef const Pick* pick
    cdef int earlier = earlier_call(f.s, f.slot) if f.s.problem.me.character == CLINT else -1, moved = 0, i
    if earlier >= 0 and f.s.picks[earlier].kind == P_NOTHING and depot != NO_DEPOT:
        unloads[0] = 0
    for i in range(f.slot - 1, -1, -1):
        pick = &f.s.picks[i]
        if not P_LOAD <= pick.kind <= P_STEAL:
            continue
        if pick.kind != P_UNLOAD:
            break
        if pick.hex == at and not moved >> pick.good & 1:
            unloads[0] &= ~(1 << pick.good)
            if moved == 0 and not f.sketch.outlook.relays:
                reloads[0] &= ~(1 << pick.good)
        moved |= 1 << pick.good


cdef bint has_reloaded(const Frame* f) noexcept nogil:
    cdef int i
    for i in range(f.slot):
        if f.s.picks[i].kind == P_RELOAD:
            return True
    return False


cdef bint could_have_loaded(const Frame* f) noexcept nogil:
    """Whether Clint has had a transfer at this stop already, with a hold as large."""
    cdef int earlier = earlier_call(f.s, f.slot) if f.s.problem.me.character == CLINT else -1, i
    for i in range(max(earlier, 0), f.slot):
        if f.s.picks[i].kind == P_AIRSHIP:
            return False
    return earlier >= 0


cdef void list_transfers_at(Frame* f, int at) noexcept nogil:
    cdef const Problem* p = &f.s.problem
    cdef const Network* net = &f.sketch.network
    cdef int depot, edge, i
    if p.barred_stop[at] and at != p.me.ship:
        return
    if p.board.factory_at[at] != NONE:
        if p.start.stock[p.board.factory_at[at]] and not could_have_loaded(f):
            list_loads(f, at)
        return
    depot = depot_on_hex(net, at)
    if depot != NO_DEPOT:
        list_depot_calls(f, at, net.edge[depot], depot)
    elif f.sketch.builders:
        for i in range(p.first_at_hex[at], p.first_at_hex[at + 1]):
            edge = p.at_hex[i]
            if net.spare[p.edge[edge].kind] and depot_on_edge(net, edge) == NO_DEPOT:
                list_depot_calls(f, at, edge, NO_DEPOT)


cdef void list_options(Frame* f) noexcept nogil:
    cdef Search* s = f.s
    cdef const Problem* p = &s.problem
    cdef int kind = s.timeline.slot[f.slot].kind, at, i, good
    cdef u64 hexes
    if kind >= S_ACTION:
        consider_plain(f, P_FREE, 0, 0, 0)
        if kind == S_ACTION:
            if f.sketch.airship < p.me.airship + s.program.buys.airships:
                consider_plain(f, P_AIRSHIP, 0, 0, 0)
            if p.me.character == ELI:
                consider_plain(f, P_REFLY, 0, 0, 0)
            consider_plain(f, P_ADJUST, 0, 0, 0)
    elif kind == S_STEAL:
        for i in range(p.loots):
            for good in range(GOODS if has(here(&s.flights), p.loot[i].hex) else 0):
                if p.loot[i].goods >> good & 1:
                    consider_plain(f, P_STEAL, good, p.loot[i].hex, i)
    else:
        consider_plain(f, P_NOTHING, 0, 0, 0)
        for i in range(s.flights.words):
            hexes = here(&s.flights)[i]
            while hexes:
                at = i * 64 + lowest(hexes)
                hexes &= hexes - 1
                if kind == S_TRANSFER:
                    list_transfers_at(f, at)
                elif p.bounty[at]:
                    consider_plain(f, P_BOUNTY, 0, at, 0)


cdef bint push_flight(Search* s, const Sketch* k, int slot, int kind) noexcept nogil:
    cdef const Problem* p = &s.problem
    cdef const Slot* at = &s.timeline.slot[slot]
    cdef int team = p.me.team, special_turn = s.timeline.special_turn, special = p.board.cards
    cdef int limit = p.board.diamond_limit[team][k.airship], last_limit
    cdef u32 cards = p.board.hand[team]
    if at.kind == S_ONWARD:
        cards = bit(special if at.turn == special_turn else p.me.cards[at.turn])
    elif at.kind == S_SPECIAL or kind == L_ADJUST:
        cards = bit(special)
    elif special_turn >= 0 or (kind != L_FORFEIT and (team == IMPERIAL or team == ROSE_THRONE)):
        cards &= ~bit(special)
    if kind != L_FORFEIT and special_turn > at.turn:
        last_limit = p.board.diamond_limit[team][p.me.airship + s.program.buys.airships]
        limit = min(limit, last_limit - p.board.diamonds[team][special])
    return push_move(&s.flights, kind, slot, at.turn, cards, limit)


cdef void follow(Frame* f, const Option* option) noexcept nogil:
    cdef Search* s = f.s
    cdef const Pick* pick = &option.pick
    cdef Sketch k = f.sketch[0]
    cdef int depth = s.flights.depth
    cdef bint possible = True
    s.picks[f.slot] = pick[0]
    apply_pick(s, &k, f.slot, pick)
    if pick.kind == P_ADJUST or pick.kind == P_REFLY:
        possible = push_flight(s, &k, f.slot, L_ADJUST if pick.kind == P_ADJUST else L_EXTRA_CARD)
    elif P_LOAD <= pick.kind <= P_BOUNTY:
        possible = push_pin(&s.flights, pick.hex)
    if possible:
        explore(s, f.how, &k, f.slot + 1, option.bound)
    s.flights.depth = depth


cdef void explore(Search* s, const Pass* how, const Sketch* k, int slot, i64 bound) noexcept nogil:
    cdef Frame f = Frame(s=s, how=how, sketch=k, slot=slot, count=0, room=0, bound=bound, options=NULL)
    cdef int kind = s.timeline.slot[slot].kind, i
    if slot == s.timeline.slots:
        how.call(s, bound)
        return
    memset(&s.picks[slot], 0, sizeof(Pick))
    if kind <= S_FORFEIT:
        kind = L_FORFEIT if kind == S_FORFEIT else L_ONWARD if kind == S_ONWARD else L_CARD
        if push_flight(s, k, slot, kind):
            explore(s, how, k, slot + 1, bound)
        pop(&s.flights)
    elif not is_live(s.timeline, s.picks, slot):
        explore(s, how, k, slot + 1, bound)
    else:
        list_options(&f)
        for i in range(min(f.count, how.width)):
            if s.stop.stopped or s.stop.work > how.last_node or (f.options[i].bound <= s.floor and not s.exhaustive):
                break
            follow(&f, &f.options[i])
        free(f.options)


cdef void each_outline(
    Search* s, const Timeline* timeline, const Program* program, const Pass* how
) noexcept nogil:
    cdef Sketch k
    begin(s, timeline, program, &k)
    explore(s, how, &k, 0, program.bound)
