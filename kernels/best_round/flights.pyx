from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memcpy, memset

from kingsolve._kernels.core.bits cimport bit, lowest, mix64
from kingsolve._kernels.core.board cimport Board, Course, can_land
from kingsolve._kernels.core.state cimport unseen_cards

cdef enum:
    MAX_ARENA = 67108864    # words: 512 MiB


cdef void fill_reach(Flights* f) noexcept nogil:
    cdef const Board* b = f.problem.board
    cdef const Course* course
    cdef u64 courses = 0
    cdef int number, at, i
    for i in range(b.cards + 1):
        courses |= bit(course_of(f, i))
    while courses:
        number = pop_lowest(&courses)
        course = &b.course[number]
        f.fastest = max(f.fastest, course.fastest)
        for at in range(b.hexes):
            for i in range(<int>course.first[at], <int>course.first[at + 1]):
                if not f.problem.barred_stop[course.ends[i]]:
                    add_hex(ends_from(f, number, at), course.ends[i])
    for at in range(b.hexes):
        for i in range(6):
            if can_land(b, b.neighbour[at][i]) and not f.problem.barred_stop[b.neighbour[at][i]]:
                add_hex(ends_from(f, b.courses, at), b.neighbour[at][i])


cdef void sort_cards(Flights* f) noexcept nogil:
    cdef const Board* b = f.problem.board
    cdef const u8* diamonds = b.diamonds[f.problem.me.team]
    cdef const u8* order = b.order[f.problem.me.team]
    cdef int card, other, place
    for card in range(b.cards + 1):
        place, f.kind_of[card] = 0, card
        for other in range(b.cards + 1):
            place += course_of(f, other) * 32 + other < course_of(f, card) * 32 + card
            if max(card, other) < b.cards and course_of(f, other) == course_of(f, card):
                if diamonds[other] == diamonds[card]:
                    f.kind_of[card] = min(<int>f.kind_of[card], other)
                    f.before[card] |= <u32>(order[other] * 32 + other < order[card] * 32 + card) << other
        f.before[card] &= 0 if f.problem.named_cards >> card & 1 else ~f.problem.named_cards
        f.by_course[place] = card


cdef bint init_flights(Flights* f, const Problem* p) noexcept nogil:
    memset(f, 0, sizeof(Flights))
    f.problem, f.words, f.arena_size = p, (p.board.hexes + 63) // 64, 4096
    f.reach = <u64*>calloc((p.board.courses + 1) * p.board.hexes * f.words, sizeof(u64))
    f.arena = <u64*>calloc(f.arena_size, sizeof(u64))
    if f.reach == NULL or f.arena == NULL:
        return False
    sort_cards(f)
    fill_reach(f)
    f.arena[0] = unseen_cards(p.board, p.me) | <u64>p.me.diamonds << 32
    add_hex(f.arena + 1, p.me.ship)
    f.layer[0].states = 1
    return True


cdef void free_flights(Flights* f) noexcept nogil:
    free(f.reach)
    free(f.arena)


cdef inline u64* state_at(const Flights* f, const Layer* layer, size_t index) noexcept nogil:
    return f.arena + layer.first + index * (f.words + 1)


cdef Layer* new_layer(Flights* f, int kind, size_t branches) noexcept nogil:
    cdef const Layer* below = &f.layer[f.depth]
    cdef Layer* layer = &f.layer[f.depth + 1]
    cdef u64* grown = NULL
    f.depth += 1
    layer.leg.kind, layer.states, layer.first = kind, 0, below.first + below.states * (f.words + 1)
    cdef size_t needed = layer.first + below.states * branches * (f.words + 1)
    if needed > f.arena_size:
        if 2 * needed <= MAX_ARENA:
            grown = <u64*>realloc(f.arena, 2 * needed * sizeof(u64))
        if grown == NULL:
            f.out_of_memory = True
            return NULL
        f.arena, f.arena_size = grown, 2 * needed
    return layer


cdef inline void add_state(Flights* f, Layer* layer, u64 cards, const u64* hexes) noexcept nogil:
    # States with the same cards left are merged. A miss in the table only keeps a duplicate.
    cdef size_t* known = &f.merge[mix64(cards) % MERGE_SLOTS]
    cdef int i
    if known[0] >= layer.states or state_at(f, layer, known[0])[0] != cards:
        known[0] = layer.states
        layer.states += 1
        memset(state_at(f, layer, known[0]), 0, (f.words + 1) * sizeof(u64))
    cdef u64* state = state_at(f, layer, known[0])
    state[0] = cards
    for i in range(f.words):
        state[i + 1] |= hexes[i]


cdef inline bint can_use(const Flights* f, const Leg* leg, u64 word, int card, u64* after) noexcept nogil:
    """Whether the leg can use the card in a state with this first word. `after` gets the new word."""
    cdef const Problem* p = f.problem
    cdef u64 diamonds = p.board.diamonds[p.me.team][card]
    cdef bint laid = leg.kind != LAYER_EXTRA_CARD and leg.turn < p.me.laid
    after[0] = word
    if not leg.cards >> card & 1:
        return False
    if leg.kind >= LAYER_PREPAID:
        return True
    if not laid and word & (bit(card) | f.before[card]) != bit(card):
        return False
    after[0] = word & ~bit(card)
    if leg.kind == LAYER_FORFEIT:
        return <int>((word >> 32) + diamonds) > leg.limit
    after[0] += diamonds << 32
    return <int>(after[0] >> 32) <= leg.limit


