from libc.string cimport memcmp

from kingsolve._kernels.core.bits cimport lowest, popcount, random_below, u8, u16, u64
from kingsolve._kernels.core.board cimport GOODS, NONE, NO_HEX, UNKNOWN, Board, city_pair, hex_distance
from kingsolve._kernels.core.codes cimport (
    COUNTS, C_CARD, C_CHARACTER, C_CITY, C_COUNT, C_GOOD, C_HEX, C_HOLD, C_LINK, C_LOAD, C_MORE, C_PASS,
    C_SEAT, C_TEAM, C_UNLOAD, C_YES, MAX_CHOICES,
)
from kingsolve._kernels.core.state cimport (
    ASK_CARD, ASK_CARGO, ASK_CHARACTER, ASK_COUNT, ASK_DEMAND, ASK_DESTINATION, ASK_DISGUISE, ASK_EXIT,
    ASK_EXTRA_CARD, ASK_GOOD, ASK_INTO, ASK_JETTISON, ASK_KEEP, ASK_LANDING, ASK_MARKET, ASK_NEIGHBOUR,
    ASK_NOTHING, ASK_PLACE, ASK_REVEAL, ASK_RIVAL, ASK_SITE, ASK_SITE_LINK, ASK_SOURCE, ASK_START, ASK_STEP,
    ASK_STOP, ASK_TEAM, ASK_TILE, ASK_TRACK_DEPOT, ASK_TRACK_FROM, ASK_TRACK_HEX, ASK_TRACK_TO, ASK_WAGER,
    ASK_WAGER_RESULT, ASK_WITHHOLD, DO_ADJUST, DO_AIRSHIP, DO_BUILD, DO_DEAL, DO_DRAW, DO_FLY, DO_FUNDS,
    DO_KEEP, DO_LOAD, DO_PASS, DO_PICK, DO_PLAN, DO_REFLY, DO_REVEAL, DO_SHIP, DO_START, DO_STEAL, DO_TRACK,
    DO_TRAIN, DO_TRANSFORM, DO_UNLOAD, DO_WAGER, PLANNING, REVEAL, Player, State, Step, capacity, copy_state,
    is_chance, link_at, link_ends, unseen_cards,
)
from kingsolve._kernels.rules.apply cimport resume
from kingsolve._kernels.rules.movegen cimport legal_choices, note_shipping

# For each choice below C_HOLD that begins a step of a turn: the step's kind, and the next question.
cdef u8[12] KIND_OF = [
    DO_PASS, NONE, DO_FUNDS, DO_BUILD, DO_AIRSHIP, DO_TRAIN, DO_SHIP, DO_ADJUST, DO_TRANSFORM, DO_TRACK,
    DO_REFLY, DO_STEAL,
]
cdef u8[12] THEN_ASK = [
    ASK_STEP, ASK_STEP, ASK_STEP, ASK_SITE_LINK, ASK_STEP, ASK_STEP, ASK_SOURCE, ASK_NEIGHBOUR, ASK_PLACE,
    ASK_TRACK_FROM, ASK_EXTRA_CARD, ASK_RIVAL,
]


cdef inline bint begin_step(State* s, int choice) noexcept nogil:
    if choice >= C_HEX:
        s.draft.kind, s.draft.to = DO_FLY, choice - C_HEX
    elif choice < C_HOLD:
        s.draft.kind, s.ask = KIND_OF[choice], THEN_ASK[choice]
    elif choice < C_UNLOAD:
        s.draft.kind, s.draft.good, s.ask = DO_LOAD, choice - C_LOAD, ASK_COUNT
    else:
        s.draft.kind, s.draft.good, s.ask = DO_UNLOAD, choice - C_UNLOAD, ASK_COUNT
    return s.ask == ASK_STEP


