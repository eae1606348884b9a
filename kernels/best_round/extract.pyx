from libc.string cimport memcmp, memset

from kingsolve._kernels.best_round.context cimport HOLD, Ban, PlanSteps, SlotAction
from kingsolve._kernels.best_round.flights cimport (
    LAYER_ADJUST, LAYER_EXTRA_CARD, LAYER_FORFEIT, LAYER_VISIT, FlightPath, Leg, PathQuery,
    find_flight_path,
)
from kingsolve._kernels.best_round.problem cimport (
    NO_DEPOT, SITE_KINDS, TRACK, Edge, Network, Problem, depot_on_edge, place_depot,
)
from kingsolve._kernels.core.bits cimport u8, u16, u64
from kingsolve._kernels.core.board cimport GOODS, MAX_DEPOTS, MAX_HEXES, MAX_STOPS, NONE, NO_HEX
from kingsolve._kernels.core.state cimport (
    DO_ADJUST, DO_BUILD, DO_FLY, DO_PASS, DO_REFLY, DO_SHIP, DO_TRACK, DO_TRANSFORM, Step, link_hexes,
    owner_at,
)
from kingsolve._kernels.rules.geometry cimport track_steps

# The final places of the player's depots and of Eva's new links.
ctypedef struct Layout:
    const Problem* problem
    Network network
    u16 track[MAX_DEPOTS][MAX_STOPS]
    u8 taken[MAX_HEXES]
    int built[SITE_KINDS]   # for each kind, the first depot that no build step has used yet


cdef bint lay_track(Layout* t, int depot, int laid, int at, bint has_depot) noexcept nogil:
    """Lays the rest of one of Eva's links from `at`, and then sites the later depots."""
    cdef const Problem* p = t.problem
    cdef const Edge* edge = &p.edge[t.network.edge[depot]]
    cdef u16 onward[6]
    cdef int i
    if laid == edge.kind - TRACK + 1:
        return has_depot and site_depots(t, depot + 1)
    for i in range(track_steps(&p.start, p.board, at, p.board.city_hex[edge.ends[1]], onward)):
        if not t.taken[onward[i]]:
            t.taken[onward[i]], t.track[depot][laid] = True, onward[i]
            if lay_track(t, depot, laid + 1, onward[i], has_depot or onward[i] == t.network.hex[depot]):
                return True
            t.taken[onward[i]] = False
    return False


cdef bint site_depots(Layout* t, int depot) noexcept nogil:
    """Gives each depot from this one on an edge, and Eva's links hexes that do not cross."""
    cdef const Problem* p = t.problem
    cdef Network before = t.network
    cdef int kind = 0, edge
    if depot < t.network.depots:
        edge = t.network.edge[depot]
        if edge < p.links:
            return site_depots(t, depot + 1)
        return lay_track(t, depot, 0, p.board.city_hex[p.edge[edge].ends[0]], t.network.hex[depot] == NO_HEX)
    while kind < SITE_KINDS and t.network.unplaced[kind] == 0:
        kind += 1
    if kind == SITE_KINDS:
        return True
    for edge in range(p.edges):
        if p.edge[edge].kind == kind and depot_on_edge(&before, edge) == NO_DEPOT:
            place_depot(p, &t.network, edge, NO_HEX)
            if site_depots(t, depot):
                return True
            t.network = before
    return False


cdef void choose_hexes(Layout* t) noexcept nogil:
    cdef const Problem* p = t.problem
    cdef const u16* hexes
    cdef int depot
    for depot in range(t.network.depots):
        if t.network.hex[depot] != NO_HEX:
            continue
        if t.network.edge[depot] >= p.links:
            t.network.hex[depot] = t.track[depot][0]
            continue
        hexes = link_hexes(&p.start, p.board, t.network.edge[depot])
        while owner_at(&p.start, hexes[0]) != NONE:
            hexes += 1
        t.network.hex[depot] = hexes[0]


cdef void write_build(Layout* t, Step* step) noexcept nogil:
    # Unplaced depots are used in the order in which they were built.
    cdef const Problem* p = t.problem
    cdef int kind = step.at, depot = max(t.built[kind], <int>p.network.depots), i
    while p.edge[t.network.edge[depot]].kind != kind:
        depot += 1
    t.built[kind] = depot + 1
    step.at = t.network.hex[depot]
    if kind >= TRACK:
        step.kind, step.stops = DO_TRACK, kind - TRACK + 1
        step.which = p.edge[t.network.edge[depot]].ends[0]
        step.city = p.edge[t.network.edge[depot]].ends[1] + 1
        for i in range(step.stops):
            step.via[i] = t.track[depot][i]


cdef Step write_action(Layout* t, const SlotAction* action) noexcept nogil:
    cdef const Network* net = &t.network
    cdef Step step = action.step
    cdef int i, edge
    if step.kind == DO_BUILD:
        write_build(t, &step)
    elif step.kind == DO_TRANSFORM:
        step.at = NO_HEX if step.at == HOLD else net.hex[step.at]
    elif step.kind == DO_SHIP:
        step.at, step.to = net.hex[step.at], 0 if step.city else net.hex[step.to]
        step.stops = action.route.stops
        for i in range(step.stops):
            edge = action.route.edge[i]
            if action.route.own >> i & 1:
                step.via[i] = net.hex[depot_on_edge(net, edge)]
            else:
                step.via[i] = t.problem.edge[edge].rival_depot
    return step


cdef int list_banned_cards(Search* s, const ExactState* state) noexcept nogil:
    """Lists the cards with which a plan of these traits is banned. Returns their number, or -1 for all."""
    cdef const Ban* ban
    cdef int count = 0, i
    for i in range(s.ban_count):
        ban = &s.bans[i]
        if memcmp(ban.traits.deliveries, state.traits.deliveries, GOODS * sizeof(u64)) == 0:
            if ban.any_factories or ban.traits.factories == state.traits.factories:
                if ban.any_cards:
                    return -1
                s.banned_cards[count] = ban.cards
                count += 1
    return count


cdef bint extract_plan(Search* s, const ExactState* state) noexcept nogil:
    cdef PlanSteps* plan = &s.best_plan
    cdef const Leg* leg
    cdef Step* step
    cdef Layout t
    cdef FlightPath path
    cdef PathQuery query = PathQuery(banned=s.banned_cards, bans=list_banned_cards(s, state), preferred=NULL)
    cdef int i
    if query.bans < 0 or not find_flight_path(&s.flights, query, &path):
        return False
    memset(&t, 0, sizeof(Layout))
    t.problem, t.network = &s.problem, state.network
    if not site_depots(&t, 0):
        return False
    choose_hexes(&t)
    for i in range(s.timeline.slots):
        plan.step[i] = write_action(&t, &s.actions[i])
    for i in range(1, s.flights.depth + 1):
        leg = &s.flights.layer[i].leg
        if leg.kind != LAYER_VISIT and leg.kind != LAYER_FORFEIT:
            step = &plan.step[leg.slot]
            step.kind, step.to = DO_ADJUST if leg.kind == LAYER_ADJUST else DO_FLY, path.hex[i]
            if leg.kind == LAYER_EXTRA_CARD:
                step.kind, step.which = DO_REFLY, path.card[i]
    plan.cards, plan.steps = path.cards, 0
    for i in range(s.timeline.slots):
        if plan.step[i].kind != DO_PASS:
            plan.step[plan.steps], plan.turn[plan.steps] = plan.step[i], s.timeline.slot[i].turn
            plan.steps += 1
    return True
