# The interface through which every search values a position. A value is one player's expected final score.

from kingsolve._kernels.core.bits cimport u16
from kingsolve._kernels.core.state cimport State
from kingsolve._kernels.evaluation.access cimport MapTables, MarketAccess
from kingsolve._kernels.evaluation.features cimport GAME_TURNS, MomentInfo
from kingsolve._kernels.rules.geometry cimport Tables


# Abstract: a subclass overrides the first two methods. Threads share an evaluator, so these only read it.
cdef class Evaluator:
    cdef MapTables map
    cdef readonly Tables tables
    # By turns played, in units.
    cdef readonly float spread[GAME_TURNS]  # the lead that multiplies the odds of winning by e
    cdef readonly float error[GAME_TURNS]   # the deviation of the final score from the value

    # `access` and `info` describe `s`. A search passes them in, since many positions share them.
    cdef float evaluate(
        self, const State* s, int seat, const MarketAccess* access, const MomentInfo* info
    ) noexcept nogil

    # The mover's value plus `bonus`, with the airship on each of `count` hexes and nothing else changed.
    cdef void evaluate_landings(
        self, const State* s, const MarketAccess* access, const MomentInfo* info, float bonus,
        const u16* hexes, int count, float* values,
    ) noexcept nogil

    # The value of any state that the rules can reach; the score once the game is over.
    cdef float evaluate_state(self, const State* s, int seat) noexcept nogil
