# What the long-run value knows before a game: its weights, and tables of the map.

from kingsolve._kernels.bits cimport u8, u32, u64
from kingsolve._kernels.board cimport GOODS, MAX_CITIES, MAX_COURSES, MAX_FACTORIES, Board
from kingsolve._kernels.tables cimport Tables

cdef enum:
    GAME_TURNS = 20
    MOMENTS = 41        # before each turn, before its action, and at the end
    HOLDING_FEATURES = 64   # first those that do not depend on where the airship is; multiples of 4
    FEATURES = 80
    NEARBY = 3          # hexes: about one flight

# The factories, as seen from one hex.
ctypedef struct Hinterland:
    u64 nearby, next_door
    u64 reached[MAX_COURSES]
    u8 away[MAX_FACTORIES]

ctypedef struct Judge:
    const Board* board
    float unit                          # the points for one good at a middling price
    int lot                             # the largest demand
    float weights[MOMENTS][FEATURES]
    float spread[GAME_TURNS]            # how unsure a lead is, in units, by the turns played
    u32* courses                        # [start * hexes + end]: the courses that fly it
    Hinterland* around                  # by hex
    u64 makers[GOODS]
    u64 joined[MAX_CITIES]              # the cities one link away


# Owns a Judge and its memory.
cdef class Valuer:
    cdef Judge judge
    cdef readonly Tables tables

    cdef void chart(self) noexcept


cdef inline const u32* flights_from(const Judge* j, int start) noexcept nogil:
    return j.courses + <size_t>start * j.board.hexes
