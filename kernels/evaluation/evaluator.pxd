# The long-run value: a player's expected final score, as the score plus weighted features.

from kingsolve._kernels.core.board cimport MAX_PLAYERS, TURNS
from kingsolve._kernels.core.state cimport OPENING, UPKEEP, State
from kingsolve._kernels.evaluation.access cimport MapTables, MarketAccess
from kingsolve._kernels.evaluation.features cimport Holdings, Moment, MomentInfo

# How a game stands or has ended, for all players and for the one who asks.
ctypedef struct Result:
    double utility[MAX_PLAYERS]     # they sum to 1
    double score, lead, win

cdef Moment moment_of(const State* s, int seat) noexcept nogil
# The value is the sum of two parts, so that the landings of one card can share the first.
cdef float holdings_worth(
    const MapTables* j, const State* s, int seat, const MarketAccess* o, const MomentInfo* t, Holdings* h
) noexcept nogil
cdef float place_worth(
    const MapTables* j, const State* s, int seat, const MarketAccess* o, const MomentInfo* t,
    const Holdings* h, int at,
) noexcept nogil

# The value of a state as the rules leave it.
cdef float evaluate(const MapTables* j, const State* s, int seat) noexcept nogil

cdef void evaluate_game(const MapTables* j, const State* s, int asker, Result* result) noexcept nogil

# For each seat, the utility that one more point would bring.
cdef void utility_slopes(const MapTables* j, const State* s, double* slope) noexcept nogil


cdef inline int turns_played(const State* s) noexcept nogil:
    # By all the players.
    if s.phase <= OPENING:
        return 0
    return TURNS * (s.round - 1) + (TURNS if s.phase >= UPKEEP else s.turn)


cdef inline float worth_at(
    const MapTables* j, const State* s, int seat, const MarketAccess* o, const MomentInfo* t
) noexcept nogil:
    cdef Holdings holdings
    cdef float points = holdings_worth(j, s, seat, o, t, &holdings)
    return points + place_worth(j, s, seat, o, t, &holdings, s.players[seat].ship)
