# Upper bounds on goods, and on what selling them can earn.

from kingsolve._kernels.best_round.problem cimport MAX_ACTIONS, Demand, Network, Pick, Problem
from kingsolve._kernels.core.bits cimport i32, i64, u16, u64, u8
from kingsolve._kernels.core.board cimport GOODS, MAX_CITIES, MAX_DEPOTS, MAX_FACTORIES

# The most goods that the player can have in each place, along an outline whose amounts are still open.


cdef enum:
    MAX_LOTS = 24       # one for each depot, and one for each transfer of a round

# Goods that are in a depot from an action slot on.
ctypedef struct Lot:
    u16 count
    u8 depot, release

# One kind of good. The hold has at most `hold + spill` of it, and only `hold` takes up room.
ctypedef struct Stock:
    int hold, spill
    int total           # in all places together
    int charged         # that must be sold, or else cost upkeep
    int lots
    Lot lot[MAX_LOTS]

ctypedef struct Cargo:
    Stock stock[GOODS]
    u16 left[MAX_FACTORIES]


cdef inline void add_lot(Stock* stock, int depot, int count, int release) noexcept nogil:
    stock.lot[stock.lots] = Lot(count=count, depot=depot, release=release)
    stock.lots += 1


cdef inline int aboard(const Stock* stock, int capacity) noexcept nogil:
    return min(stock.hold + stock.spill, capacity)


cdef inline void may_jettison(Cargo* cargo, int good, int count, int capacity) noexcept nogil:
    # A load of up to `count` may overfill the hold, and so rid the player of other kinds' upkeep.
    cdef int excess = count - capacity, other
    cdef Stock* stock
    for other in range(GOODS):
        excess += aboard(&cargo.stock[other], capacity)
    for other in range(GOODS if excess > 0 else 0):
        stock = &cargo.stock[other]
        if other != good:
            stock.charged -= min(stock.charged, excess, aboard(stock, capacity))


cdef inline void load_factory(const Problem* p, Cargo* cargo, const Pick* pick, int capacity) noexcept nogil:
    # `pick.count` goods go into `hold`, and `pick.jettison` leave it.
    cdef Stock* stock = &cargo.stock[pick.good]
    cdef int factory = p.board.factory_at[pick.hex], good
    cdef int fresh = min(<int>cargo.left[factory], capacity)
    may_jettison(cargo, pick.good, min(<int>p.start.stock[factory], capacity), capacity)
    # What an earlier call counted on may have been left there.
    stock.spill += p.start.stock[factory] - cargo.left[factory]
    stock.total += fresh
    cargo.left[factory] -= fresh
    stock.hold += pick.count
    for good in range(GOODS):
        cargo.stock[good].hold -= pick.jettison[good]


cdef inline void load_depot(Cargo* cargo, int good, int count, int capacity) noexcept nogil:
    may_jettison(cargo, good, min(count, capacity), capacity)
    cargo.stock[good].spill += count


cdef inline void unload(Cargo* cargo, int good, int depot, int release, int capacity) noexcept nogil:
    cdef Stock* stock = &cargo.stock[good]
    cdef int count = min(aboard(stock, capacity), stock.total)
    add_lot(stock, depot, count, release)
    stock.hold, stock.spill = 0, count


cdef inline void steal(Cargo* cargo, int good) noexcept nogil:
    cargo.stock[good].spill += 1
    cargo.stock[good].total += 1


cdef inline int stored(const Stock* stock, int depot) noexcept nogil:
    # In one depot or, for a negative number, in all.
    cdef int count = 0, i
    for i in range(stock.lots):
        if depot < 0 or stock.lot[i].depot == depot:
            count += stock.lot[i].count
    return min(count, stock.total)


# The fewest tolls from a depot to each city, if the spare depots stood wherever they help most.


cdef enum:
    TOLL_TABLES = 16384
    ANY_DEPOT = -1

