from libc.string cimport memset

from kingsolve._kernels.bits cimport u8, u16
from kingsolve._kernels.board cimport MAX_HEXES, NO_HEX, Board, Course, can_land, hex_distance

cdef enum:
    ANY_HEADING = 63


cdef inline int widen(int headings, int bend) noexcept nogil:
    """The headings that may follow one of these."""
    for _ in range(bend):
        headings = (headings | headings << 1 | headings >> 5 | headings >> 1 | headings << 5) & ANY_HEADING
    return headings


cdef int flight_ends(const Board* b, const Course* course, int start, u16* ends) noexcept nogil:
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
            onward = widen(headings[now][at], course.bend)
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
            if extend_path(b, bend, ahead, widen(1 << direction, bend), end, left - 1, path + 1):
                return True
    return False


cdef int find_path(const Board* b, const Course* course, int start, int end, u16* path) noexcept nogil:
    cdef int speed
    for speed in range(course.slowest, course.fastest + 1):
        if extend_path(b, course.bend, start, ANY_HEADING, end, speed, path):
            return speed
    return 0


cdef bint is_path(
    const Board* b, const Course* course, int start, int end, const u16* path, int length
) noexcept nogil:
    cdef u16 scratch[MAX_HEXES]
    cdef int headings = ANY_HEADING, at = start, i, direction
    if length == 0:
        return start == end and find_path(b, course, start, end, scratch) == 0
    if not course.slowest <= length <= course.fastest:
        return False
    for i in range(length):
        for direction in range(6):
            if b.neighbour[at][direction] == path[i] and headings >> direction & 1:
                break
        else:
            return False
        at, headings = path[i], widen(1 << direction, course.bend)
    return at == end
