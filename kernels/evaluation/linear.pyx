"""The bundled evaluation: the score plus a weighted sum of the features."""

from kingsolve._kernels.core.bits cimport u16
from kingsolve._kernels.core.state cimport State
from kingsolve._kernels.evaluation.access cimport MarketAccess
from kingsolve._kernels.evaluation.evaluator cimport Evaluator
from kingsolve._kernels.evaluation.features cimport (
    FEATURES, HOLDING_FEATURES, MOMENTS, Features, MomentInfo, describe_holdings, describe_place,
)
from kingsolve._kernels.rules.geometry cimport Tables


cdef inline float dot(const float* features, const float* weights, int count) noexcept nogil:
    # Four running sums in a fixed order let the compiler vectorize, and round alike on every machine.
    cdef float lanes[4]
    cdef int i, lane
    lanes[0] = lanes[1] = lanes[2] = lanes[3] = 0
    for i in range(0, count - count % 4, 4):
        for lane in range(4):
            lanes[lane] += features[i + lane] * weights[i + lane]
    for i in range(count - count % 4, count):
        lanes[0] += features[i] * weights[i]
    return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3])


cdef inline float weigh_place(const Features* found, const float* weights) noexcept nogil:
    return dot(found.values + HOLDING_FEATURES, weights + HOLDING_FEATURES, FEATURES - HOLDING_FEATURES)


cdef class LinearEvaluator(Evaluator):
    cdef float weights[MOMENTS][FEATURES]

    def __init__(self, Tables tables not None, weights, spread):
        Evaluator.__init__(self, tables, spread)
        self.weights = weights

    cdef float evaluate(
        self, const State* s, int seat, const MarketAccess* access, const MomentInfo* info
    ) noexcept nogil:
        cdef const float* weights = self.weights[info.moment]
        cdef Features found
        describe_holdings(&self.map, s, seat, access, info, &found)
        describe_place(&self.map, s, seat, access, info, s.players[seat].ship, &found)
        return found.points + dot(found.values, weights, HOLDING_FEATURES) + weigh_place(&found, weights)

    cdef void evaluate_landings(
        self, const State* s, const MarketAccess* access, const MomentInfo* info, float bonus,
        const u16* hexes, int count, float* values,
    ) noexcept nogil:
        cdef const float* weights = self.weights[info.moment]
        cdef Features found
        cdef int i
        describe_holdings(&self.map, s, s.mover, access, info, &found)
        cdef float points = found.points + dot(found.values, weights, HOLDING_FEATURES) + bonus
        for i in range(count):
            describe_place(&self.map, s, s.mover, access, info, hexes[i], &found)
            values[i] = points + weigh_place(&found, weights)
