from libc.math cimport exp

from kingsolve._kernels.board cimport MAX_PLAYERS
from kingsolve._kernels.features cimport Holdings, Moment, Setting, set_scene, take_stock
from kingsolve._kernels.judge cimport FEATURES, GAME_TURNS, HOLDING_FEATURES, Judge
from kingsolve._kernels.outlook cimport Outlook, survey
from kingsolve._kernels.place cimport describe_place
from kingsolve._kernels.state cimport ACTION, FLIGHT, OVER, TURN, State, score

# Utility is mostly the chance of winning. The rest is the same share on a broad scale, so that a
# player whose game is decided still plays for points.
cdef double FOR_THE_WIN = 0.75
cdef double BROAD_SPREAD = 6


cdef Moment moment_of(const State* s, int seat) noexcept nogil:
    cdef Moment when = Moment(turns=turns_played(s), acting=False, begun=False)
    cdef int place = 0
    if s.phase == TURN:
        while s.order[place] != seat:
            place += 1
        if place < s.place or (place == s.place and s.stage > ACTION):
            when.turns += 1
        elif place == s.place:
            when.acting = s.stage > FLIGHT
            when.begun = not when.acting
    return when


cdef inline float weighted(const float* features, const float* weights, int count) noexcept nogil:
    # Four running sums, in a fixed order, are what lets the compiler use vectors.
    cdef float lanes[4]
    cdef int i, lane
    lanes[0] = lanes[1] = lanes[2] = lanes[3] = 0
    for i in range(0, count, 4):
        for lane in range(4):
            lanes[lane] += features[i + lane] * weights[i + lane]
    return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3])


cdef float holdings_worth(
    const Judge* j, const State* s, int seat, const Outlook* o, const Setting* t, Holdings* h
) noexcept nogil:
    take_stock(j, s, seat, o, t, h)
    return h.points + weighted(h.features, j.weights[t.moment], HOLDING_FEATURES)


cdef float place_worth(
    const Judge* j, const State* s, int seat, const Outlook* o, const Setting* t, const Holdings* h, int at
) noexcept nogil:
    cdef float features[FEATURES - HOLDING_FEATURES]
    describe_place(j, s, seat, o, t, h, at, features)
    return weighted(features, &j.weights[t.moment][HOLDING_FEATURES], FEATURES - HOLDING_FEATURES)


cdef float worth(const Judge* j, const State* s, int seat) noexcept nogil:
    cdef Outlook outlook
    cdef Setting setting
    if s.phase == OVER:
        return score(j.board, &s.players[seat])
    survey(j, s, seat, &outlook)
    set_scene(j, s, seat, moment_of(s, seat), &setting)
    return worth_at(j, s, seat, &outlook, &setting)


cdef void shares(const double* values, int seats, double spread, double* out) noexcept nogil:
    """A softmax. With no spread, the highest values share it all."""
    cdef double top = values[0], total = 0
    cdef int seat
    for seat in range(seats):
        top = max(top, values[seat])
    for seat in range(seats):
        out[seat] = exp((values[seat] - top) / spread) if spread else <double>(values[seat] == top)
        total += out[seat]
    for seat in range(seats):
        out[seat] /= total


cdef inline double spread_at(const Judge* j, const State* s) noexcept nogil:
    return j.unit * j.spread[min(turns_played(s), GAME_TURNS - 1)]


cdef void weigh(const Judge* j, const State* s, double* values, double* wins, double* broad) noexcept nogil:
    cdef int seat
    for seat in range(s.seats):
        values[seat] = score(j.board, &s.players[seat]) if s.phase == OVER else <double>worth(j, s, seat)
    shares(values, s.seats, 0 if s.phase == OVER else spread_at(j, s), wins)
    shares(values, s.seats, BROAD_SPREAD * j.unit, broad)


cdef void appraise(const Judge* j, const State* s, int asker, Result* result) noexcept nogil:
    cdef double values[MAX_PLAYERS]
    cdef double wins[MAX_PLAYERS]
    cdef double broad[MAX_PLAYERS]
    cdef int seat
    weigh(j, s, values, wins, broad)
    result.score, result.win, result.lead = values[asker], wins[asker], 1e300
    for seat in range(s.seats):
        result.utility[seat] = FOR_THE_WIN * wins[seat] + (1 - FOR_THE_WIN) * broad[seat]
        if seat != asker:
            result.lead = min(result.lead, values[asker] - values[seat])


cdef void slopes(const Judge* j, const State* s, double* slope) noexcept nogil:
    cdef double values[MAX_PLAYERS]
    cdef double wins[MAX_PLAYERS]
    cdef double broad[MAX_PLAYERS]
    cdef int seat
    weigh(j, s, values, wins, broad)
    for seat in range(s.seats):
        slope[seat] = 1e-9 + FOR_THE_WIN * wins[seat] * (1 - wins[seat]) / spread_at(j, s)
        slope[seat] += (1 - FOR_THE_WIN) * broad[seat] * (1 - broad[seat]) / (BROAD_SPREAD * j.unit)