cdef bint load_fits(State* s, const Board* b) noexcept nogil:
    cdef const Player* p = &s.players[s.mover]
    cdef int aboard = p.aboard + s.draft.count, good
    for good in range(GOODS):
        aboard -= s.draft.jettison[good]
    s.ask = ASK_JETTISON
    return aboard <= capacity(b, p)


cdef bint note_count(State* s, const Board* b, int choice) noexcept nogil:
    if choice == C_MORE:
        s.draft.count += COUNTS
        return False
    s.draft.count += choice - C_COUNT + 1
    if s.draft.kind == DO_LOAD:
        return load_fits(s, b)
    s.ask = ASK_EXIT
    return s.draft.kind == DO_UNLOAD


cdef inline bint complete(State* s, int kind, int which) noexcept nogil:
    s.draft.kind, s.draft.which = kind, which
    return True


cdef bint record_choice(State* s, const Board* b, int choice) noexcept nogil:
    cdef int ask = s.ask
    cdef Step* draft = &s.draft
    if ask == ASK_STEP:
        return begin_step(s, choice)
    elif ask == ASK_CARD:
        return complete(s, DO_PLAN, choice - C_CARD)
    elif ask == ASK_NEIGHBOUR or ask == ASK_LANDING:
        draft.to = choice - C_HEX
        return True
    elif ask == ASK_SITE_LINK:
        s.cursor, s.ask = choice - C_LINK, ASK_SITE
    elif ask == ASK_SITE or ask == ASK_TRACK_DEPOT:
        draft.at = choice - C_HEX
        return True
    elif ask == ASK_COUNT:
        return note_count(s, b, choice)
    elif ask == ASK_JETTISON:
        s.cursor = choice - C_GOOD
        draft.jettison[s.cursor] += 1
        return load_fits(s, b)
    elif ask == ASK_RIVAL:
        draft.which, s.ask = choice - C_SEAT, ASK_PLACE
    elif ask == ASK_PLACE:
        draft.at, s.ask = NO_HEX if choice == C_HOLD else choice - C_HEX, ASK_GOOD
    elif ask == ASK_GOOD:
        draft.good, s.ask = choice - C_GOOD, ASK_INTO
        return draft.kind != DO_TRANSFORM
    elif ask == ASK_INTO:
        draft.other_good = choice - C_GOOD + 1
        return True
    elif ask == ASK_EXTRA_CARD:
        draft.which, s.ask = choice - C_CARD, ASK_LANDING
    elif ask == ASK_TRACK_FROM:
        draft.which, s.ask = choice - C_CITY, ASK_TRACK_TO
    elif ask == ASK_TRACK_TO:
        draft.city, s.ask = choice - C_CITY + 1, ASK_TRACK_HEX
    elif ask == ASK_TRACK_HEX:
        draft.via[draft.stops] = choice - C_HEX
        draft.stops += 1
        if hex_distance(b, choice - C_HEX, b.city_hex[draft.city - 1]) == 1:
            s.ask = ASK_TRACK_DEPOT
    elif ask == ASK_MARKET or ask == ASK_TILE or ask == ASK_KEEP:
        draft.kind, draft.good = DO_KEEP if ask == ASK_KEEP else DO_DRAW, choice - C_GOOD
        return True
    elif ask == ASK_REVEAL:
        return complete(s, DO_REVEAL, choice - C_CARD)
    elif ask == ASK_WAGER_RESULT:
        return complete(s, DO_WAGER, choice == C_YES)
    elif ask == ASK_CHARACTER:
        return complete(s, DO_PICK, choice - C_CHARACTER)
    elif ask == ASK_TEAM:
        return complete(s, DO_DEAL, choice - C_TEAM)
    elif ask == ASK_START:
        return complete(s, DO_START, choice - C_SEAT)
    else:
        return note_shipping(s, b, choice)
    return False


