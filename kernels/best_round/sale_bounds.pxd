# The parts of the bound that concern one good: how many the player can have, and what they can earn by rail.

from kingsolve._kernels.best_round.problem cimport MAX_ACTIONS, Demand, Network, Problem, UnitValues
from kingsolve._kernels.core.bits cimport i32, i64, u8, u16, u64
from kingsolve._kernels.core.board cimport GOODS, MAX_CITIES, MAX_DEPOTS, MAX_FACTORIES

cdef enum:
    MAX_LOTS = 24           # one for each depot, and one for each transfer of a round
    MAX_OUTLETS = 1280      # each depot with each city, before and after Flora picks a tile
    TOLL_TABLES = 8192      # in the cache
    ANY_DEPOT = -1

cdef enum:  # what an itinerary has done with an action slot
    ACTION_TAKEN, ACTION_OPEN, ACTION_UPGRADE

# Goods that are in a depot from action slot `release` on.
ctypedef struct Lot:
    u16 count
    u8 depot, release

# Upper limits on the amounts of one good.
ctypedef struct Supply:
    int hold, maybe_aboard  # the hold has at most their sum, but only `hold` takes up room
    int total               # in all places together
    int liable              # a lower limit: so many must be sold, or else cost upkeep
    int lots
    Lot lot[MAX_LOTS]

# The fewest tolls from a depot to each city, if the unplaced depots stood wherever they help most.
ctypedef struct TollTable:
    u64 key, reached
    u64 digest[GOODS]       # hash of the tolls to the cities that can matter to each good
    u8 to_city[MAX_CITIES]

# The input of the bound: a relaxed position, and what is left of the round.
ctypedef struct RemainingRound:
    const Problem* problem
    const Demand* demand
    TollTable* toll_cache
    Network network
    u64 fillable            # set by the bound: the cities that Flora might fill and switch to another good
    i64 assets
    int cash                # with all of Ezekiel's bounties, and before the purchases
    int purchases
    i32 spent[MAX_ACTIONS + 1]      # on the n cheapest purchases
    int train, capacity             # after the upgrades
    int relays, transforms, disguises
    int spare_actions       # not needed for a purchase or a move
    int adjustments         # moves that take some of the open actions before `now`
    int actions, now        # the itinerary is fixed before action slot `now`
    u8 action[MAX_ACTIONS]
    int transfers, steals   # still open
    int stop_transfers      # likewise Clint's, at two for each stop
    Supply supply[GOODS]    # this and `stock` must come last: see relax
    u16 stock[MAX_FACTORIES]        # what no load has counted yet

# A city that a depot can ship to. For the tile that Flora may lay there, `city` has MAX_CITIES added.
ctypedef struct Outlet:
    int depot, city, room
    i64 sale                # the value of one good, less tolls

# Where one good can be sold or kept, and for how much.
ctypedef struct Market:
    const RemainingRound* r
    const UnitValues* values
    const Supply* supply
    int good, aboard
    bint relayed            # whether the good may go from depot to depot first
    int depots, releases    # sets of depots and action slots: of the good, or of one that can turn into it
    int convertible_from[MAX_DEPOTS]    # the slot from which a depot has something to turn into the good
    # The value of one good that is not sold, rounded up to 0; `penalty` is the least that this adds.
    i64 hold_leftover, penalty
    i64 leftover[MAX_DEPOTS]
    i64 forgone[MAX_DEPOTS]         # the least leftover value of a good that Corey could disguise there
    int outlets
    Outlet outlet[MAX_OUTLETS]

# For goods that could all be brought to the best place: the top values, and the room for n shipments.
ctypedef struct BestCase:
    i64 sale, leftover
    int room[MAX_ACTIONS + 1]

# With at most `relays` relays. The answer is an entry of the cache, so it is valid until the next call.
cdef const TollTable* tolls_from(const RemainingRound* r, int depot, int relays) noexcept nogil

