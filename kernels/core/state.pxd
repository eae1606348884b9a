# A game at one decision: a flat struct with no pointers. Unused bytes are zero, so equal games
# have equal bytes. The players come last, so that a copy moves only the seats in use.

from libc.string cimport memcpy

from kingsolve._kernels.core.bits cimport hash_words, i32, i64, u8, u16, u32, u64
from kingsolve._kernels.core.board cimport (
    ALL_LINKS, GOODS, MAX_CITIES, MAX_DEPOTS, MAX_FACTORIES, MAX_PLAYERS, MAX_STOPS, MAX_TRACKS,
    MAX_TRACK_HEXES, NONE, NO_TEAM, THADDEUS, TOP_LEVEL, TURNS, VICTOR, Board,
)

cdef enum:  # phases
    START, TEAMS, CHARACTERS, OPENING, MARKET, PLANNING, REVEAL, TURN, UPKEEP, OVER

cdef enum:  # stages of a turn: what may come next
    TAKEOFF, FLIGHT, LAYOVER, SECOND_FLIGHT, THEFT, TRANSFER, ACTION
    SECOND_TRANSFER, SECOND_ACTION, LAST_TRANSFER, DONE

cdef enum:  # kinds of step; from DO_BUILD on they are actions
    DO_PASS, DO_START, DO_DEAL, DO_DRAW, DO_REVEAL, DO_WAGER, DO_PICK, DO_PLACE, DO_PLAN, DO_KEEP
    DO_GIVE_UP, DO_FLY, DO_LOAD, DO_UNLOAD, DO_STEAL
    DO_BUILD, DO_AIRSHIP, DO_TRAIN, DO_SHIP, DO_ADJUST, DO_FUNDS, DO_TRANSFORM, DO_TRACK, DO_REFLY

cdef enum:  # the next choice to be made; those up to ASK_WAGER_RESULT are chance nodes
    ASK_START, ASK_TEAM, ASK_MARKET, ASK_TILE, ASK_REVEAL, ASK_WAGER_RESULT
    ASK_STEP, ASK_CARD, ASK_CHARACTER, ASK_KEEP, ASK_SITE_LINK, ASK_SITE, ASK_COUNT, ASK_JETTISON
    ASK_RIVAL, ASK_PLACE, ASK_GOOD, ASK_INTO, ASK_NEIGHBOUR, ASK_EXTRA_CARD, ASK_LANDING
    ASK_SOURCE, ASK_CARGO, ASK_DESTINATION, ASK_DISGUISE, ASK_EXIT, ASK_STOP, ASK_WITHHOLD, ASK_WAGER
    ASK_DEMAND, ASK_TRACK_FROM, ASK_TRACK_TO, ASK_TRACK_HEX, ASK_TRACK_DEPOT, ASK_NOTHING

# A whole step. Fields that its kind does not use are zero.
ctypedef struct Step:
    u8 kind
    u8 which            # the card, seat, team or character; whether a wager won; a track's first city
    u8 good
    u8 other_good       # good + 1, or 0: what Aurelia makes, or what Corey passes off
    u8 city             # city + 1, or 0: a shipment's destination, or a track's second city
    u8 withhold
    u8 wager
    u8 new_demand       # good + 1, or 0
    u8 stops            # entries of via
    u8 jettison[GOODS]
    u16 at              # where a depot is built, or goods come from
    u16 to              # where the airship lands, or the depot that goods go to
    u16 count
    u16 via[MAX_STOPS]  # a shipment's stops, or a track's hexes
    u16 padding

ctypedef struct Depot:
    u16 hex, link, total
    u16 goods[GOODS]

ctypedef struct Player:
    i32 cash
    u32 extra_cards     # bit set of the extra cards that Eli has flown this round
    u16 ship, stored, owes      # the airship's hex; goods in all depots; goods to give up for upkeep
    u8 hold[GOODS]
    u8 aboard, depot_count, airship, train, tokens, character, team, diamonds, laid
    u8 cards[TURNS]
    Depot depots[MAX_DEPOTS]    # in the order of their hexes

ctypedef struct State:
    # The step under construction. `cursor` is its current city, link or jettisoned good, and `tolls`
    # counts its stops at rivals' depots.
    u64 passed          # cities that the shipment has passed
    Step draft
    u8 ask, cursor, tolls

    u8 seats, round, phase, turn, stage, mover, start_player
    u8 solo             # in a best-round problem the one seat that plays, else NONE
    u8 place            # the mover's index in `order`
    u8 order[MAX_PLAYERS]

    # The chance events that the last shipment has left pending.
    u8 wager, filled_city, drawn_count
    u8 drawn[2]
    i32 winnings

    u8 price_space[GOODS]
    u8 deck[GOODS]
    u8 face_up[GOODS]
    u8 discard[GOODS]
    u16 stock[MAX_FACTORIES]
    u8 tile[MAX_CITIES]
    u8 room[MAX_CITIES]
    # The links in play are the first board.links + tracks.
    u8 owners[ALL_LINKS]        # by link, the bit set of seats with a depot on it

    # Eva's links, numbered after the map's.
    u16 track_hex[MAX_TRACK_HEXES]
    u8 track_ends[MAX_TRACKS][2]
    u8 track_first[MAX_TRACKS + 1]
    u8 tracks
    u8 padding[6]

    Player players[MAX_PLAYERS]


