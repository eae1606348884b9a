from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memset

from kingsolve._kernels.best_round.problem cimport Problem
from kingsolve._kernels.core.bits cimport bit, lowest, scramble, u32, u64, u8
from kingsolve._kernels.core.board cimport MAX_COURSES, TURNS, Board, Course, can_land
from kingsolve._kernels.core.state cimport unseen_cards

cdef enum:
    NEIGHBOURS = MAX_COURSES
    STAY = -1
    MAX_ARENA = 67108864    # words: 512 MiB


cdef inline void put(u64* hexes, int at) noexcept nogil:
    hexes[at >> 6] |= bit(at & 63)


cdef inline int course_of(const Flights* f, int card) noexcept nogil:
    return f.problem.board.course_of[f.problem.me.character][card]


cdef bint make_reach(Flights* f, int number) noexcept nogil:
    cdef const Board* b = f.problem.board
    cdef const Course* course
    cdef u64* ends
    cdef int at, i
    if f.reach[number] != NULL:
        return True
    f.reach[number] = <u64*>calloc(b.hexes * f.words, sizeof(u64))
    for at in range(b.hexes if f.reach[number] != NULL else 0):
        ends = f.reach[number] + at * f.words
        if number == NEIGHBOURS:
            for i in range(6):
                if can_land(b, b.neighbour[at][i]):
                    put(ends, b.neighbour[at][i])
        else:
            course = &b.course[number]
            for i in range(<int>course.first[at], <int>course.first[at + 1]):
                put(ends, course.ends[i])
    return f.reach[number] != NULL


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
        f.by_course[place] = card


cdef bint open_flights(Flights* f, const Problem* p) noexcept nogil:
    cdef int card
    memset(f, 0, sizeof(Flights))
    f.problem, f.words = p, (p.board.hexes + 63) // 64
    sort_cards(f)
    for card in range(p.board.cards + 1):
        if not make_reach(f, course_of(f, card)):
            return False
    f.room = 4096
    f.arena = <u64*>calloc(f.room, sizeof(u64))
    if f.arena == NULL or not make_reach(f, NEIGHBOURS):
        return False
    f.arena[0] = (unseen_cards(p.board, p.me) & ~p.barred_cards) | <u64>p.me.diamonds << 32
    put(f.arena + 1, p.me.ship)
    put(f.layer[0].here, p.me.ship)
    f.layer[0].ways = 1
    return True


cdef void close_flights(Flights* f) noexcept nogil:
    cdef int i
    for i in range(MAX_COURSES + 1):
        free(f.reach[i])
    free(f.arena)
    memset(f, 0, sizeof(Flights))


cdef inline u64* way_at(const Flights* f, const Layer* layer, size_t index) noexcept nogil:
    return f.arena + layer.first + index * (f.words + 1)


cdef Layer* new_layer(Flights* f, int kind, size_t ways_each) noexcept nogil:
    cdef const Layer* below = &f.layer[f.depth]
    cdef Layer* layer = &f.layer[f.depth + 1]
    cdef u64* grown = NULL
    f.depth += 1
    layer.kind, layer.ways, layer.first = kind, 0, below.first + below.ways * (f.words + 1)
    memset(layer.here, 0, f.words * sizeof(u64))
    cdef size_t needed = layer.first + below.ways * ways_each * (f.words + 1)
    if needed > f.room:
        if 2 * needed <= MAX_ARENA:
            grown = <u64*>realloc(f.arena, 2 * needed * sizeof(u64))
        if grown == NULL:
            f.out_of_memory = True
            return NULL
        f.arena, f.room = grown, 2 * needed
    return layer


cdef inline void add_way(Flights* f, Layer* layer, u64 cards, const u64* hexes) noexcept nogil:
    # Ways with the same cards left are merged. One that the table misses is merely kept twice.
    cdef size_t* known = &f.merge[scramble(cards) % MERGE_SLOTS]
    cdef int i
    if known[0] >= layer.ways or way_at(f, layer, known[0])[0] != cards:
        known[0] = layer.ways
        layer.ways += 1
        memset(way_at(f, layer, known[0]), 0, (f.words + 1) * sizeof(u64))
    cdef u64* way = way_at(f, layer, known[0])
    way[0] = cards
    for i in range(f.words):
        way[i + 1] |= hexes[i]
        layer.here[i] |= hexes[i]


cdef inline bint spread(const Flights* f, int course, const u64* hexes, u64* ends) noexcept nogil:
    cdef const u64* row
    cdef u64 left, any_end = 0
    cdef int word, i, words = f.words
    for word in range(words):
        ends[word] = hexes[word] if course == STAY else 0
    for word in range(0 if course == STAY else words):
        left = hexes[word]
        while left:
            row = f.reach[course] + (word * 64 + lowest(left)) * words
            left &= left - 1
            for i in range(words):
                ends[i] |= row[i]
    for word in range(words):
        any_end |= ends[word]
    return any_end != 0


cdef inline bint use_card(const Flights* f, const Layer* layer, u64 way, int card, u64* after) noexcept nogil:
    """Whether the layer can use the card after this way, and what is left then."""
    cdef const Problem* p = f.problem
    cdef u64 diamonds = p.board.diamonds[p.me.team][card]
    cdef bint laid = layer.kind != L_EXTRA_CARD and layer.turn < p.me.laid
    after[0] = way
    if not layer.cards >> card & 1:
        return False
    if layer.kind >= L_ONWARD:
        return True
    if layer.kind != L_EXTRA_CARD and p.barred_in_turn[layer.turn] >> f.kind_of[card] & 1:
        return False
    if laid and card != p.me.cards[layer.turn]:
        return False
    if not laid and way & (bit(card) | f.before[card]) != bit(card):
        return False
    after[0] = way & ~bit(card)
    if layer.kind == L_FORFEIT:
        return <int>((way >> 32) + diamonds) > layer.limit
    after[0] += diamonds << 32
    return <int>(after[0] >> 32) <= layer.limit