cdef int first_choice_for(const Step* step) noexcept nogil:
    cdef int choice
    if step.kind == DO_FLY:
        return C_HEX + step.to
    if step.kind == DO_LOAD or step.kind == DO_UNLOAD:
        return (C_LOAD if step.kind == DO_LOAD else C_UNLOAD) + step.good
    for choice in range(C_HOLD):
        if KIND_OF[choice] == step.kind:
            return choice
    return -1


cdef int kind_asked(const State* s) noexcept nogil:
    if s.ask == ASK_CARD:
        return DO_PLAN
    if s.ask == ASK_MARKET or s.ask == ASK_TILE:
        return DO_DRAW
    if s.ask == ASK_KEEP:
        return DO_KEEP
    if s.ask == ASK_REVEAL:
        return DO_REVEAL
    if s.ask == ASK_WAGER_RESULT:
        return DO_WAGER
    if s.ask == ASK_CHARACTER:
        return DO_PICK
    if s.ask == ASK_TEAM:
        return DO_DEAL
    return DO_START if s.ask == ASK_START else s.draft.kind


cdef int choice_for(const State* s, const Board* b, const Step* step) noexcept nogil:
    cdef int ask = s.ask, good, left
    if ask == ASK_STEP:
        return first_choice_for(step)
    if step.kind != kind_asked(s):
        return -1
    if ask in (ASK_CARD, ASK_REVEAL, ASK_EXTRA_CARD):
        return C_CARD + step.which
    if ask in (ASK_MARKET, ASK_TILE, ASK_KEEP, ASK_GOOD, ASK_CARGO):
        return C_GOOD + step.good
    if ask in (ASK_START, ASK_RIVAL):
        return C_SEAT + step.which
    if ask == ASK_TEAM:
        return C_TEAM + step.which
    if ask == ASK_CHARACTER:
        return C_CHARACTER + step.which
    if ask == ASK_WAGER_RESULT:
        return C_YES if step.which else C_PASS
    if ask in (ASK_SITE, ASK_SOURCE, ASK_PLACE, ASK_TRACK_DEPOT):
        return C_HOLD if step.at == NO_HEX else C_HEX + step.at
    if ask == ASK_SITE_LINK:
        return -1 if link_at(s, b, step.at) == NONE else C_LINK + link_at(s, b, step.at)
    if ask in (ASK_NEIGHBOUR, ASK_LANDING) or (ask == ASK_DESTINATION and not step.city):
        return C_HEX + step.to
    if ask in (ASK_DESTINATION, ASK_TRACK_TO):
        return C_CITY + step.city - 1
    if ask == ASK_TRACK_FROM:
        return C_CITY + step.which
    if ask == ASK_COUNT:
        left = step.count - s.draft.count
        return C_MORE if left > COUNTS else C_COUNT + left - 1
    if ask == ASK_JETTISON:
        for good in range(GOODS):
            if step.jettison[good] > s.draft.jettison[good]:
                return C_GOOD + good
    if ask in (ASK_INTO, ASK_DISGUISE):
        return C_GOOD + step.other_good - 1 if step.other_good else C_PASS
    if ask in (ASK_STOP, ASK_TRACK_HEX):
        return C_HEX + step.via[s.draft.stops] if s.draft.stops < step.stops else C_PASS
    if ask == ASK_EXIT:
        return C_CITY + exit_for(s, b, step)
    if ask == ASK_WITHHOLD:
        return C_YES if step.withhold else C_PASS
    if ask == ASK_WAGER:
        return C_COUNT + step.wager - 1 if step.wager else C_PASS
    if ask == ASK_DEMAND and step.new_demand:
        return C_GOOD + step.new_demand - 1
    return -1


cdef int chain_length(const State* s, const Board* b, const Step* step, int city) noexcept nogil:
    """The number of a shipment's stops that form a chain from the city, plus 1 if the chain arrives."""
    cdef u64 passed = 0, ends
    cdef int i, link
    for i in range(step.stops):
        link = link_at(s, b, step.via[i])
        passed |= (<u64>1) << city
        ends = 0 if link == NONE else city_pair(link_ends(s, b, link))
        if not ends >> city & 1 or not ends & ~passed:
            return i
        city = link_ends(s, b, link)[0] + link_ends(s, b, link)[1] - city
    if step.city:
        return step.stops + (city == step.city - 1)
    return step.stops + (city_pair(link_ends(s, b, link_at(s, b, step.to))) >> city & 1)


