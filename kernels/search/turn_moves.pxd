# One player's turn as a single move of a search, found in two halves: the arrival (flights and
# transfers) and the ending (actions and what follows them). Only the best arrivals get endings.

from libc.string cimport memcmp, memmove, memset

from kingsolve._kernels.core.bits cimport u8, u16
from kingsolve._kernels.core.board cimport Board
from kingsolve._kernels.core.state cimport DO_PASS, State, Step
from kingsolve._kernels.evaluation.access cimport MarketAccess
from kingsolve._kernels.search.context cimport SearchContext

cdef enum:
    MOVE_STEPS = 7
    MAX_WIDTH = 16      # moves at one decision

ctypedef struct Move:
    float value         # for the mover, after the move
    u16 parent          # in a beam, the entry that it follows
    u8 card, count
    Step steps[MOVE_STEPS]

ctypedef struct Rank:
    float value
    int slot

# The best moves so far. Equal values nearly always mean a transposition, so only the first is kept.
ctypedef struct TopMoves:
    int count, most
    Rank* ranks         # the best first
    Move* moves

# `move` holds the steps that led to the state, and `bonus` is added to each value.
cdef void best_arrivals(
    SearchContext* ctx, const State* s, const MarketAccess* access, Move* move, float bonus, TopMoves* best
) noexcept nogil
cdef void best_endings(
    SearchContext* ctx, const State* s, const MarketAccess* access, Move* move, float bonus, int sites,
    TopMoves* best,
) noexcept nogil

# Plays a move's steps on a copy, without passing the turn to the next player.
cdef void try_move(SearchContext* ctx, State* into, const State* s, const Move* move) noexcept nogil

cdef bint play_if_legal(State* s, const Board* b, const Step* step) noexcept nogil

# Adds the best rest of the turn to the first steps of a move.
cdef void finish_move(SearchContext* ctx, const State* s, Move* move) noexcept nogil

# Writes 1 to `width` moves of the seat to move, the best first: whole turns, or single steps outside a turn.
cdef int best_moves(SearchContext* ctx, const State* s, int width, Move* out) noexcept nogil


cdef inline Step pass_step() noexcept nogil:
    cdef Step step
    memset(&step, 0, sizeof(Step))
    step.kind = DO_PASS
    return step


cdef inline TopMoves top_moves(int most, Rank* ranks, Move* moves) noexcept nogil:
    return TopMoves(count=0, most=most, ranks=ranks, moves=moves)


cdef inline void keep_if_best(TopMoves* best, const Move* move, float value) noexcept nogil:
    cdef int low = 0, high = best.count, middle, slot = best.count
    if best.count == best.most:
        if not value > best.ranks[best.count - 1].value:
            return
        slot = best.ranks[best.count - 1].slot
    while low < high:
        middle = (low + high) >> 1
        if best.ranks[middle].value > value:
            low = middle + 1
        else:
            high = middle
    if low < best.count and best.ranks[low].value == value:
        return
    best.count += best.count < best.most
    memmove(&best.ranks[low + 1], &best.ranks[low], (best.count - 1 - low) * sizeof(Rank))
    best.ranks[low] = Rank(value=value, slot=slot)
    best.moves[slot] = move[0]
    best.moves[slot].value = value


cdef inline Move* ranked(const TopMoves* best, int rank) noexcept nogil:
    return &best.moves[best.ranks[rank].slot]


cdef inline bint same_steps(const Move* one, const Move* other) noexcept nogil:
    return one.count == other.count and memcmp(one.steps, other.steps, one.count * sizeof(Step)) == 0