cdef inline int course_in(const Flights* f, const Layer* layer, int card) noexcept nogil:
    return STAY if layer.kind == L_FORFEIT else NEIGHBOURS if layer.kind == L_ADJUST else course_of(f, card)


cdef bint push_move(Flights* f, int kind, int slot, int turn, u32 cards, int limit) noexcept nogil:
    cdef int count = f.problem.board.cards + 1, card, course, i
    cdef Layer* layer = new_layer(f, kind, count)
    cdef const u64* way
    cdef u64 ends[MAX_WORDS]
    cdef u64 after = 0
    cdef bint lands = False
    cdef size_t index
    if layer == NULL:
        return False
    layer.slot, layer.turn, layer.cards, layer.limit = slot, turn, cards, limit
    for index in range((layer - 1).ways):
        way, course = way_at(f, layer - 1, index), STAY - 1
        for i in range(count):
            card = f.by_course[i]
            if use_card(f, layer, way[0], card, &after):
                if course != course_in(f, layer, card):
                    course = course_in(f, layer, card)
                    lands = spread(f, course, way + 1, ends)
                if lands:
                    add_way(f, layer, after, ends)
    return layer.ways > 0


cdef bint push_pin(Flights* f, int at) noexcept nogil:
    cdef Layer* layer = new_layer(f, L_PIN, 1)
    cdef u64 only[MAX_WORDS]
    cdef const u64* way
    cdef size_t index
    if layer == NULL:
        return False
    memset(only, 0, f.words * sizeof(u64))
    put(only, at)
    for index in range((layer - 1).ways):
        way = way_at(f, layer - 1, index)
        if has(way + 1, at):
            add_way(f, layer, way[0], only)
    return layer.ways > 0


ctypedef struct Trace:
    const u32* banned
    int bans
    const u64* liked
    Route* route


cdef int pick_hex(
    const Flights* f, const Trace* t, int turn, const u64* one, const u64* other
) noexcept nogil:
    """A hex that is in both sets."""
    cdef u64 both
    cdef int found = -1, word
    for word in range(f.words):
        both = one[word] & other[word]
        if t.liked != NULL and both & t.liked[turn * MAX_WORDS + word]:
            return word * 64 + lowest(both & t.liked[turn * MAX_WORDS + word])
        if both and found < 0:
            found = word * 64 + lowest(both)
    return found


cdef bint leads_to(
    const Flights* f, int course, const u64* hexes, const u64* ends, u64* starts
) noexcept nogil:
    """Those of `hexes` from which the course leads to one of `ends`."""
    cdef const u64* row
    cdef u64 left, met, any_start = 0
    cdef int word, i
    for word in range(f.words):
        starts[word] = hexes[word] & ends[word] if course == STAY else 0
        left = 0 if course == STAY else hexes[word]
        while left:
            row = f.reach[course] + (word * 64 + lowest(left)) * f.words
            met = 0
            for i in range(f.words):
                met |= row[i] & ends[i]
            starts[word] |= <u64>(met != 0) << lowest(left)
            left &= left - 1
        any_start |= starts[word]
    return any_start != 0


cdef bint is_allowed(const Flights* f, const Trace* t) noexcept nogil:
    cdef u32 kinds = 0
    cdef int i
    for i in range(TURNS):
        kinds |= f.kind_of[t.route.cards[i]] << 8 * i
    for i in range(t.bans):
        if t.banned[i] == kinds:
            return False
    return True


cdef bint trace(const Flights* f, const Trace* t, int depth, u64 cards, const u64* ends) noexcept nogil:
    """Finds the cards on the way down, with all the hexes that they allow, and picks hexes on the way up."""
    cdef const Layer* layer = &f.layer[depth]
    cdef const u64* way
    cdef u64 starts[MAX_WORDS]
    cdef u64 after = 0
    cdef size_t index
    cdef int card, course
    if depth == 0:
        t.route.hex[0] = f.problem.me.ship
        return is_allowed(f, t)
    if layer.kind == L_PIN:
        t.route.hex[depth] = pick_hex(f, t, 0, ends, ends)
        return trace(f, t, depth - 1, cards, ends)
    for card in range(f.problem.board.cards + 1):
        course = course_in(f, layer, card)
        for index in range((layer - 1).ways):
            way = way_at(f, layer - 1, index)
            if not use_card(f, layer, way[0], card, &after) or after != cards:
                continue
            t.route.card[depth] = card
            if layer.kind == L_CARD or layer.kind == L_FORFEIT:
                t.route.cards[layer.turn] = card
            if leads_to(f, course, way + 1, ends, starts) and trace(f, t, depth - 1, way[0], starts):
                t.route.hex[depth] = t.route.hex[depth - 1]
                if course != STAY:
                    way = f.reach[course] + t.route.hex[depth] * f.words
                    t.route.hex[depth] = pick_hex(f, t, layer.turn, way, ends)
                return True
    return False


cdef bint find_route(
    const Flights* f, const u32* banned, int bans, const u64* liked, Route* route
) noexcept nogil:
    cdef Trace t = Trace(banned=banned, bans=bans, liked=liked, route=route)
    cdef const Layer* top = &f.layer[f.depth]
    cdef const u64* way
    cdef size_t index
    cdef int turn
    for turn in range(TURNS):
        route.cards[turn] = f.problem.me.cards[turn]
    for index in range(top.ways):
        way = way_at(f, top, index)
        if trace(f, &t, f.depth, way[0], way + 1):
            return True
    return False
