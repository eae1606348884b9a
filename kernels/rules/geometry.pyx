from cpython.mem cimport PyMem_Free, PyMem_Malloc, PyMem_Realloc
from libc.string cimport memcpy, memset

from kingsolve._kernels.core.bits cimport bit, popcount, u8, u16, u32
from kingsolve._kernels.core.board cimport (
    CLINT, EVA, MAX_COURSES, MAX_DEPOTS, MAX_HEXES, MAX_PLAYERS, MAX_SPEED, NONE, NO_CHARACTER, NO_HEX,
    NO_TEAM, TOKENS, TOP_LEVEL, Board, Course, Pair, can_land, city_pair, course_for, hex_distance,
)
from kingsolve._kernels.core.state cimport Player, State, link_at

from kingsolve._kernels.core.constants import LIMITS

cdef enum:
    ANY_HEADING = 63    # bit set of the six directions


cdef inline int next_headings(int headings, int bend) noexcept nogil:
    """The headings within `bend` steps of 60 degrees of one of these."""
    for _ in range(bend):
        headings = (headings | headings << 1 | headings >> 5 | headings >> 1 | headings << 5) & ANY_HEADING
    return headings


cdef int flight_ends(const Board* b, const Course* course, int start, u16* ends) noexcept nogil:
    """Write the hexes where a flight can end, in ascending order, and return their number."""
    cdef u8 headings[2][MAX_HEXES]
    cdef u16 front[2][MAX_HEXES]
    cdef u8 lands[MAX_HEXES]
    cdef int size = 1, count = 0, now = 0, grown, flown, i, at, ahead, onward, direction
    memset(headings[0], 0, b.hexes)
    memset(headings[1], 0, b.hexes)
    memset(lands, 0, b.hexes)
    front[0][0] = start
    headings[0][start] = ANY_HEADING
    lands[start] = course.slowest == 0
    for flown in range(1, course.fastest + 1):
        grown = 0
        for i in range(size):
            at = front[now][i]
            onward = next_headings(headings[now][at], course.bend)
            headings[now][at] = 0
            for direction in range(6):
                ahead = b.neighbour[at][direction]
                if ahead == NO_HEX or not onward >> direction & 1:
                    continue
                if headings[1 - now][ahead] == 0:
                    front[1 - now][grown] = ahead
                    grown += 1
                    lands[ahead] |= flown >= course.slowest and can_land(b, ahead)
                headings[1 - now][ahead] |= 1 << direction
        now, size = 1 - now, grown
    for at in range(b.hexes):
        if lands[at]:
            ends[count] = at
            count += 1
    if count == 0:
        ends[0] = start
        count = 1
    return count


cdef bint extend_path(
    const Board* b, int bend, int at, int headings, int end, int left, u16* path
) noexcept nogil:
    cdef int direction, ahead
    if left == 0:
        return at == end
    for direction in range(6):
        ahead = b.neighbour[at][direction]
        if ahead != NO_HEX and headings >> direction & 1 and hex_distance(b, ahead, end) < left:
            path[0] = ahead
            if extend_path(b, bend, ahead, next_headings(1 << direction, bend), end, left - 1, path + 1):
                return True
    return False


cdef int find_path(const Board* b, const Course* course, int start, int end, u16* path) noexcept nogil:
    """Write the hexes entered by one flight to `end`, and return their number; 0 if the airship stays."""
    cdef int speed
    for speed in range(course.slowest, course.fastest + 1):
        if extend_path(b, course.bend, start, ANY_HEADING, end, speed, path):
            return speed
    return 0


