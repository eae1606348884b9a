"""The loops that the benchmarks time."""

from libc.string cimport memcpy, memset

from kingsolve._kernels.core.bits cimport random_below, u16, u64
from kingsolve._kernels.core.board cimport Board
from kingsolve._kernels.core.codes cimport MAX_CHOICES
from kingsolve._kernels.core.state cimport DO_PICK, State, copy_state, hash_state, is_chance
from kingsolve._kernels.rules.apply cimport perform
from kingsolve._kernels.rules.game cimport Game
from kingsolve._kernels.rules.movegen cimport legal_choices
from kingsolve._kernels.rules.step cimport random_choice, record_choice

cdef extern from *:
    """
    static void ks_ignore(void *memory) { (void)memory; }
    static void (*volatile ks_keep)(void *) = ks_ignore;
    """
    void keep "ks_keep"(void* memory) noexcept nogil  # an optimization barrier


def copy_states(Game game not None, long times):
    """Return the last copy, as a Game."""
    cdef Game copy = game.copy()
    cdef State pair[2]
    cdef long _i
    pair[0] = game.state
    memset(&pair[1], 0, sizeof(State))
    with nogil:
        for _i in range(times):
            copy_state(&pair[1], &pair[0])
            keep(pair)
    copy.state = pair[1]
    return copy


def copy_bytes(size_t size, long times):
    """A bare memcpy between the same addresses as copy_states."""
    cdef State pair[2]
    cdef long _i
    size = min(size, sizeof(State))
    keep(&size)  # given a bound on the size, the compiler would inline a slower copy
    with nogil:
        for _i in range(times):
            memcpy(&pair[1], &pair[0], size)
            keep(pair)


def hash_states(Game game not None, long times):
    cdef State state = game.state
    cdef u64 total = 0
    cdef long _i
    with nogil:
        for _i in range(times):
            total += hash_state(&state)
            keep(&state)
    return total


def playouts(Game game not None, long games, u64 seed):
    """Play random games to the end, listing every legal choice at each decision.

    Returns the players' whole steps (passes and chance's outcomes are not counted) and all decisions.
    """
    cdef const Board* b = game.board
    cdef u16 choices[MAX_CHOICES]
    cdef State s
    cdef long steps = 0, decisions = 0, _i
    cdef int count, choice
    with nogil:
        for _i in range(games):
            copy_state(&s, &game.state)
            count = legal_choices(&s, b, choices)
            while count:
                if is_chance(&s):
                    choice = random_choice(&s, choices, count, &seed)
                else:
                    choice = choices[random_below(&seed, count)]
                decisions += 1
                if record_choice(&s, b, choice):
                    steps += s.draft.kind >= DO_PICK
                    perform(&s, b, &s.draft)
                count = legal_choices(&s, b, choices)
    return steps, decisions
