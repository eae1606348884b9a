from kingsolve._kernels.bits cimport lowest, members, random_below, u16, u64
from kingsolve._kernels.board cimport UNKNOWN, Board
from kingsolve._kernels.flow cimport resume
from kingsolve._kernels.moves cimport chance_weight
from kingsolve._kernels.state cimport PLANNING, REVEAL, Player, State, is_chance, unseen_cards


cdef void hide_from(State* s, int seat) noexcept nogil:
    cdef int face_up = 0 if s.phase == PLANNING else s.turn + 1, rival, i
    for rival in range(s.seats):
        if rival != seat:
            for i in range(face_up, s.players[rival].laid):
                s.players[rival].cards[i] = UNKNOWN


cdef void resample(State* s, const Board* b, u64* stream) noexcept nogil:
    cdef Player* p
    cdef u64 cards
    cdef int seat, i
    for seat in range(s.seats):
        p = &s.players[seat]
        for i in range(p.laid):
            if p.cards[i] == UNKNOWN:
                cards = unseen_cards(b, p)
                for _ in range(random_below(stream, members(cards))):
                    cards &= cards - 1
                p.cards[i] = lowest(cards)
    if s.phase == REVEAL:
        resume(s, b)


cdef int random_choice(const State* s, const u16* choices, int count, u64* stream) noexcept nogil:
    cdef int total = 0, i
    if not is_chance(s):
        return choices[random_below(stream, count)]
    for i in range(count):
        total += chance_weight(s, choices[i])
    total = random_below(stream, total)
    for i in range(count - 1):
        total -= chance_weight(s, choices[i])
        if total < 0:
            return choices[i]
    return choices[count - 1]
