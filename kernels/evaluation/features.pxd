# The evaluation's features. Each is measured in points, so that it carries over to other editions.

from kingsolve._kernels.core.bits cimport u32
from kingsolve._kernels.core.board cimport GOODS, MAX_FACTORIES
from kingsolve._kernels.core.state cimport State
from kingsolve._kernels.evaluation.access cimport HOLDING_FEATURES, MapTables, MarketAccess

# The features of the long-run value, each measured in points so that they carry over to other editions.


# How far one player has come. Each moment has its own weights.
ctypedef struct Moment:
    int turns           # that it has played, of the game's 20
    bint acting         # it has flown once more, and the action is due
    bint begun          # the next card's diamonds are counted already

# What a moment implies. It is the same for all the landings and transfers of one card.
ctypedef struct MomentInfo:
    int moment
    int actions         # left in the game
    bint closing        # upkeep is due, and the state has not paid it
    bint producing      # the next flight comes after a production that the state has not had
    u32 next, second    # the courses that the next two flights can take
    int span            # how far they go together
    int forfeits, spare_diamonds
    float price[GOODS]  # in points, at the next sale
    float rise[GOODS]   # expected of the market after that

# All that is the same wherever the airship lands.
ctypedef struct Holdings:
    float points                    # that are certain
    float features[HOLDING_FEATURES]
    float full                      # how full the hold is
    int unclaimed[GOODS]            # the room in reach that the depots' goods will not fill
    int stock[MAX_FACTORIES]        # at the next flight, as far as an empty hold takes it
    float lot[MAX_FACTORIES]        # what some city would pay for that

cdef void describe_moment(
    const MapTables* j, const State* s, int seat, Moment when, MomentInfo* t
) noexcept nogil

cdef void describe_holdings(
    const MapTables* j, const State* s, int seat, const MarketAccess* o, const MomentInfo* t, Holdings* h
) noexcept nogil


# The features of the long-run value that depend on where the airship is: the errands in its reach.


cdef void describe_place(
    const MapTables* j, const State* s, int seat, const MarketAccess* o, const MomentInfo* t,
    const Holdings* h, int at, float* features,
) noexcept nogil
