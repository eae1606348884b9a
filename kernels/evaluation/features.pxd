# The evaluation's features. Each is measured in points, so that its weight carries over to other editions.
# A plain count is multiplied by map.unit.

from kingsolve._kernels.core.bits cimport u32
from kingsolve._kernels.core.board cimport GOODS, MAX_FACTORIES, TURNS
from kingsolve._kernels.core.state cimport OPENING, UPKEEP, State
from kingsolve._kernels.evaluation.access cimport MapTables, MarketAccess

# A value file names each feature as here, in lower case and without IS_. A feature that a file lacks has
# weight 0. To add one, follow the checklist in docs/contributing.md.
cpdef enum:
    # Set by describe_holdings: these do not depend on where the airship is.
    BASE, RIVALS, CASH_FOR_DEPOT, CASH_FOR_TWO, CASH_FOR_FIVE
    DEPOTS_LEFT, DEPOTS_IN_TIME, DEPOTS_PRESSING, DEPOTS_SQUARED
    HOLD_SIZE, USEFUL_HOLD, HOLD_AT_PRICES, DIAMOND_LIMIT, SPARE_DIAMONDS, FORFEITS
    AIRSHIP_PRIZE, TRAIN_PRIZE, TRAIN_2, TRAIN_3, TRAIN_4, TRAIN_5, TRAIN_6
    FOR_SALE, BEST_SALE, SECOND_SALE, SALES, STUCK, STUCK_NEARLY, LAST_DELIVERY, STUCK_LAST_DELIVERY
    RISING, OWNED
    CARGO_FOR_SALE, CARGO_WANTED, CARGO, CARGO_KINDS, FULL_HOLD, BEST_CARGO
    BEST_ROOM, ALL_ROOM, NEXT_LEVEL_ROOM, CITIES, STOCK_SHARE, STOCK_SERVED, FACTORIES_SERVED
    KINDS_WITH_OUTLETS, AURELIA_TOKENS, ISAAC_TOKENS, EVA_TOKENS, COREY_TOKENS
    IS_HARVEY, IS_REGINALD, IS_AURELIA, IS_ISAAC, IS_VICTOR, IS_EVA, IS_FLORA, IS_BISHOP, IS_SEBASTIAN
    IS_COREY, IS_CLINT, IS_ELI, IS_THADDEUS, IS_EZEKIEL
    # Optional: they take a sixth of the time, so they are skipped if they and STOCK_NEARER all weigh 0.
    SITES_LEFT, SITES_IN_TIME, CHEAP_SITES, SHARED_SITES, SCARCE_SITES
    TRAIN_GAIN, LARGE_TRAIN_GAIN, AIRSHIP_GAIN, ACTIONS_SHORT, CASH_SHORT, CASH_FOR_TRAIN, CASH_FOR_AIRSHIP
    NEXT_HOLD, DEMAND_LEFT, OWN_ROOM, RIVAL_GOODS, CONTESTED_GOODS, CARGO_FOR_SITES
    STOCK_WANTED, STOCK_FOR_SALE, LOTS_FOR_SALE, LOTS_FOR_SITES, SHORT_HAULS, BEST_HAUL
    # Set in places.pyx, from NEXT_UNLOAD on: the loads and unloadings within the airship's reach.
    NEXT_UNLOAD, NEXT_LAST_UNLOAD, LATER_UNLOAD, IDLE_HOLD, RETURN_HAUL
    NEXT_LOAD, NEXT_WANTED_LOAD, SPARE_LOAD, NEXT_LAST_LOAD, HAUL, CONTESTED
    LATER_LOAD, STOCK_AROUND, NEXT_DOOR, NEXT_ERRAND, NO_ERRAND, STOCK_NEARER
    FEATURES

cdef enum:
    HOLDING_FEATURES = NEXT_UNLOAD
    LOT_STEPS = 128     # in a unit
    GAME_TURNS = 20
    MOMENTS = 41        # before each turn's flight, before its action, and at the end of the game

# How far one player is through the game. Each moment has its own weights.
ctypedef struct Moment:
    int turns           # that the player has finished
    bint acting         # the player has flown in the next turn, and its action is due
    bint begun          # the next card's diamonds are already counted

# What follows from a moment. It is the same for all the landings and transfers of one card.
ctypedef struct MomentInfo:
    int moment
    int actions         # left in the game
    bint closing        # upkeep is due, and the state has not paid it
    bint producing      # the next flight comes after a production that the state has not had
    u32 next, second    # the sets of courses that the next two flights can take
    int span            # hexes that those two flights cover
    int forfeits, spare_diamonds
    float price[GOODS]  # in points, at the next sale
    float rise[GOODS]   # the expected rise at the market after that

# The features, and what places.pyx needs that is the same for every landing.
ctypedef struct Features:
    float points                    # the score, less upkeep that is due, plus a wager's mean winnings
    float values[FEATURES]
    float full                      # how full the hold is
    int unclaimed[GOODS]            # open demand in reach that the depots' goods will not fill
    int stock[MAX_FACTORIES]        # at the next flight, up to what an empty hold takes
    float lot[MAX_FACTORIES]        # what the best city would pay for that stock
    short lot_steps[MAX_FACTORIES]  # the same in fixed point

cdef void describe_moment(
    const MapTables* map, const State* s, int seat, Moment when, MomentInfo* info
) noexcept nogil
cdef void describe_holdings(
    const MapTables* map, const State* s, int seat, const MarketAccess* access, const MomentInfo* info,
    Features* found,
) noexcept nogil


cdef inline int padded(int factories) noexcept nogil:
    # Rounded up to whole vectors of shorts.
    return (factories + 15) & -16


cdef inline int turns_played(const State* s) noexcept nogil:
    # The game's turns that every player has finished.
    if s.phase <= OPENING:
        return 0
    return TURNS * (s.round - 1) + (TURNS if s.phase >= UPKEEP else s.turn)
