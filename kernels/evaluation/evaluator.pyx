from libc.string cimport memset

from kingsolve._kernels.core.bits cimport u16
from kingsolve._kernels.core.board cimport GOODS, MAX_DEPOTS, NO_HEX, TOP_LEVEL, TURNS
from kingsolve._kernels.core.state cimport ACTION, FLIGHT, OVER, TURN, UPKEEP, Player, State, capacity, score
from kingsolve._kernels.evaluation.access cimport (
    MapTables, MarketAccess, build_map_tables, find_access, free_map_tables,
)
from kingsolve._kernels.evaluation.features cimport Moment, MomentInfo, describe_moment, turns_played
from kingsolve._kernels.rules.apply cimport add_goods
from kingsolve._kernels.rules.game cimport Game
from kingsolve._kernels.rules.geometry cimport Tables

cdef enum:
    CASH_STEP = 4       # dollars over which the slope of cash is taken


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


cdef class Evaluator:
    def __init__(self, Tables tables not None, spread, error):
        if type(self) is Evaluator:
            raise TypeError("Evaluator is abstract")
        self.tables, self.spread, self.error = tables, spread, error
        build_map_tables(&self.map, &tables.board)

    def __dealloc__(self):
        free_map_tables(&self.map)

    @property
    def unit(self):
        return self.map.unit

    def values(self, Game game not None):
        return [self.evaluate_state(&game.state, seat) for seat in range(game.state.seats)]

    cdef float evaluate(
        self, const State* s, int seat, const MarketAccess* access, const MomentInfo* info
    ) noexcept nogil:
        pass

    cdef void evaluate_landings(
        self, const State* s, const MarketAccess* access, const MomentInfo* info, float bonus,
        const u16* hexes, int count, float* values,
    ) noexcept nogil:
        pass

    cdef float evaluate_state(self, const State* s, int seat) noexcept nogil:
        cdef MarketAccess access
        cdef MomentInfo info
        if s.phase == OVER:
            return score(self.map.board, &s.players[seat])
        find_access(&self.map, s, seat, &access)
        describe_moment(&self.map, s, seat, moment_of(s, seat), &info)
        return self.evaluate(s, seat, &access, &info)


cdef float after_upkeep(Evaluator evaluator, const State* s, int seat, const MarketAccess* access) noexcept:
    cdef MarketAccess fresh
    cdef MomentInfo info
    if access == NULL:
        find_access(&evaluator.map, s, seat, &fresh)
        access = &fresh
    describe_moment(&evaluator.map, s, seat, Moment(turns=TURNS * s.round, acting=False, begun=False), &info)
    return evaluator.evaluate(s, seat, access, &info)


cdef float with_goods(Evaluator evaluator, State s, int seat, int at, int good, int count) noexcept:
    add_goods(&s.players[seat], at, good, count)
    return after_upkeep(evaluator, &s, seat, NULL)


def objective_slopes(Evaluator evaluator not None, Game game not None, int seat):
    """The value's slope along each feature of a best round, at a settled round before the last."""
    cdef const MapTables* map = &evaluator.map
    cdef State s = game.state, changed
    cdef Player* p = &s.players[seat]
    cdef Player* other = &changed.players[seat]
    cdef MarketAccess access
    cdef int i, good, lot = max(1, min(map.lot, capacity(map.board, p)))
    s.phase = UPKEEP
    p.aboard = p.stored = 0
    memset(p.hold, 0, sizeof(p.hold))
    for i in range(p.depot_count):
        p.depots[i].total = 0
        memset(p.depots[i].goods, 0, sizeof(p.depots[i].goods))
    find_access(map, &s, seat, &access)
    cdef float base = after_upkeep(evaluator, &s, seat, &access)
    changed = s
    other.cash += CASH_STEP
    found = {"cash": (after_upkeep(evaluator, &changed, seat, &access) - base) / CASH_STEP}
    changed = s
    other.tokens += p.tokens > 0
    found["tokens"] = after_upkeep(evaluator, &changed, seat, &access) - base
    # A linear objective cannot say where a depot stands, so the market access is not updated.
    changed = s
    i = 1 if p.depot_count < MAX_DEPOTS else -1
    other.depot_count += i
    found["depots"] = i * (after_upkeep(evaluator, &changed, seat, &access) - base)
    found["airship"], found["train"], found["hold"], found["depot"] = [], [], [], []
    for i in range(1, TOP_LEVEL + 1):
        changed = s
        other.airship = i
        found["airship"].append(after_upkeep(evaluator, &changed, seat, &access))
        other.airship, other.train = p.airship, i
        found["train"].append(after_upkeep(evaluator, &changed, seat, NULL))
    for good in range(GOODS):
        found["hold"].append((with_goods(evaluator, s, seat, NO_HEX, good, lot) - base) / lot)
        stored = [with_goods(evaluator, s, seat, p.depots[i].hex, good, lot) for i in range(p.depot_count)]
        found["depot"].append((max(stored, default=base) - base) / lot)
    return found
