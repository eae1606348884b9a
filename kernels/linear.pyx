"""The long-run value's linear form: its slopes along the features that a best round can be asked for."""

from libc.string cimport memset

from kingsolve._kernels.board cimport GOODS, MAX_DEPOTS, NO_HEX, TOP_LEVEL, TURNS
from kingsolve._kernels.effects cimport add_goods
from kingsolve._kernels.features cimport Moment, Setting, set_scene
from kingsolve._kernels.judge cimport Judge, Valuer
from kingsolve._kernels.native cimport Game
from kingsolve._kernels.outlook cimport Outlook, survey
from kingsolve._kernels.state cimport UPKEEP, Player, State, capacity
from kingsolve._kernels.value cimport worth_at

cdef enum:
    SUM = 4     # dollars, over which the slope of cash is taken


cdef float after_upkeep(const Judge* j, const State* s, int seat, const Outlook* o) noexcept:
    cdef Outlook fresh
    cdef Setting setting
    if o == NULL:
        survey(j, s, seat, &fresh)
        o = &fresh
    set_scene(j, s, seat, Moment(turns=TURNS * s.round, acting=False, begun=False), &setting)
    return worth_at(j, s, seat, o, &setting)


cdef float with_goods(const Judge* j, State s, int seat, int at, int good, int count) noexcept:
    add_goods(&s.players[seat], at, good, count)
    return after_upkeep(j, &s, seat, NULL)


def slopes(Valuer valuer not None, Game game not None, int seat):
    """Points for each feature, around a best round of rounds 1 to 4 that has been played and settled."""
    cdef const Judge* j = &valuer.judge
    cdef State s = game.state, changed
    cdef Player* p = &s.players[seat]
    cdef Player* other = &changed.players[seat]
    cdef Outlook outlook
    cdef int i, good, lot = max(1, min(j.lot, capacity(j.board, p)))
    s.phase = UPKEEP
    p.aboard = p.stored = 0
    memset(p.hold, 0, sizeof(p.hold))
    for i in range(p.depot_count):
        p.depots[i].total = 0
        memset(p.depots[i].goods, 0, sizeof(p.depots[i].goods))
    survey(j, &s, seat, &outlook)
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
