"""Listing and counting whole steps for Python. A rich position has billions, so both can be cut short."""

from cpython.exc cimport PyErr_CheckSignals

from kingsolve._kernels.bits cimport bit, i64, u16, u64
from kingsolve._kernels.board cimport Board
from kingsolve._kernels.choices cimport legal_choices
from kingsolve._kernels.codes cimport C_PASS, MAX_CHOICES
from kingsolve._kernels.flow cimport perform
from kingsolve._kernels.moves cimport answer, is_repeat, note
from kingsolve._kernels.native cimport Game, step_from_dict, step_to_dict
from kingsolve._kernels.shipping cimport least_tolls
from kingsolve._kernels.state cimport (
    ASK_CARGO, ASK_COUNT, ASK_DESTINATION, ASK_EXIT, ASK_JETTISON, ASK_SOURCE, ASK_STOP, DO_SHIP, State, Step,
    copy_state,
)

_QUESTION_OF = {
    "at": ASK_SOURCE, "good": ASK_CARGO, "city": ASK_DESTINATION, "to": ASK_DESTINATION, "count": ASK_COUNT,
}

ctypedef struct Sieve:
    u64 kinds
    u64 fixed           # the questions that `like` answers
    Step like
    bint few_counts, one_way
    int most


cdef int cheapest_way(const State* s, const Board* b, const u16* choices, int count) noexcept:
    cdef State after
    cdef int best = 0, least = 0, i, tolls
    for i in range(count):
        if choices[i] == C_PASS:
            return C_PASS
        copy_state(&after, s)
        note(&after, b, choices[i])
        tolls = least_tolls(&after, b)
        if i == 0 or tolls < least:
            best, least = choices[i], tolls
    return best


cdef int sift(const State* s, const Board* b, const Sieve* sieve, u16* choices) noexcept:
    cdef int count = legal_choices(s, b, choices), wanted, i
    if sieve.fixed >> s.ask & 1:
        wanted = answer(s, b, &sieve.like)
        for i in range(count):
            if choices[i] == wanted:
                choices[0] = wanted
                return 1
        return 0
    if sieve.few_counts and s.ask == ASK_COUNT and s.draft.kind == DO_SHIP and count > 1:
        choices[s.draft.count == 0] = choices[count - 1]
        return 1 + (s.draft.count == 0)
    if sieve.one_way and count and s.ask in (ASK_EXIT, ASK_STOP, ASK_JETTISON):
        if s.ask != ASK_JETTISON:
            choices[0] = cheapest_way(s, b, choices, count)
        return 1
    return count


cdef void gather(const State* s, const Board* b, const Sieve* sieve, list found) except *:
    cdef u16 choices[MAX_CHOICES]
    cdef State after
    cdef bint whole
    cdef int i
    for i in range(sift(s, b, sieve, choices)):
        if len(found) >= sieve.most:
            return
        copy_state(&after, s)
        whole = note(&after, b, choices[i])
        if not sieve.kinds >> after.draft.kind & 1:
            continue
        if not whole:
            gather(&after, b, sieve, found)
        elif sieve.one_way or not is_repeat(&after, b):
            found.append(step_to_dict(&after.draft))


def list_steps(
    Game game not None, int most, kinds=None, like=None, bint few_counts=False, bint one_way=False
):
    """The first `most` legal steps: of any kind, or of these `kinds`.

    `like` has some fields of a load or a shipment, which must agree. `few_counts` leaves each shipment its
    least and its greatest count. `one_way` leaves it one cheapest route, and a load one way to jettison.
    """
    cdef Sieve sieve
    cdef list found = []
    sieve.kinds = ~(<u64>0) if kinds is None else sum([bit(kind) for kind in kinds])
    sieve.most, sieve.few_counts, sieve.one_way, sieve.fixed = most, few_counts, one_way, 0
    if like:
        sieve.like = step_from_dict(like | {"kind": kinds[0]})
        for key in like:
            sieve.fixed |= bit(_QUESTION_OF[key])
    gather(&game.state, game.board, &sieve, found)
    return found


cdef i64 count_ways(const State* s, const Board* b, int depth, u64* visits) except -1 nogil:
    cdef u16 choices[MAX_CHOICES]
    cdef State after
    cdef i64 total = 0
    cdef int i
    if depth == 0:
        return 1
    visits[0] += 1
    if visits[0] % 65536 == 0:
        with gil:
            PyErr_CheckSignals()
    for i in range(legal_choices(s, b, choices)):
        copy_state(&after, s)
        if not note(&after, b, choices[i]):
            total += count_ways(&after, b, depth, visits)
        elif not is_repeat(&after, b):
            perform(&after, b, &after.draft)
            total += count_ways(&after, b, depth - 1, visits)
    return total


def perft(Game game not None, int depth):
    """The number of ways to play `depth` whole steps."""
    cdef State start = game.state
    cdef u64 visits = 0
    cdef i64 total
    with nogil:
        total = count_ways(&start, game.board, depth, &visits)
    return total