cdef int exit_for(const State* s, const Board* b, const Step* step) noexcept nogil:
    cdef const u8* ends = link_ends(s, b, link_at(s, b, step.at))
    return ends[1] if chain_length(s, b, step, ends[1]) > chain_length(s, b, step, ends[0]) else ends[0]


cdef bint is_duplicate(const State* s, const Board* b) noexcept nogil:
    # Only with parallel links can one list of stops be run from either end.
    cdef int city = s.cursor, i
    cdef const u8* ends
    if s.draft.kind != DO_SHIP:
        return False
    for i in range(s.draft.stops - 1, -1, -1):
        ends = link_ends(s, b, link_at(s, b, s.draft.via[i]))
        city = ends[0] + ends[1] - city
    return city != exit_for(s, b, &s.draft)


cdef bint draft_step(State* s, const Board* b, const Step* step) noexcept nogil:
    cdef u16 choices[MAX_CHOICES]
    cdef int choice, i
    while True:
        choice = choice_for(s, b, step)
        for i in range(legal_choices(s, b, choices)):
            if choices[i] == choice or (s.ask == ASK_CARD and choice == C_CARD + UNKNOWN):
                break
        else:
            return False
        if record_choice(s, b, choice):
            break
    if memcmp(&s.draft, step, sizeof(Step)) != 0:
        s.ask = ASK_NOTHING
        return False
    return True


cdef int chance_weight(const State* s, int choice) noexcept nogil:
    if s.ask == ASK_MARKET:
        return s.deck[choice - C_GOOD]
    if s.ask == ASK_TILE:
        return s.discard[choice - C_GOOD]
    if s.ask == ASK_WAGER_RESULT:
        return s.wager if choice == C_YES else GOODS - s.wager
    return 1


cdef int whole_steps(const State* s, const Board* b, Step* out, int count, int room) noexcept nogil:
    cdef u16 choices[MAX_CHOICES]
    cdef State after
    cdef int i
    for i in range(legal_choices(s, b, choices)):
        copy_state(&after, s)
        if not record_choice(&after, b, choices[i]):
            count = whole_steps(&after, b, out, count, room)
        elif not is_duplicate(&after, b):
            if count < room and out != NULL:
                out[count] = after.draft
            count += 1
        if count > room:
            break
    return count


cdef void hide_from(State* s, int seat) noexcept nogil:
    cdef int face_up = 0 if s.phase == PLANNING else s.turn + 1, rival, i
    for rival in range(s.seats):
        if rival != seat:
            for i in range(face_up, s.players[rival].laid):
                s.players[rival].cards[i] = UNKNOWN


cdef void resample(State* s, const Board* b, u64* stream) noexcept nogil:
    cdef Player* p
    cdef u64 cards
    cdef int seat, i
    for seat in range(s.seats):
        p = &s.players[seat]
        for i in range(p.laid):
            if p.cards[i] == UNKNOWN:
                cards = unseen_cards(b, p)
                for _ in range(random_below(stream, popcount(cards))):
                    cards &= cards - 1
                p.cards[i] = lowest(cards)
    if s.phase == REVEAL:
        resume(s, b)


cdef int random_choice(const State* s, const u16* choices, int count, u64* stream) noexcept nogil:
    cdef int total = 0, i
    if not is_chance(s):
        return choices[random_below(stream, count)]
    for i in range(count):
        total += chance_weight(s, choices[i])
    total = random_below(stream, total)
    for i in range(count - 1):
        total -= chance_weight(s, choices[i])
        if total < 0:
            return choices[i]
    return choices[count - 1]