ctypedef struct Tolls:
    u64 key, reached
    u64 digest[GOODS]   # of the tolls to the cities that matter to each good at the start
    u8 to_city[MAX_CITIES]

# After at most `relays` shipments from depot to depot. `cache` has TOLL_TABLES entries, and the
# answer is one of them: it holds until the next call.
cdef const Tolls* tolls_from(
    const Problem* p, Tolls* cache, const Network* net, int depot, int train, int relays
) noexcept nogil


# One kind of good in the player's depots: where it can be sold, and the most that it can earn there.


cdef enum:
    MAX_OUTLETS = 1280      # each depot with each city, before and after Flora's pick

cdef enum:  # action slots
    TAKEN, FREE, UPGRADE

# What things are worth, after their upkeep; so a good may be worth less than nothing.
ctypedef struct Rates:
    i64 cash, upkeep, final_cash
    i64 hold[GOODS]
    i64 stored[GOODS]
    int number          # tells them apart in keys
    bint forgiving      # no good has to pay its upkeep

# What is left of a round.
ctypedef struct Outlook:
    const Problem* problem
    Tolls* cache
    void* memory        # of uses and bounds, if the demand is the problem's own; else NULL
    const Network* network
    const Demand* demand
    i64 assets
    int cash            # with all of Ezekiel's takings, and before the purchases
    int purchases
    i32 spent[MAX_ACTIONS + 1]      # on the n cheapest purchases
    int train, capacity, relays, transforms, disguises
    int spare_actions   # not spoken for by a purchase or a move
    int actions, now    # the outline is fixed before action slot `now`
    u8 action[MAX_ACTIONS]
    int transfers, calls, steals    # still open

# A city that a depot can ship to.
ctypedef struct Outlet:
    int depot, city, room
    i64 sale            # for one good, less tolls

ctypedef struct Trade:
    const Outlook* o
    const Rates* rates
    const Stock* stock
    int good, aboard
    bint relayed        # whether the good may go from depot to depot first
    u64 convertible     # the cities that Flora might fill, and so turn to another good
    int depots          # a set: those that have the good, or the makings of it
    int releases        # a set of action slots
    int makings_from[MAX_DEPOTS]    # the slot from which a depot has something to turn into the good
    # A good's rest is what it is worth if it is not sold, but never below 0; `penalty` makes up for that.
    i64 hold_rest, penalty
    i64 rest[MAX_DEPOTS]
    i64 forgone[MAX_DEPOTS]         # the least rest of a good that Corey could pass off there
    int outlets
    Outlet outlet[MAX_OUTLETS]

# For goods that could all be brought to the best place: the top price, and the room for n shipments.
ctypedef struct Market:
    i64 sale, rest
    int room[MAX_ACTIONS + 1]

cdef void open_trade(
    Trade* t, const Outlook* o, const Rates* rates, const Cargo* cargo, int good, u64 convertible,
    bint relayed,
) noexcept nogil

# Without a table, every city is reached for nothing.
cdef void survey(const Trade* t, const Tolls* table, Market* market) noexcept nogil

# The goods' worth, with `made` more from an ability, if none is sold and all lie in the best places.
cdef i64 resting_value(const Trade* t, int made) noexcept nogil

# For n shipments of what is stored at an action slot: the most that they add to that, and can sell.
cdef void best_sales(const Trade* t, int release, int made, i64* gain, int* sold) noexcept nogil

# The most that one good made in a depot adds, after `net` of what Corey forgoes for it.
cdef i64 best_for_made(const Trade* t, int release, bint net) noexcept nogil


cdef inline int open_transfers(const Outlook* o) noexcept nogil:
    return o.transfers + min(o.spare_actions, o.actions - o.now)


cdef inline int idle_income(const Outlook* o) noexcept nogil:
    # From an action that is free to fetch funds or, for Ezekiel, to adjust onto rivals.
    return max(o.problem.board.money.funds, o.problem.top_bounty if o.now < o.actions else 0)