cdef int longest_track(const Board* b, const Player* p) noexcept nogil:
    if p.character != EVA or p.depot_count == MAX_DEPOTS:
        return 0
    return min(<int>p.tokens, p.cash // b.money.track_hex) if b.money.track_hex else p.tokens


cdef int track_steps(const State* s, const Board* b, int at, int goal, u16* hexes) noexcept nogil:
    cdef u16 onward[6]
    cdef int left = hex_distance(b, at, goal) - 1, count = 0, direction, ahead
    for direction in range(6):
        ahead = b.neighbour[at][direction]
        if not can_land(b, ahead) or hex_distance(b, ahead, goal) != left:
            continue
        if b.factory_at[ahead] != NONE or link_at(s, b, ahead) != NONE:
            continue
        if left == 1 or track_steps(s, b, ahead, goal, onward):
            hexes[count] = ahead
            count += 1
    return count


cdef bint can_join(const State* s, const Board* b, const Pair* pair) noexcept nogil:
    cdef u16 onward[6]
    cdef int one = b.city_hex[pair.one], other = b.city_hex[pair.other], i
    for i in range(s.tracks):
        if city_pair(s.track_ends[i]) == bit(pair.one) | bit(pair.other):
            return False
    # The board lists only pairs that are open on the empty map, so only a track can be in the way.
    for i in range(s.track_first[s.tracks]):
        if hex_distance(b, one, s.track_hex[i]) + hex_distance(b, s.track_hex[i], other) == pair.length + 1:
            return track_steps(s, b, one, other, onward) > 0
    return True


# Each team's special card: its slowest and fastest speed, and its sharpest bend.
SPECIAL_FLIGHTS = ((0, 0, 1), (7, 7, 0), (2, 2, 1), (2, 2, 1), (0, 3, 1), (6, 6, 1), (0, 2, 1))


cdef int within_limit(str what, int size) except -1:
    if size > LIMITS[what]:
        raise ValueError(f"{what}: {size} is past the limit of {LIMITS[what]}")
    return size


cdef class Tables:
    def __init__(self, layout, numbers):
        self.read_map(layout)
        self.list_pairs()
        self.read_edition(numbers)

    def __dealloc__(self):
        for i in range(self.board.courses):
            PyMem_Free(self.board.course[i].first)
            PyMem_Free(self.board.course[i].ends)

    cdef void read_map(self, layout) except *:
        cdef Board* b = &self.board
        cdef int i, j, at, city, rail = 0
        b.hexes = within_limit("hexes", len(layout["hexes"]))
        b.cities = within_limit("cities", len(layout["cities"]))
        b.factories = within_limit("factories", len(layout["factories"]))
        b.links = within_limit("links", len(layout["links"]))
        for i, (q, r, neighbours) in enumerate(layout["hexes"]):
            b.q[i], b.r[i] = q, r
            b.city_at[i] = b.factory_at[i] = b.link_at[i] = NONE
            for j in range(6):
                b.neighbour[i][j] = NO_HEX if neighbours[j] is None else neighbours[j]
        for i, (at, wants, demand) in enumerate(layout["cities"]):
            b.city_hex[i], b.wants[i], b.demand[i], b.city_at[at] = at, wants, demand, i
        for i, (at, good) in enumerate(layout["factories"]):
            b.factory_hex[i], b.makes[i], b.factory_at[at] = at, good, i
        for i, (ends, hexes) in enumerate(layout["links"]):
            for j, city in enumerate(ends):
                b.link_ends[i][j] = city
                b.city_link[city][b.degree[city]] = i
                b.degree[city] += 1
            for at in hexes:
                b.rail[rail], b.link_at[at] = at, i
                rail += 1
            b.link_first[i + 1] = rail
            b.link_room[i] = min(len(hexes), MAX_PLAYERS)
        for i in range(1 << MAX_PLAYERS):
            b.seats_in[i] = popcount(i)

    cdef void list_pairs(self) noexcept:
        cdef Board* b = &self.board
        cdef State empty
        cdef u16 onward[6]
        cdef int length, one, other, i
        memset(&empty, 0, sizeof(State))
        for length in range(1, TOKENS + 1):
            for one in range(b.cities):
                for other in range(one + 1, b.cities):
                    if hex_distance(b, b.city_hex[one], b.city_hex[other]) != length + 1:
                        continue
                    for i in range(b.degree[one]):
                        if city_pair(b.link_ends[b.city_link[one][i]]) & bit(other):
                            break
                    else:
                        if track_steps(&empty, b, b.city_hex[one], b.city_hex[other], onward):
                            b.pair[b.pairs] = Pair(one=one, other=other, length=length)
                            b.pairs += 1

    cdef void read_edition(self, numbers) except *:
        cdef Board* b = &self.board
        cdef int i, team, character, level, bend
        cards = numbers["cards"]
        b.cards = within_limit("cards", len(cards))
        for team, (hold, diamonds, special) in numbers["ships"].items():
            b.hand[team] = bit(b.cards + (team != NO_TEAM)) - 1
            for i, (order, _, card_diamonds) in enumerate(cards):
                b.order[team][i], b.diamonds[team][i] = order, card_diamonds
            b.order[team][b.cards], b.diamonds[team][b.cards] = special
            for level in range(TOP_LEVEL):
                b.capacity[team][level + 1], b.diamond_limit[team][level + 1] = hold[level], diamonds[level]
        for character in range(NO_CHARACTER + 1):
            flights = [(speed, speed, 1) for _, speed, _ in cards]
            if character != NO_CHARACTER:
                flights.append(SPECIAL_FLIGHTS[character // 2])
            for i, (slowest, fastest, bend) in enumerate(flights):
                bend += character == CLINT
                b.course_of[character][i] = self.course_number(slowest, within_limit("speed", fastest), bend)
        b.price_spaces = within_limit("price_spaces", len(numbers["track"]))
        for i, price in enumerate(numbers["track"]):
            b.price[i] = price
        b.tile_demand = numbers["tile_demand"]
        b.money = numbers["money"]
        points = numbers["points"]
        b.dollar_points, b.depot_points = points["dollar"], points["depot"]
        for level in range(TOP_LEVEL):
            b.airship_points[level + 1] = points["airship"][level]
            b.train_points[level + 1] = points["train"][level]
        for level in range(TOP_LEVEL - 1):
            b.airship_price[level + 2] = numbers["airship_prices"][level]
            b.train_price[level + 2] = numbers["train_prices"][level]

    cdef int course_number(self, int slowest, int fastest, int bend) except -1:
        """Find the course, or add it with its table of ends."""
        cdef Board* b = &self.board
        cdef Course* course
        cdef u16 ends[MAX_HEXES]
        cdef int i, start, count
        cdef size_t room = 0
        for i in range(b.courses):
            course = &b.course[i]
            if course.slowest == slowest and course.fastest == fastest and course.bend == bend:
                return i
        if b.courses == MAX_COURSES:
            raise ValueError("the cards have too many different speeds")
        course = &b.course[b.courses]
        b.courses += 1
        course.slowest, course.fastest, course.bend = slowest, fastest, bend
        course.first = <u32*>PyMem_Malloc((b.hexes + 1) * sizeof(u32))
        if course.first == NULL:
            raise MemoryError
        course.first[0] = 0
        for start in range(b.hexes):
            count = flight_ends(b, course, start, ends)
            course.first[start + 1] = course.first[start] + count
            if course.first[start + 1] > room:
                room = 2 * course.first[start + 1]
                grown = <u16*>PyMem_Realloc(course.ends, room * sizeof(u16))
                if grown == NULL:
                    raise MemoryError
                course.ends = grown
            memcpy(course.ends + course.first[start], ends, count * sizeof(u16))
        return b.courses - 1

    def flights(self, int character, int card, int start):
        cdef const Course* course = course_for(&self.board, character, card)
        return [course.ends[i] for i in range(course.first[start], course.first[start + 1])]

    def path(self, int character, int card, int start, int end):
        cdef u16 path[MAX_SPEED]
        length = find_path(&self.board, course_for(&self.board, character, card), start, end, path)
        return [path[i] for i in range(length)]

    def is_path(self, int character, int card, int start, int end, list hexes):
        """Whether the hexes are a way to fly from `start` to `end`, which is known to be a legal end."""
        cdef const Course* course = course_for(&self.board, character, card)
        cdef int headings = ANY_HEADING, at = start, direction
        if not hexes:
            return start == end and not self.path(character, card, start, end)
        for ahead in hexes:
            for direction in range(6):
                if self.board.neighbour[at][direction] == ahead and headings >> direction & 1:
                    break
            else:
                return False
            at, headings = ahead, next_headings(1 << direction, course.bend)
        return at == end and course.slowest <= len(hexes) <= course.fastest
