# The steps of a turn that are worth a look: a few of the legal ones, picked by rules of thumb.

from kingsolve._kernels.core.state cimport State, Step
from kingsolve._kernels.evaluation.access cimport MapTables, MarketAccess
from kingsolve._kernels.evaluation.features cimport MomentInfo

cdef enum:
    MAX_TRANSFERS = 16
    MAX_THEFTS = 40
    MAX_ACTIONS = 128
    MAX_SITES = 16

# Each writes the mover's steps and returns their number.
cdef int candidate_transfers(
    const MapTables* j, const State* s, const MarketAccess* o, Step* out
) noexcept nogil
cdef int candidate_thefts(const MapTables* j, const State* s, Step* out) noexcept nogil

# `sites` is how many places for a new depot to offer. `t` is the setting after the action.
cdef int candidate_actions(
    const MapTables* j, const State* s, const MarketAccess* o, const MomentInfo* t, int sites, Step* out
) noexcept nogil
