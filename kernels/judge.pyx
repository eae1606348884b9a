"""Builds a Judge from a board and fitted weights."""

from libc.stdlib cimport calloc, free

from kingsolve._kernels.bits cimport bit, u32
from kingsolve._kernels.board cimport NONE, Board, Course, hex_distance
from kingsolve._kernels.tables cimport Tables

SHAPE = (MOMENTS, FEATURES)


cdef class Valuer:
    def __init__(self, Tables tables not None, weights, spread):
        cdef Judge* j = &self.judge
        cdef const Board* b = &tables.board
        self.tables, j.board = tables, b
        j.weights, j.spread = weights, spread
        j.unit = max(1, b.dollar_points * sum([b.price[i] for i in range(b.price_spaces)]) / b.price_spaces)
        j.lot = max([b.tile_demand] + [b.demand[i] for i in range(b.cities)])
        j.courses = <u32*>calloc(b.hexes * b.hexes, sizeof(u32))
        j.around = <Hinterland*>calloc(b.hexes, sizeof(Hinterland))
        if j.courses == NULL or j.around == NULL:
            raise MemoryError
        self.chart()

    def __dealloc__(self):
        free(self.judge.courses)
        free(self.judge.around)

    @property
    def unit(self):
        return self.judge.unit

    cdef void chart(self) noexcept:
        cdef Judge* j = &self.judge
        cdef const Board* b = j.board
        cdef const Course* course
        cdef int at, i
        cdef u32 end
        for at in range(b.hexes):
            for i in range(b.courses):
                course = &b.course[i]
                for end in range(course.first[at], course.first[at + 1]):
                    j.courses[at * b.hexes + course.ends[end]] |= bit(i)
                    if b.factory_at[course.ends[end]] != NONE:
                        j.around[at].reached[i] |= bit(b.factory_at[course.ends[end]])
            for i in range(b.factories):
                j.around[at].away[i] = min(255, hex_distance(b, at, b.factory_hex[i]))
                j.around[at].nearby |= bit(i) * (j.around[at].away[i] <= NEARBY)
                j.around[at].next_door |= bit(i) * (j.around[at].away[i] == 1)
        for i in range(b.factories):
            j.makers[b.makes[i]] |= bit(i)
        for i in range(b.links):
            j.joined[b.link_ends[i][0]] |= bit(b.link_ends[i][1])
            j.joined[b.link_ends[i][1]] |= bit(b.link_ends[i][0])
