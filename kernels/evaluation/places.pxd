# The features that depend on where the airship is. Both functions come after describe_holdings.

from kingsolve._kernels.core.bits cimport u16
from kingsolve._kernels.core.state cimport State
from kingsolve._kernels.evaluation.access cimport MapTables, MarketAccess
from kingsolve._kernels.evaluation.features cimport Features, MomentInfo

# What is the same for all the landings of one flight.
ctypedef struct Flight:
    const MapTables* map
    const State* s
    int seat
    const MarketAccess* access
    const MomentInfo* info
    const Features* found

# Writes the features for the airship's own hex to `values`, which has room for all FEATURES.
cdef void describe_place(const Flight* flight, float* values) noexcept nogil

# For each of `count` hexes, the sum of these features times their `weights`, which has all FEATURES.
cdef void weigh_places(
    const Flight* flight, const float* weights, const u16* hexes, int count, float* sums
) noexcept nogil