cdef bint push_move(Flights* f, Leg leg) noexcept nogil:
    cdef int count = f.problem.board.cards + 1, card, course, i
    cdef Layer* layer = new_layer(f, leg.kind, count)
    cdef const u64* state
    cdef u64 ends[MAX_WORDS]
    cdef u64 after = 0
    cdef bint lands = False
    cdef size_t index
    if layer == NULL:
        return False
    layer.leg = leg
    for index in range((layer - 1).states):
        state, course = state_at(f, layer - 1, index), STAY - 1
        for i in range(count):
            card = f.by_course[i]
            if can_use(f, &leg, state[0], card, &after):
                if course != course_in(f, leg.kind, card):
                    course = course_in(f, leg.kind, card)
                    memset(ends, 0, f.words * sizeof(u64))
                    lands = fly_from(f, course, state + 1, ends)
                if lands:
                    add_state(f, layer, after, ends)
    return layer.states > 0


cdef bint push_visit(Flights* f, int at) noexcept nogil:
    cdef Layer* layer = new_layer(f, LAYER_VISIT, 1)
    cdef u64 only[MAX_WORDS]
    cdef const u64* state
    cdef size_t index
    if layer == NULL:
        return False
    memset(only, 0, f.words * sizeof(u64))
    add_hex(only, at)
    for index in range((layer - 1).states):
        state = state_at(f, layer - 1, index)
        if has_hex(state + 1, at):
            add_state(f, layer, state[0], only)
    return layer.states > 0


cdef bint has_required_cards(const Flights* f) noexcept nogil:
    cdef size_t index
    for index in range(f.layer[f.depth].states):
        if not state_at(f, &f.layer[f.depth], index)[0] & f.problem.required_cards:
            return True
    return False


cdef int pick_hex(const Flights* f, const u64* one, const u64* other, const u64* preferred) noexcept nogil:
    """A hex that is in both sets, and in `preferred` if possible."""
    cdef u64 both
    cdef int found = -1, word
    for word in range(f.words):
        both = one[word] & other[word]
        if preferred != NULL and both & preferred[word]:
            return word * 64 + lowest(both & preferred[word])
        if both and found < 0:
            found = word * 64 + lowest(both)
    return found


cdef bint starts_of(const Flights* f, int course, const u64* hexes, const u64* ends, u64* out) noexcept nogil:
    """Sets `out` to those of `hexes` from which the course leads to one of `ends`."""
    cdef const u64* row
    cdef u64 left, met, any_start = 0
    cdef int word, at, i
    for word in range(f.words):
        out[word] = hexes[word] & ends[word] if course == STAY else 0
        left = 0 if course == STAY else hexes[word]
        while left:
            at = pop_lowest(&left)
            row, met = ends_from(f, course, word * 64 + at), 0
            for i in range(f.words):
                met |= row[i] & ends[i]
            out[word] |= <u64>(met != 0) << at
        any_start |= out[word]
    return any_start != 0


cdef bint is_allowed(const Flights* f, const PathQuery* query, const FlightPath* path) noexcept nogil:
    cdef u32 kinds = 0
    cdef int i
    for i in range(TURNS):
        kinds |= f.kind_of[path.cards[i]] << 8 * i
    for i in range(query.bans):
        if query.banned[i] == kinds:
            return False
    return True


cdef bint backtrack(
    const Flights* f, const PathQuery* query, FlightPath* path, int depth, u64 cards, const u64* ends
) noexcept nogil:
    """Chooses cards on the way down the stack, keeping all hexes that they allow, and hexes on the way up."""
    cdef const Layer* layer = &f.layer[depth]
    cdef const Leg* leg = &layer.leg
    cdef const u64* preferred = NULL
    cdef const u64* state
    cdef u64 starts[MAX_WORDS]
    cdef u64 after = 0
    cdef size_t index
    cdef int card, course
    if query.preferred != NULL:
        preferred = query.preferred + leg.turn * MAX_WORDS
    if depth == 0:
        path.hex[0] = f.problem.me.ship
        return is_allowed(f, query, path)
    if leg.kind == LAYER_VISIT:
        path.hex[depth] = pick_hex(f, ends, ends, NULL)
        return backtrack(f, query, path, depth - 1, cards, ends)
    for card in range(f.problem.board.cards + 1):
        course = course_in(f, leg.kind, card)
        for index in range((layer - 1).states):
            state = state_at(f, layer - 1, index)
            if not can_use(f, leg, state[0], card, &after) or after != cards:
                continue
            if not starts_of(f, course, state + 1, ends, starts):
                continue
            path.card[depth] = card
            if leg.kind == LAYER_CARD or leg.kind == LAYER_FORFEIT:
                path.cards[leg.turn] = card
            if backtrack(f, query, path, depth - 1, state[0], starts):
                path.hex[depth] = path.hex[depth - 1]
                if course != STAY:
                    path.hex[depth] = pick_hex(f, ends_from(f, course, path.hex[depth]), ends, preferred)
                return True
    return False


cdef bint find_flight_path(const Flights* f, PathQuery query, FlightPath* path) noexcept nogil:
    cdef const u64* state
    cdef size_t index
    memcpy(path.cards, f.problem.me.cards, TURNS)
    for index in range(f.layer[f.depth].states):
        state = state_at(f, &f.layer[f.depth], index)
        if state[0] & f.problem.required_cards:
            continue
        if backtrack(f, &query, path, f.depth, state[0], state + 1):
            return True
    return False
