from libc.math cimport exp
from libc.string cimport memset

from kingsolve._kernels.core.board cimport GOODS, MAX_DEPOTS, MAX_PLAYERS, NO_HEX, TOP_LEVEL, TURNS
from kingsolve._kernels.core.state cimport ACTION, FLIGHT, OVER, TURN, UPKEEP, Player, State, capacity, score
from kingsolve._kernels.evaluation.access cimport (
    FEATURES, GAME_TURNS, HOLDING_FEATURES, Evaluator, MapTables, MarketAccess, find_access,
)
from kingsolve._kernels.evaluation.features cimport (
    Holdings, Moment, MomentInfo, describe_holdings, describe_moment, describe_place,
)
from kingsolve._kernels.rules.apply cimport add_goods
from kingsolve._kernels.rules.game cimport Game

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


cdef inline float dot(const float* features, const float* weights, int count) noexcept nogil:
    # Four running sums, in a fixed order, are what lets the compiler use vectors.
    cdef float lanes[4]
    cdef int i, lane
    lanes[0] = lanes[1] = lanes[2] = lanes[3] = 0
    for i in range(0, count, 4):
        for lane in range(4):
            lanes[lane] += features[i + lane] * weights[i + lane]
    return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3])


cdef float holdings_worth(
    const MapTables* j, const State* s, int seat, const MarketAccess* o, const MomentInfo* t, Holdings* h
) noexcept nogil:
    describe_holdings(j, s, seat, o, t, h)
    return h.points + dot(h.features, j.weights[t.moment], HOLDING_FEATURES)


cdef float place_worth(
    const MapTables* j, const State* s, int seat, const MarketAccess* o, const MomentInfo* t,
    const Holdings* h, int at,
) noexcept nogil:
    cdef float features[FEATURES - HOLDING_FEATURES]
    describe_place(j, s, seat, o, t, h, at, features)
    return dot(features, &j.weights[t.moment][HOLDING_FEATURES], FEATURES - HOLDING_FEATURES)


cdef float evaluate(const MapTables* j, const State* s, int seat) noexcept nogil:
    cdef MarketAccess outlook
    cdef MomentInfo setting
    if s.phase == OVER:
        return score(j.board, &s.players[seat])
    find_access(j, s, seat, &outlook)
    describe_moment(j, s, seat, moment_of(s, seat), &setting)
    return worth_at(j, s, seat, &outlook, &setting)


cdef void softmax(const double* values, int seats, double spread, double* out) noexcept nogil:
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


cdef inline double spread_at(const MapTables* j, const State* s) noexcept nogil:
    return j.unit * j.spread[min(turns_played(s), GAME_TURNS - 1)]


cdef void weigh(
    const MapTables* j, const State* s, double* values, double* wins, double* broad
) noexcept nogil:
    cdef int seat
    for seat in range(s.seats):
        values[seat] = score(j.board, &s.players[seat]) if s.phase == OVER else <double>evaluate(j, s, seat)
    softmax(values, s.seats, 0 if s.phase == OVER else spread_at(j, s), wins)
    softmax(values, s.seats, BROAD_SPREAD * j.unit, broad)


cdef void evaluate_game(const MapTables* j, const State* s, int asker, Result* result) noexcept nogil:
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


cdef void utility_slopes(const MapTables* j, const State* s, double* slope) noexcept nogil:
    cdef double values[MAX_PLAYERS]
    cdef double wins[MAX_PLAYERS]
    cdef double broad[MAX_PLAYERS]
    cdef int seat
    weigh(j, s, values, wins, broad)
    for seat in range(s.seats):
        slope[seat] = 1e-9 + FOR_THE_WIN * wins[seat] * (1 - wins[seat]) / spread_at(j, s)
        slope[seat] += (1 - FOR_THE_WIN) * broad[seat] * (1 - broad[seat]) / (BROAD_SPREAD * j.unit)


# The long-run value's linear form: its slopes along the features that a best round can be asked for.


cdef enum:
    SUM = 4     # dollars, over which the slope of cash is taken


cdef float after_upkeep(const MapTables* j, const State* s, int seat, const MarketAccess* o) noexcept:
    cdef MarketAccess fresh
    cdef MomentInfo setting
    if o == NULL:
        find_access(j, s, seat, &fresh)
        o = &fresh
    describe_moment(j, s, seat, Moment(turns=TURNS * s.round, acting=False, begun=False), &setting)
    return worth_at(j, s, seat, o, &setting)


cdef float with_goods(const MapTables* j, State s, int seat, int at, int good, int count) noexcept:
    add_goods(&s.players[seat], at, good, count)
    return after_upkeep(j, &s, seat, NULL)


def objective_slopes(Evaluator valuer not None, Game game not None, int seat):
    """Points for each feature, around a best round of rounds 1 to 4 that has been played and settled."""
    cdef const MapTables* j = &valuer.judge
    cdef State s = game.state, changed
    cdef Player* p = &s.players[seat]
    cdef Player* other = &changed.players[seat]
    cdef MarketAccess outlook
    cdef int i, good, lot = max(1, min(j.lot, capacity(j.board, p)))
    s.phase = UPKEEP
    p.aboard = p.stored = 0
    memset(p.hold, 0, sizeof(p.hold))
    for i in range(p.depot_count):
        p.depots[i].total = 0
        memset(p.depots[i].goods, 0, sizeof(p.depots[i].goods))
    find_access(j, &s, seat, &outlook)
    cdef float base = after_upkeep(j, &s, seat, &outlook)
    changed = s
    other.cash += SUM
    found = {"cash": (after_upkeep(j, &changed, seat, &outlook) - base) / SUM}
    changed = s
    other.tokens += p.tokens > 0
    found["tokens"] = after_upkeep(j, &changed, seat, &outlook) - base
    # Where a depot stands is beyond a linear form, so the outlook stays as it is.
    changed = s
    i = 1 if p.depot_count < MAX_DEPOTS else -1
    other.depot_count += i
    found["depots"] = i * (after_upkeep(j, &changed, seat, &outlook) - base)
    found["airship"], found["train"], found["hold"], found["depot"] = [], [], [], []
    for i in range(1, TOP_LEVEL + 1):
        changed = s
        other.airship = i
        found["airship"].append(after_upkeep(j, &changed, seat, &outlook))
        other.airship, other.train = p.airship, i
        found["train"].append(after_upkeep(j, &changed, seat, NULL))
    for good in range(GOODS):
        found["hold"].append((with_goods(j, s, seat, NO_HEX, good, lot) - base) / lot)
        stored = [with_goods(j, s, seat, p.depots[i].hex, good, lot) for i in range(p.depot_count)]
        found["depot"].append((max(stored, default=base) - base) / lot)
    return found
