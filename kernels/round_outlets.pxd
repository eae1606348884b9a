# One kind of good in the player's depots: where it can be sold, and the most that it can earn there.

from kingsolve._kernels.bits cimport i32, i64, u8, u64
from kingsolve._kernels.board cimport GOODS, MAX_DEPOTS
from kingsolve._kernels.round_cargo cimport Cargo, Stock
from kingsolve._kernels.round_problem cimport Demand, Network, Problem
from kingsolve._kernels.round_program cimport MAX_ACTIONS
from kingsolve._kernels.round_tolls cimport Tolls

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
