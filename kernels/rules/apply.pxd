# Applying a legal step: its effects, and the order of play that follows.

from kingsolve._kernels.core.board cimport (
    CLINT, FLORA, GODFATHER, GOODS, IMPERIAL, ISAAC, NONE, NO_HEX, ROSE_THRONE, SPHINX, Board,
)
from kingsolve._kernels.core.state cimport (
    ACTION, ASK_KEEP, ASK_NOTHING, DONE, DO_ADJUST, DO_REFLY, DO_SHIP, FLIGHT, LAST_TRANSFER, LAYOVER,
    SECOND_ACTION, SECOND_FLIGHT, SECOND_TRANSFER, TAKEOFF, THEFT, TRANSFER, Depot, Player, State, Step,
    capacity, depot_at, is_chance, seat_of,
)

# Plays a legal step, then advances the game to the next choice.
cdef void perform(State* s, const Board* b, const Step* step) noexcept nogil

# For a state that was filled in from a position: add_depot places a depot at no cost, restore_order
# derives the turn order, and resume also advances to the next choice.
cdef void add_depot(State* s, const Board* b, int seat, int at) noexcept nogil
cdef void restore_order(State* s, const Board* b) noexcept nogil
cdef void resume(State* s, const Board* b) noexcept nogil

# Makes the rest of the round a best-round problem, in which only `seat` plays and nothing is drawn.
# The phase is OVER after the fourth turn; end_solo then goes on to upkeep.
cdef void go_solo(State* s, const Board* b, int seat) noexcept nogil
cdef void end_solo(State* s, const Board* b) noexcept nogil

# For lookahead on a copy: begin one seat's turn, and play its steps without advancing the game.
cdef void begin_alone(State* s, const Board* b, int seat) noexcept nogil
cdef void play_alone(State* s, const Board* b, const Step* step) noexcept nogil

# Cancels a pending tile draw: drawn tiles return to the discard pile, and the city stays as it is.
cdef void forget_draw(State* s) noexcept nogil


cdef inline void add_goods(Player* p, int at, int good, int count) noexcept nogil:
    # `at` is one of the player's depots, or NO_HEX for the hold. A negative count takes goods away.
    cdef Depot* depot
    if at == NO_HEX:
        p.hold[good] += count
        p.aboard += count
    else:
        depot = depot_at(p, at)
        depot.goods[good] += count
        depot.total += count
        p.stored += count


cdef inline int goods_at(const Player* p, int at, int good) noexcept nogil:
    return p.hold[good] if at == NO_HEX else depot_at(p, at).goods[good]


cdef inline int most_to_load(const State* s, const Board* b, const Player* p, int good) noexcept nogil:
    # Other kinds can be jettisoned, so only this kind takes up room.
    cdef int factory = b.factory_at[p.ship], there
    cdef const Depot* depot
    if factory != NONE:
        there = s.stock[factory] if b.makes[factory] == good else 0
    else:
        depot = depot_at(p, p.ship)
        there = 0 if depot == NULL else depot.goods[good]
    return min(there, capacity(b, p) - p.hold[good])


cdef inline bint can_transfer(const State* s, const Board* b, const Player* p) noexcept nogil:
    cdef int good
    if b.factory_at[p.ship] != NONE:
        return most_to_load(s, b, p, b.makes[b.factory_at[p.ship]]) > 0
    if depot_at(p, p.ship) == NULL:
        return False
    for good in range(GOODS):
        if p.hold[good] or most_to_load(s, b, p, good):
            return True
    return False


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
