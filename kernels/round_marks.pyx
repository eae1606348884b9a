from libc.string cimport memset

from kingsolve._kernels.bits cimport bit, i64
from kingsolve._kernels.board cimport TURNS
from kingsolve._kernels.round_flights cimport L_FORFEIT, L_PIN, Layer, Route, find_route
from kingsolve._kernels.round_ledger cimport fill_outline
from kingsolve._kernels.round_problem cimport HOPELESS, SITE_KINDS, TRACK
from kingsolve._kernels.round_program cimport P_LOAD, P_STEAL, Purchases, Timeline
from kingsolve._kernels.round_state cimport Search

cdef enum:
    OPEN_ACTIONS = 2    # the last actions are left to the bound, so no plan is ever made here


cdef void clear_marks(Marks* marks, int hexes) noexcept nogil:
    cdef int turn, at
    marks.top = HOPELESS
    memset(marks.liked, 0, sizeof(marks.liked))
    for turn in range(TURNS):
        for at in range(hexes):
            marks.stop[turn][at] = marks.place[turn][at] = HOPELESS


cdef int horizon(const Timeline* timeline) noexcept nogil:
    cdef int slot = 0
    while timeline.slot[slot].action + OPEN_ACTIONS < timeline.actions:
        slot += 1
    return slot


cdef void mark_outline(Search* s, i64 bound) noexcept nogil:
    cdef Marks* marks = <Marks*>s.notes
    cdef const Layer* layer
    cdef Route route
    cdef int i, turn, at
    # The given bound is for one guess at the loads, and other guesses at this outline get no second look.
    bound = min(s.program.bound, fill_outline(s, horizon(s.timeline)))
    if bound <= s.floor:
        return
    marks.top = max(marks.top, bound)
    for i in range(s.timeline.slots):
        turn, at = s.timeline.slot[i].turn, s.picks[i].hex
        if P_LOAD <= s.picks[i].kind <= P_STEAL:
            marks.stop[turn][at] = max(marks.stop[turn][at], bound)
    find_route(&s.flights, NULL, 0, &marks.liked[0][0], &route)
    for i in range(1, s.flights.depth + 1):
        layer = &s.flights.layer[i]
        turn, at = layer.turn, route.hex[i]
        if layer.kind != L_PIN and layer.kind != L_FORFEIT:
            marks.place[turn][at] = max(marks.place[turn][at], bound)
            marks.liked[turn][at >> 6] |= bit(at & 63)


cdef dict above_floor(const i64* bounds, const Search* s):
    return {at: bounds[at] for at in range(s.problem.board.hexes) if bounds[at] > s.floor}


cdef dict read_marks(const Marks* marks, const Search* s):
    cdef const Purchases* buys = &s.program.buys
    builds = [buys.builds[kind] for kind in range(SITE_KINDS)]
    return {
        "bound": marks.top,
        "stops": [above_floor(marks.stop[turn], s) for turn in range(TURNS)],
        "places": [above_floor(marks.place[turn], s) for turn in range(TURNS)],
        "purchases": {
            "build": sum(builds[:TRACK]), "track": sum(builds[TRACK:]), "airship": buys.airships,
            "train": buys.trains, "transform": buys.transforms, "relay": buys.relays,
        },
    }
