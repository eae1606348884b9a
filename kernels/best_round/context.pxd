# What the parts of the round search share while it runs.

from kingsolve._kernels.best_round.bound cimport Memory, Tariffs
from kingsolve._kernels.best_round.flights cimport Flights
from kingsolve._kernels.best_round.problem cimport (
    MAX_SLOTS, SITE_KINDS, Demand, Network, Pick, Problem, Program, Purchases, Timeline,
)
from kingsolve._kernels.best_round.sale_bounds cimport Tolls
from kingsolve._kernels.core.bits cimport i32, i64, u16, u32, u64, u8
from kingsolve._kernels.core.board cimport GOODS, MAX_DEPOTS, MAX_FACTORIES, MAX_STOPS, TURNS
from kingsolve._kernels.core.state cimport Step
from kingsolve._kernels.core.stop cimport Stop, must_stop

cdef enum:
    SEEN_SLOTS = 1048576
    CLOCK_EVERY = 16    # nodes
    POLLS_A_SECOND = 200

# What makes plans differ: sets of factories loaded at and, by good, of cities delivered to.
ctypedef struct Idea:
    u64 factories
    u64 deliveries[GOODS]

# An idea that is ruled out, with any cards or only with those of these kinds.
ctypedef struct Ban:
    Idea idea
    u32 cards
    bint any_cards, any_factories

# The player's exact affairs along an outline. It has no padding, so it can be hashed.
ctypedef struct ExactState:
    Idea idea
    Demand demand
    Network network
    i32 cash
    u16 goods[MAX_DEPOTS + 1][GOODS]    # the hold comes last
    u16 stock[MAX_FACTORIES]
    Purchases planned
    u8 ready[SITE_KINDS]                # spare depots that have been built
    u8 airship, train, tokens, disguises

cdef enum:
    THE_HOLD = MAX_DEPOTS

# A shipment's way. Depots that are spare until now get the edges in `claims`.
ctypedef struct RailRoute:
    u16 edge[MAX_STOPS + 1]     # the stops' edges, then that of a depot at the end
    u8 stops, tolls, city
    u8 claims, own              # sets of places in `edge`
    bint to_depot

# What is done in a slot. `step.at` and `step.to` are depots' numbers, or a kind of site.
ctypedef struct SlotAction:
    Step step
    RailRoute haul

# A plan as the kernels' steps. A step's turn is in `turn`.
ctypedef struct Written:
    u8 cards[TURNS]
    int steps
    Step step[MAX_SLOTS]
    u8 turn[MAX_SLOTS]

ctypedef struct Search:
    Problem problem
    Tariffs tariffs
    Flights flights
    Tolls* tolls
    Memory* memory
    u64* seen               # the transposition table: keys of ledgers that have been searched
    Ban* bans
    u32* banned_cards
    int ban_count

    # The line that is being searched.
    const Program* program
    const Timeline* timeline
    Pick picks[MAX_SLOTS]
    u64 rest_key[MAX_SLOTS + 1]     # of the program and the picks from this slot on
    SlotAction deeds[MAX_SLOTS]

    i64 floor               # only a value above it is of interest
    i64 best
    Written plan
    Stop stop               # its work is the number of nodes
    u64 passes
    int horizon             # a ledger that gets to this slot is not searched on: its bound is its value
    bint exhaustive         # no pruning and no table, and bounds are checked against what is found
    u64 unsound             # how many were too low
    void* notes             # of the pass that is running


cdef inline bint count_node(Search* s) noexcept nogil:
    # False once the search has to stop.
    s.stop.work += 1
    return not must_stop(&s.stop)
