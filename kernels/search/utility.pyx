from libc.math cimport exp

from kingsolve._kernels.core.board cimport MAX_PLAYERS
from kingsolve._kernels.core.state cimport OVER, State, score
from kingsolve._kernels.evaluation.evaluator cimport Evaluator
from kingsolve._kernels.evaluation.features cimport GAME_TURNS, turns_played
from kingsolve._kernels.search.context cimport SearchContext, evaluate_state


cdef void softmax(const double* values, int seats, double spread, double* out) noexcept nogil:
    cdef double top = values[0], total = 0
    cdef int seat
    for seat in range(seats):
        top = max(top, values[seat])
    for seat in range(seats):
        out[seat] = exp((values[seat] - top) / spread) if spread else <double>(values[seat] == top)
        total += out[seat]
    for seat in range(seats):
        out[seat] /= total


cdef inline double spread_at(const SearchContext* ctx, const State* s) noexcept nogil:
    return ctx.map.unit * (<Evaluator>ctx.evaluator).spread[min(turns_played(s), GAME_TURNS - 1)]


cdef void evaluate_seats(const SearchContext* ctx, const State* s, double* values) noexcept nogil:
    cdef int seat
    for seat in range(s.seats):
        if s.phase == OVER:  # a float would round a large score
            values[seat] = score(ctx.map.board, &s.players[seat])
        else:
            values[seat] = evaluate_state(ctx, s, seat)


cdef void weigh(
    const SearchContext* ctx, const State* s, double* values, double* wins, double* broad
) noexcept nogil:
    evaluate_seats(ctx, s, values)
    softmax(values, s.seats, 0 if s.phase == OVER else spread_at(ctx, s), wins)
    softmax(values, s.seats, ctx.params.broad_spread * ctx.map.unit, broad)


cdef void evaluate_game(const SearchContext* ctx, const State* s, int asker, Result* result) noexcept nogil:
    cdef double values[MAX_PLAYERS]
    cdef double wins[MAX_PLAYERS]
    cdef double broad[MAX_PLAYERS]
    cdef double weight = ctx.params.win_weight
    cdef int seat
    weigh(ctx, s, values, wins, broad)
    result.score, result.win, result.lead = values[asker], wins[asker], lead_of(values, s.seats, asker)
    for seat in range(s.seats):
        result.utility[seat] = weight * wins[seat] + (1 - weight) * broad[seat]


cdef void utility_slopes(const SearchContext* ctx, const State* s, double* slope) noexcept nogil:
    cdef double values[MAX_PLAYERS]
    cdef double wins[MAX_PLAYERS]
    cdef double broad[MAX_PLAYERS]
    cdef double weight = ctx.params.win_weight
    cdef double broad_spread = ctx.params.broad_spread * ctx.map.unit
    cdef int seat
    weigh(ctx, s, values, wins, broad)
    for seat in range(s.seats):
        slope[seat] = 1e-9 + weight * wins[seat] * (1 - wins[seat]) / spread_at(ctx, s)
        slope[seat] += (1 - weight) * broad[seat] * (1 - broad[seat]) / broad_spread