cdef inline size_t state_size(const State* s) noexcept nogil:
    return sizeof(State) - (MAX_PLAYERS - s.seats) * sizeof(Player)


cdef inline void copy_state(State* into, const State* s) noexcept nogil:
    memcpy(into, s, state_size(s))


cdef inline u64 hash_state(const State* s) noexcept nogil:
    return hash_words(s, state_size(s) >> 3)


cdef inline bint is_chance(const State* s) noexcept nogil:
    return s.ask <= ASK_WAGER_RESULT


cdef inline int seat_of(const State* s, int character) noexcept nogil:
    cdef int seat
    for seat in range(s.seats):
        if s.players[seat].character == character:
            return seat
    return NONE


cdef inline int rank(const State* s, int seat) noexcept nogil:
    # The lower rank goes first in turn order.
    if s.players[seat].team != NO_TEAM:
        return s.players[seat].team
    return seat - s.start_player + (s.seats if seat < s.start_player else 0)


cdef inline int capacity(const Board* b, const Player* p) noexcept nogil:
    return b.capacity[p.team][p.airship]


cdef inline Depot* depot_at(const Player* p, int at) noexcept nogil:
    cdef int i
    for i in range(p.depot_count):
        if p.depots[i].hex == at:
            return <Depot*>&p.depots[i]
    return NULL


cdef inline Depot* depot_on(const Player* p, int link) noexcept nogil:
    cdef int i
    for i in range(p.depot_count):
        if p.depots[i].link == link:
            return <Depot*>&p.depots[i]
    return NULL


cdef inline int owner_at(const State* s, int at) noexcept nogil:
    cdef int seat
    for seat in range(s.seats):
        if depot_at(&s.players[seat], at) != NULL:
            return seat
    return NONE


cdef inline int link_at(const State* s, const Board* b, int at) noexcept nogil:
    cdef int track, i
    if b.link_at[at] == NONE:
        for track in range(s.tracks):
            for i in range(s.track_first[track], s.track_first[track + 1]):
                if s.track_hex[i] == at:
                    return b.links + track
    return b.link_at[at]


cdef inline const u8* link_ends(const State* s, const Board* b, int link) noexcept nogil:
    if link < b.links:
        return &b.link_ends[link][0]
    return &s.track_ends[link - b.links][0]


cdef inline int link_length(const State* s, const Board* b, int link) noexcept nogil:
    if link < b.links:
        return b.link_first[link + 1] - b.link_first[link]
    return s.track_first[link - b.links + 1] - s.track_first[link - b.links]


cdef inline const u16* link_hexes(const State* s, const Board* b, int link) noexcept nogil:
    if link < b.links:
        return &b.rail[b.link_first[link]]
    return &s.track_hex[s.track_first[link - b.links]]


cdef inline int wanted(const State* s, const Board* b, int city) noexcept nogil:
    return b.wants[city] if s.tile[city] == NONE else s.tile[city]


cdef inline int price(const State* s, const Board* b, int good) noexcept nogil:
    return b.price[s.price_space[good]]


cdef inline int route_toll(const Board* b, const Player* p, int rival_stops) noexcept nogil:
    # Dollars that the player pays for each good on a route with this many stops at rivals' depots.
    # Only the price: movegen and rail count the stops, and apply.ship and rail.deliver pay the owners.
    return 0 if p.character == THADDEUS else rival_stops * b.money.toll


cdef inline int toll_rate(const Board* b, const Player* p) noexcept nogil:
    # The searches, their bounds and the payment to each depot's owner assume that tolls are linear in stops.
    return route_toll(b, p, 1)


cdef inline int depot_price(const Board* b, const Player* p, bint shared) noexcept nogil:
    # Dollars for a new depot. `shared`: a rival already has one on the link.
    cdef int full = b.money.shared_depot if shared else b.money.depot
    return max(0, full - b.money.victor_discount) if p.character == VICTOR else full


cdef inline bint can_upgrade(const Player* p, int level, const i32* prices) noexcept nogil:
    return level < TOP_LEVEL and p.cash >= prices[level + 1]


cdef inline int tiles_in(const u8* pile) noexcept nogil:
    return pile[0] + pile[1] + pile[2] + pile[3] + pile[4]


cdef inline u32 unseen_cards(const Board* b, const Player* p) noexcept nogil:
    # The cards not known to be laid or flown this round. UNKNOWN's bit is in no hand.
    cdef u32 cards = b.hand[p.team] & ~p.extra_cards
    cdef int i
    for i in range(p.laid):
        cards &= ~((<u32>1) << p.cards[i])
    return cards


cdef inline i64 score(const Board* b, const Player* p) noexcept nogil:
    return (
        <i64>p.cash * b.dollar_points + p.depot_count * b.depot_points
        + b.airship_points[p.airship] + b.train_points[p.train]
    )
