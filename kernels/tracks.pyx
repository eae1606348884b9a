from kingsolve._kernels.bits cimport bit, u16
from kingsolve._kernels.board cimport EVA, MAX_DEPOTS, NONE, Board, Pair, can_land, city_pair, hex_distance
from kingsolve._kernels.state cimport Player, State, link_at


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
