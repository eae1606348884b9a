from libc.string cimport memcpy, memset

from kingsolve._kernels.best_round.flights cimport (
    LAYER_FORFEIT, LAYER_PREPAID, STAY, add_hex, course_in, fly_from, has_hex,
)
from kingsolve._kernels.best_round.problem cimport pop_lowest
from kingsolve._kernels.core.bits cimport bit
from kingsolve._kernels.core.board cimport MAX_COURSES


cdef inline void copy_area(const Flights* f, Area* to, const Area* area) noexcept nogil:
    to.diamonds, to.adjustments = area.diamonds, area.adjustments
    memcpy(to.hexes, area.hexes, f.words * sizeof(u64))


cdef Area* area_for(const Flights* f, Reach* reach, int diamonds, int adjustments) noexcept nogil:
    """Finds or inserts the area. If there is no room, the first area is relaxed to stand for it."""
    cdef Area* area = reach.area
    cdef int place = 0, i
    while place < reach.areas and (
        area[place].adjustments << 16 | area[place].diamonds < adjustments << 16 | diamonds
    ):
        place += 1
    if place < reach.areas and area[place].adjustments == adjustments and area[place].diamonds == diamonds:
        return &area[place]
    if reach.areas == MAX_AREAS:
        area.diamonds, area.adjustments = min(area.diamonds, diamonds), min(area.adjustments, adjustments)
        return area
    for i in range(reach.areas, place, -1):
        copy_area(f, &area[i], &area[i - 1])
    reach.areas += 1
    area[place].diamonds, area[place].adjustments = diamonds, adjustments
    memset(area[place].hexes, 0, f.words * sizeof(u64))
    return &area[place]


cdef void drop_dominated(const Flights* f, Reach* reach) noexcept nogil:
    cdef Area* area
    cdef u64 left
    cdef int kept = 0, i, j, word
    for i in range(reach.areas):
        area, left = &reach.area[i], 0
        for j in range(kept):
            for word in range(f.words if reach.area[j].diamonds <= area.diamonds else 0):
                area.hexes[word] &= ~reach.area[j].hexes[word]
        for word in range(f.words):
            left |= area.hexes[word]
        if left and kept < i:
            copy_area(f, &reach.area[kept], area)
        kept += left != 0
    reach.areas = kept


cdef void start_reach(const Flights* f, Reach* reach) noexcept nogil:
    reach.areas = 0
    add_hex(area_for(f, reach, f.problem.me.diamonds, 0).hexes, f.problem.me.ship)


cdef void reach_by_leg(const Flights* f, const Reach* before, const Leg* leg, Reach* after) noexcept nogil:
    cdef const Area* area
    cdef int least[MAX_COURSES + 1]     # diamonds, by course
    cdef u64 cards = leg.cards, courses = 0, left
    cdef int card, course, diamonds, i
    after.areas = 0
    while cards and leg.kind != LAYER_FORFEIT:
        card = pop_lowest(&cards)
        course = course_in(f, leg.kind, card)
        diamonds = 0 if leg.kind >= LAYER_PREPAID else f.problem.board.diamonds[f.problem.me.team][card]
        least[course] = min(least[course], diamonds) if courses >> course & 1 else diamonds
        courses |= bit(course)
    for i in range(before.areas):
        area = &before.area[i]
        left = courses
        if leg.kind == LAYER_FORFEIT:
            fly_from(f, STAY, area.hexes, area_for(f, after, area.diamonds, area.adjustments).hexes)
        while left:
            course = pop_lowest(&left)
            diamonds = area.diamonds + least[course]
            if diamonds <= leg.limit or leg.kind >= LAYER_PREPAID:
                fly_from(f, course, area.hexes, area_for(f, after, diamonds, area.adjustments).hexes)
    drop_dominated(f, after)


cdef void reach_by_action(const Flights* f, const Reach* before, int most, Reach* after) noexcept nogil:
    cdef const Area* area
    cdef int course = f.problem.board.courses, i
    after.areas = before.areas
    for i in range(before.areas):
        copy_area(f, &after.area[i], &before.area[i])
    for i in range(before.areas):
        area = &before.area[i]
        if area.adjustments < most:
            fly_from(f, course, area.hexes, area_for(f, after, area.diamonds, area.adjustments + 1).hexes)
    drop_dominated(f, after)


cdef void reach_only(const Flights* f, const Reach* before, int at, Reach* after) noexcept nogil:
    cdef const Area* area
    cdef int i
    after.areas = 0
    for i in range(before.areas):
        area = &before.area[i]
        if has_hex(area.hexes, at):
            add_hex(area_for(f, after, area.diamonds, area.adjustments).hexes, at)
