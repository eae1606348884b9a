from libc.stdlib cimport calloc

from kingsolve._kernels.best_round.amounts cimport search_amounts
from kingsolve._kernels.best_round.context cimport PICK_LOAD, PICK_STEAL
from kingsolve._kernels.best_round.flights cimport (
    LAYER_FORFEIT, LAYER_VISIT, FlightPath, Leg, PathQuery, add_hex, find_flight_path,
)
from kingsolve._kernels.best_round.problem cimport NEG_INF, SITE_KINDS, TRACK

cdef enum:
    RELAXED_ACTIONS = 2     # a shortlist leaves the last actions to the bound, so it never completes a plan


cdef Shortlist* new_shortlist(int hexes) noexcept nogil:
    cdef Shortlist* shortlist = <Shortlist*>calloc(1, sizeof(Shortlist))
    cdef int turn, at
    for turn in range(0 if shortlist == NULL else TURNS):
        shortlist.bound = NEG_INF
        for at in range(hexes):
            shortlist.stop[turn][at] = shortlist.place[turn][at] = NEG_INF
    return shortlist


cdef void shortlist_itinerary(Search* s, i64 bound) noexcept nogil:
    cdef Shortlist** entry = <Shortlist**>s.output + s.purchases.rank
    cdef const Leg* leg
    cdef FlightPath path
    cdef int horizon = 0, i, turn, at
    while s.timeline.slot[horizon].action + RELAXED_ACTIONS < s.timeline.actions:
        horizon += 1
    # The given bound assumes one set of loads, but this visit must cover the itinerary with any loads.
    bound = min(s.purchases.bound, search_amounts(s, horizon))
    if bound <= s.cutoff:
        return
    if entry[0] == NULL:
        entry[0] = new_shortlist(s.problem.board.hexes)
    cdef Shortlist* shortlist = entry[0]
    if shortlist == NULL:
        s.flights.out_of_memory = True
        return
    shortlist.bound = max(shortlist.bound, bound)
    for i in range(s.timeline.slots):
        turn, at = s.timeline.slot[i].turn, s.picks[i].hex
        if PICK_LOAD <= s.picks[i].kind <= PICK_STEAL:
            shortlist.stop[turn][at] = max(shortlist.stop[turn][at], bound)
    find_flight_path(&s.flights, PathQuery(banned=NULL, bans=0, preferred=&shortlist.used[0][0]), &path)
    for i in range(1, s.flights.depth + 1):
        leg, at = &s.flights.layer[i].leg, path.hex[i]
        if leg.kind != LAYER_VISIT and leg.kind != LAYER_FORFEIT:
            shortlist.place[leg.turn][at] = max(shortlist.place[leg.turn][at], bound)
            add_hex(shortlist.used[leg.turn], at)


cdef dict listed(const i64* bounds, int hexes):
    return {at: bounds[at] for at in range(hexes) if bounds[at] != NEG_INF}


cdef dict shortlist_to_dict(const Shortlist* shortlist, const Purchases* buys, int hexes):
    builds = [buys.builds[kind] for kind in range(SITE_KINDS)]
    return {
        "bound": shortlist.bound,
        "stops": [listed(shortlist.stop[turn], hexes) for turn in range(TURNS)],
        "places": [listed(shortlist.place[turn], hexes) for turn in range(TURNS)],
        "purchases": {
            "build": sum(builds[:TRACK]), "track": sum(builds[TRACK:]), "airship": buys.airships,
            "train": buys.trains, "transform": buys.transforms, "relay": buys.relays,
        },
    }