# Dollars for one good in the final delivery, at the best of `cities`.
cdef int final_price(const Problem* p, const TollTable* table, u64 cities) noexcept nogil

# The set of goods that could have any value in a depot on this edge, whether one is placed there or not.
cdef int useful_goods(const RemainingRound* r, int edge) noexcept nogil

# False if the what-if's deliveries, less those `made`, are out of reach. At the round's end this is exact.
cdef bint can_deliver(const RemainingRound* r, const u64* made) noexcept nogil

# Fills in a market whose `r`, `values` and `good` are set.
cdef void init_market(Market* m, bint relayed) noexcept nogil

# With a NULL table, every city is reached with no toll.
cdef void find_best_case(const Market* m, const TollTable* table, BestCase* best) noexcept nogil

# The value of the goods, with `made` more from an ability, if none is sold and all lie in the best places.
cdef i64 leftover_value(const Market* m, int made) noexcept nogil

# For n shipments of what is stored at action slot `release`: the most that they add to that, and can sell.
cdef void best_sales(const Market* m, int release, int made, i64* gain, int* sold) noexcept nogil

# The most that one good made in a depot adds; if `net`, less what Corey forgoes for it.
cdef i64 made_good_value(const Market* m, int release, bint net) noexcept nogil


cdef inline bint can_become(const RemainingRound* r, const TollTable* table, int good) noexcept nogil:
    # Whether other goods in the table's depot, with relays, can usefully be turned into this one.
    return r.transforms or (r.disguises and table.digest[good] != 0)


cdef inline int open_transfers(const RemainingRound* r) noexcept nogil:
    # A spare action can adjust the airship, which gives one more transfer.
    return r.transfers + min(r.spare_actions, r.actions - r.now)


cdef inline int aboard(const Supply* supply, int capacity) noexcept nogil:
    return min(supply.hold + supply.maybe_aboard, capacity)


cdef inline int stored(const Supply* supply, int depot) noexcept nogil:
    cdef int count = 0, i
    for i in range(supply.lots):
        if depot == ANY_DEPOT or supply.lot[i].depot == depot:
            count += supply.lot[i].count
    return min(count, supply.total)


cdef inline void add_lot(Supply* supply, int depot, int count, int release) noexcept nogil:
    supply.lot[supply.lots] = Lot(count=count, depot=depot, release=release)
    supply.lots += 1


# What each kind of transfer does to the limits.

cdef inline void may_jettison(RemainingRound* r, int good, int count, int capacity) noexcept nogil:
    # A load of up to `count` may overfill the hold, and so save the upkeep of other goods.
    cdef int excess = min(count, capacity) - capacity, other
    for other in range(GOODS):
        excess += aboard(&r.supply[other], capacity)
    for other in range(GOODS if excess > 0 else 0):
        if other != good:
            r.supply[other].liable -= min(r.supply[other].liable, excess, aboard(&r.supply[other], capacity))


cdef inline void load_factory(RemainingRound* r, int good, int factory, int most, int room) noexcept nogil:
    # The factory has at most `most` goods, and the hold takes `room`. The caller adds the goods to the hold.
    cdef int fresh = min(<int>r.stock[factory], room)
    may_jettison(r, good, most, room)
    r.stock[factory] -= fresh
    r.supply[good].total += fresh


cdef inline void load_depot(RemainingRound* r, int good, int depot, int capacity) noexcept nogil:
    cdef int count = stored(&r.supply[good], ANY_DEPOT if r.relays else depot)
    may_jettison(r, good, count, capacity)
    r.supply[good].maybe_aboard += count


cdef inline void unload(Supply* supply, int depot, int release, int capacity) noexcept nogil:
    cdef int count = min(aboard(supply, capacity), supply.total)
    add_lot(supply, depot, count, release)
    supply.hold, supply.maybe_aboard = 0, count


cdef inline void steal(Supply* supply) noexcept nogil:
    supply.maybe_aboard += 1
    supply.total += 1
