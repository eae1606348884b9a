from kingsolve._kernels.best_round.context cimport (
    PICK_ADJUST, PICK_AIRSHIP, PICK_OPEN, PICK_REFLY, Pick, bans_cards, count_node, final_airship, is_visit,
)
from kingsolve._kernels.best_round.flights cimport (
    LAYER_ADJUST, LAYER_CARD, LAYER_EXTRA_CARD, LAYER_FORFEIT, LAYER_PREPAID, has_required_cards, push_move,
    push_visit,
)
from kingsolve._kernels.best_round.problem cimport (
    MAX_ACTIONS, SLOT_ACTION, SLOT_FORFEIT, SLOT_PREPAID, SLOT_SPECIAL, Problem, Slot,
)
from kingsolve._kernels.core.bits cimport bit, popcount, u8, u32
from kingsolve._kernels.core.board cimport IMPERIAL, ROSE_THRONE

ctypedef struct Walk:
    Search* s
    OnItinerary callback
    i64 bound
    int spare, found
    u8 enough[1 << MAX_ACTIONS]     # the sets of adjusting actions that have been called back with


cdef Leg leg_at(const Search* s, int slot, int airship) noexcept nogil:
    cdef const Problem* p = &s.problem
    cdef const Slot* at = &s.timeline.slot[slot]
    cdef int team = p.me.team, special_turn = s.timeline.special_turn, special = p.board.cards
    cdef int limit = p.board.diamond_limit[team][airship], kind = LAYER_CARD
    cdef u32 cards = p.cards_for_turn[at.turn]
    if at.kind == SLOT_PREPAID:
        kind, cards = LAYER_PREPAID, bit(special if at.turn == special_turn else p.me.cards[at.turn])
    elif at.kind == SLOT_SPECIAL:
        cards &= bit(special)
    elif s.picks[slot].kind == PICK_ADJUST:
        kind, cards = LAYER_ADJUST, bit(special)
    else:
        if at.kind == SLOT_FORFEIT:
            kind = LAYER_FORFEIT
        elif at.kind == SLOT_ACTION:
            kind, cards = LAYER_EXTRA_CARD, p.extra_cards
        if special_turn >= 0 or (kind != LAYER_FORFEIT and (team == IMPERIAL or team == ROSE_THRONE)):
            cards &= ~bit(special)
    if kind != LAYER_FORFEIT and special_turn > at.turn:
        # Keep enough diamonds for the special card.
        limit = min(limit, p.board.diamond_limit[team][final_airship(s)] - p.board.diamonds[team][special])
    return Leg(kind=kind, slot=slot, turn=at.turn, limit=limit, cards=cards)


cdef bint is_needless(const Walk* w, int adjusting) noexcept nogil:
    """Dominance: whether the itinerary can be flown with only some of these adjustments."""
    cdef int i
    for i in range(w.found):
        if w.enough[i] & ~adjusting == 0:
            return True
    return False


cdef void fly(Walk* w, int slot, int airship, int adjusting) noexcept nogil:
    cdef Search* s = w.s
    cdef const Slot* at = &s.timeline.slot[slot]
    cdef Pick* pick = &s.picks[slot]
    cdef int depth = s.flights.depth
    cdef bint possible = True
    if slot == s.timeline.slots:
        if has_required_cards(&s.flights):
            w.enough[w.found] = adjusting
            w.found += not (s.exhaustive or bans_cards(s))
            w.callback(s, w.bound)
        return
    if at.kind <= SLOT_FORFEIT or pick.kind == PICK_ADJUST or pick.kind == PICK_REFLY:
        possible = count_node(s) and push_move(&s.flights, leg_at(s, slot, airship))
    elif is_visit(pick.kind):
        possible = push_visit(&s.flights, pick.hex)
    if possible:
        fly(w, slot + 1, airship + (pick.kind == PICK_AIRSHIP), adjusting)
    s.flights.depth = depth
    if pick.kind == PICK_OPEN and at.kind == SLOT_ACTION and popcount(adjusting) < w.spare:
        adjusting |= 1 << at.action
        if (w.bound > s.cutoff or s.exhaustive) and not is_needless(w, adjusting):
            pick.kind = PICK_ADJUST
            fly(w, slot, airship, adjusting)
            pick.kind = PICK_OPEN


cdef void each_flight_plan(Search* s, int spare, OnItinerary callback, i64 bound) noexcept nogil:
    cdef Walk w
    w.s, w.callback, w.bound, w.spare, w.found = s, callback, bound, spare, 0
    fly(&w, 0, s.problem.me.airship, 0)
