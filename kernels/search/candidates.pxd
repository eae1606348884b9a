# Candidate moves: the few legal steps of a turn that the searches try, picked by heuristics.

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
    const MapTables* map, const State* s, const MarketAccess* access, Step* out
) noexcept nogil
cdef int candidate_thefts(const MapTables* map, const State* s, Step* out) noexcept nogil

# `sites` is how many places for a new depot to offer. `info` describes the moment after the action.
cdef int candidate_actions(
    const MapTables* map, const State* s, const MarketAccess* access, const MomentInfo* info, int sites,
    Step* out,
) noexcept nogil
