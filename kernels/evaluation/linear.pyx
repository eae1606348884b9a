"""The bundled evaluation: the score plus a weighted sum of the features."""

from libc.string cimport memcpy, memset

from kingsolve._kernels.core.bits cimport u16
from kingsolve._kernels.core.board cimport NO_CHARACTER
from kingsolve._kernels.core.state cimport State
from kingsolve._kernels.evaluation.access cimport MarketAccess
from kingsolve._kernels.evaluation.evaluator cimport Evaluator
from kingsolve._kernels.evaluation.features cimport (
    FEATURES, GAME_TURNS, HOLDING_FEATURES, MOMENTS, SITES_LEFT, STOCK_NEARER, Features, MomentInfo,
    describe_holdings,
)
from kingsolve._kernels.evaluation.places cimport Flight, describe_place, weigh_places
from kingsolve._kernels.rules.geometry cimport Tables

cpdef enum:
    MOST_HIDDEN = 128   # units of the network

cdef float LEAST_SCALE = 0.1


cdef inline float dot(const float* features, const float* weights, int count) noexcept nogil:
    # Four running sums in a fixed order let the compiler vectorize, and round alike on every machine.
    cdef float lanes[4]
    cdef int i, lane
    lanes[0] = lanes[1] = lanes[2] = lanes[3] = 0
    for i in range(0, count - count % 4, 4):
        for lane in range(4):
            lanes[lane] += features[i + lane] * weights[i + lane]
    for i in range(count - count % 4, count):
        lanes[i % 4] += features[i] * weights[i]
    return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3])


cdef void add_row(float* sums, float factor, row, int count) except *:
    cdef int i
    for i in range(count):
        sums[i] += factor * <float>row[i]


cdef class LinearEvaluator(Evaluator):
    cdef float weights[NO_CHARACTER + 1][MOMENTS][FEATURES]

    def __init__(self, Tables tables not None, weights, spread, error):
        cdef int character
        Evaluator.__init__(self, tables, spread, error)
        self.weights[0] = weights
        self.map.all_features = any(
            [any(row[SITES_LEFT:HOLDING_FEATURES]) or row[STOCK_NEARER] for row in weights]
        )
        for character in range(NO_CHARACTER):
            memcpy(self.weights[character + 1], self.weights[0], sizeof(self.weights[0]))

    def adapt(self, descriptors, inputs, biases, outputs):
        """Adds a network's outputs to the weights, and scales the errors. Call it before any search.

        `inputs` has a row for each descriptor, and then for each character. The order of all sums is fixed.
        """
        cdef float matrix[MOST_HIDDEN][FEATURES + 1]
        cdef float by_character[NO_CHARACTER + 1][MOST_HIDDEN]
        cdef float by_moment[MOMENTS][MOST_HIDDEN]
        cdef float by_board[MOST_HIDDEN]
        cdef float* weights
        cdef float active, scale
        cdef int units = len(outputs), character, moment, unit, i
        if units > MOST_HIDDEN:
            raise ValueError("the network is too large")
        self.map.all_features = True
        memset(by_board, 0, sizeof(by_board))
        memset(by_character, 0, sizeof(by_character))
        memset(by_moment, 0, sizeof(by_moment))
        for i, amount in enumerate(descriptors):
            add_row(by_board, amount, inputs[i], units)
        for character in range(NO_CHARACTER):
            add_row(by_character[character], 1, inputs[len(descriptors) + character], units)
        for unit in range(units):
            matrix[unit] = outputs[unit]
        for moment in range(MOMENTS):
            add_row(by_moment[moment], 1, biases[moment], units)
            scale = 1
            for character in range(NO_CHARACTER + 1):
                weights = self.weights[character][moment]
                for unit in range(units):
                    active = by_board[unit] + by_moment[moment][unit] + by_character[character][unit]
                    if active > 0:
                        scale += active * matrix[unit][FEATURES] / (NO_CHARACTER + 1)
                        for i in range(FEATURES):
                            weights[i] += active * matrix[unit][i]
            if moment % 2 == 0 and moment < 2 * GAME_TURNS:
                self.spread[moment // 2] *= max(LEAST_SCALE, scale)
                self.error[moment // 2] *= max(LEAST_SCALE, scale)

    cdef float evaluate(
        self, const State* s, int seat, const MarketAccess* access, const MomentInfo* info
    ) noexcept nogil:
        cdef const float* weights = self.weights[s.players[seat].character][info.moment]
        cdef Features found
        cdef Flight flight = Flight(map=&self.map, s=s, seat=seat, access=access, info=info, found=&found)
        describe_holdings(&self.map, s, seat, access, info, &found)
        describe_place(&flight, found.values)
        return (
            found.points
            + dot(found.values, weights, HOLDING_FEATURES)
            + dot(found.values + HOLDING_FEATURES, weights + HOLDING_FEATURES, FEATURES - HOLDING_FEATURES)
        )

    cdef void evaluate_landings(
        self, const State* s, const MarketAccess* access, const MomentInfo* info, float bonus,
        const u16* hexes, int count, float* values,
    ) noexcept nogil:
        cdef const float* weights = self.weights[s.players[s.mover].character][info.moment]
        cdef Features found
        cdef Flight flight = Flight(map=&self.map, s=s, seat=s.mover, access=access, info=info, found=&found)
        cdef int i
        describe_holdings(&self.map, s, s.mover, access, info, &found)
        cdef float points = found.points + dot(found.values, weights, HOLDING_FEATURES) + bonus
        weigh_places(&flight, weights, hexes, count, values)
        for i in range(count):
            values[i] += points
