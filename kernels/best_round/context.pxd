# The state that the levels of the round search share while it runs.

from kingsolve._kernels.best_round.bound cimport BoundCache
from kingsolve._kernels.best_round.flights cimport Flights
from kingsolve._kernels.best_round.problem cimport (
    MAX_SLOTS, SITE_KINDS, Demand, Network, Problem, PurchasePlan, Purchases, Timeline,
)
from kingsolve._kernels.best_round.sale_bounds cimport TollTable
from kingsolve._kernels.core.bits cimport i32, i64, u8, u16, u32, u64
from kingsolve._kernels.core.board cimport GOODS, MAX_DEPOTS, MAX_FACTORIES, MAX_STOPS, TURNS
from kingsolve._kernels.core.state cimport Step
from kingsolve._kernels.core.stop cimport Stop, must_stop

cdef enum:
    HOLD = MAX_DEPOTS   # as a place for goods
    SEEN_SLOTS = 1048576    # at most
    CLOCK_EVERY = 16    # nodes
    POLLS_A_SECOND = 200

cdef enum:  # kinds of pick; code compares them by order
    PICK_NOTHING
    PICK_LOAD, PICK_RELOAD      # at a factory; at a depot
    PICK_UNLOAD, PICK_STEAL, PICK_LANDING
    PICK_OPEN                   # an action that amounts.pyx chooses
    PICK_ADJUST, PICK_REFLY, PICK_AIRSHIP

# What an itinerary does in one slot.
ctypedef struct Pick:
    u8 kind, good
    u16 hex
    u16 edge            # of the depot; for a theft, the index in Problem.loot
    u8 count            # with `jettison`, the load that the bound assumes; exact amounts are chosen later
    u8 jettison[GOODS]
    u8 adjustments      # the fewest so far, of those that no transfer follows
    u8 padding[3]

# What tells plans apart: the set of factories loaded at and, by good, of cities delivered to.
ctypedef struct PlanTraits:
    u64 factories
    u64 deliveries[GOODS]

# Rules out the plans with these traits. `cards` has a byte for the kind of each turn's card.
ctypedef struct Ban:
    PlanTraits traits
    u32 cards
    bint any_cards, any_factories

# The player's exact position part-way through an itinerary. It has no padding, so it can be hashed.
ctypedef struct ExactState:
    PlanTraits traits
    Demand demand
    Network network
    i32 cash
    u16 goods[MAX_DEPOTS + 1][GOODS]    # by depot, then HOLD
    u16 stock[MAX_FACTORIES]
    Purchases to_buy
    u8 built[SITE_KINDS]                # the unplaced depots that have been paid for
    u8 airship, train, tokens, disguises    # Corey's tokens at the start, and those that he has used

ctypedef struct RailRoute:
    u16 edge[MAX_STOPS + 1]     # the stops' edges, then that of a depot at the end
    u8 stops, tolls, city
    u8 placed, own              # sets of indices in `edge`: gets an unplaced depot; has the player's depot
    bint to_depot

# What is done in a slot. `step.at` and `step.to` are depots' numbers; for a build, `at` is a kind of site.
ctypedef struct SlotAction:
    Step step
    RailRoute route

# A finished plan, as steps of the rules.
ctypedef struct PlanSteps:
    u8 cards[TURNS]
    int steps
    Step step[MAX_SLOTS]
    u8 turn[MAX_SLOTS]

ctypedef struct Search:
    Problem problem
    Flights flights
    TollTable* toll_cache
    BoundCache* bound_cache
    u64* seen               # the transposition table: keys of the exact states that have been searched
    u64 seen_slots, seen_keys   # the part in use grows with its keys, since clearing it all is slow
    Ban* bans
    u32* banned_cards       # scratch space, with an entry for each ban
    int ban_count

    # The current branch.
    const PurchasePlan* purchases
    const Timeline* timeline
    Pick picks[MAX_SLOTS]
    u64 suffix_key[MAX_SLOTS + 1]   # hash of the purchase plan and the picks from this slot on
    SlotAction actions[MAX_SLOTS]

    i64 cutoff              # a branch whose bound is not above this is pruned
    PlanSteps best_plan     # the plan that last raised the cutoff
    Stop stop               # its work is the number of nodes
    u64 restarts
    int horizon             # an exact state at this slot is a leaf, valued by its bound
    bint exhaustive         # for audits: no pruning and no transposition table
    u64 unsound             # bounds that were below a value found under them
    void* output            # of the running OnItinerary callback

# Called for each complete itinerary whose bound is above the cutoff. It is in s.picks and s.flights.
ctypedef void (*OnItinerary)(Search* s, i64 bound) noexcept nogil


cdef inline bint is_visit(int pick) noexcept nogil:
    return PICK_LOAD <= pick <= PICK_LANDING


cdef inline int final_airship(const Search* s) noexcept nogil:
    return s.problem.me.airship + s.purchases.buys.airships


cdef inline bint bans_cards(const Search* s) noexcept nogil:
    return s.ban_count and not s.bans[0].any_cards      # the bans of one search are alike in this


cdef inline int count_picks(const Search* s, int kind, int first, int end) noexcept nogil:
    cdef int count = 0, slot
    for slot in range(first, end):
        count += s.picks[slot].kind == kind
    return count


cdef inline bint count_node(Search* s) noexcept nogil:
    # False once the search has to stop.
    s.stop.work += 1
    return not must_stop(&s.stop)
