# The order of play: set-up, rounds, turns and the stages of a turn.

from kingsolve._kernels.board cimport (
    CLINT, FLORA, GODFATHER, IMPERIAL, ISAAC, NONE, ROSE_THRONE, SPHINX, Board,
)
from kingsolve._kernels.state cimport (
    ACTION, ASK_KEEP, ASK_NOTHING, DONE, DO_ADJUST, DO_REFLY, DO_SHIP, FLIGHT, LAST_TRANSFER, LAYOVER,
    SECOND_ACTION, SECOND_FLIGHT, SECOND_TRANSFER, TAKEOFF, THEFT, TRANSFER, Player, State, Step, is_chance,
    seat_of,
)

# Plays a legal step, and all that follows by itself up to the next question.
cdef void perform(State* s, const Board* b, const Step* step) noexcept nogil

# Works out what a state that was filled in from a position leaves unsaid: the order, the question.
cdef void resume(State* s, const Board* b) noexcept nogil

# Makes the rest of the round a best-round problem, in which only `seat` plays and nothing is drawn.
# It is OVER after the fourth turn, until end_solo goes on to its upkeep.
cdef void go_solo(State* s, const Board* b, int seat) noexcept nogil
cdef void end_solo(State* s, const Board* b) noexcept nogil

# For looking ahead on a copy: one seat's turns by themselves, with nothing following from them.
cdef void begin_alone(State* s, const Board* b, int seat) noexcept nogil
cdef void forget_draw(State* s) noexcept nogil
cdef void play_alone(State* s, const Board* b, const Step* step) noexcept nogil


cdef inline int seat_to_move(const State* s) noexcept nogil:
    if is_chance(s) or s.ask == ASK_NOTHING:
        return NONE
    return seat_of(s, FLORA) if s.ask == ASK_KEEP else s.mover


# The stages of a turn. `special` is the team whose special card is being played, or NONE.

cdef inline int special_in_play(const State* s, const Board* b, const Player* p) noexcept nogil:
    return p.team if p.cards[s.turn] == b.cards else NONE


cdef inline int first_stage(int character) noexcept nogil:
    return TAKEOFF if character == CLINT else FLIGHT


cdef inline bint may_fly(int stage) noexcept nogil:
    return stage <= SECOND_FLIGHT


cdef inline bint may_act(int stage) noexcept nogil:
    return THEFT <= stage <= SECOND_ACTION


cdef inline bint may_transfer(int stage) noexcept nogil:
    return stage in (TAKEOFF, LAYOVER, THEFT, TRANSFER, SECOND_TRANSFER, LAST_TRANSFER)


cdef inline bint may_pass(int stage, int special) noexcept nogil:
    return stage == LAST_TRANSFER or (stage >= SECOND_TRANSFER and special != IMPERIAL)


cdef inline int after_flight(int stage, int special) noexcept nogil:
    if special == ROSE_THRONE and stage == FLIGHT:
        return LAYOVER
    return THEFT if special == GODFATHER else TRANSFER


cdef inline int after_transfer(int stage) noexcept nogil:
    return ACTION if stage == THEFT else stage + 1


cdef inline int after_action(int stage, int special, int character, int tokens, int kind) noexcept nogil:
    cdef bint moved = kind == DO_ADJUST or kind == DO_REFLY
    if stage <= ACTION and (
        special == IMPERIAL or (special == SPHINX and kind == DO_SHIP) or (character == ISAAC and tokens > 0)
    ):
        return SECOND_TRANSFER if moved else SECOND_ACTION
    return LAST_TRANSFER if moved else DONE
