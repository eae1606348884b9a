# The steps of a turn that are worth a look: a few of the legal ones, picked by rules of thumb.

from kingsolve._kernels.features cimport Setting
from kingsolve._kernels.judge cimport Judge
from kingsolve._kernels.outlook cimport Outlook
from kingsolve._kernels.state cimport State, Step

cdef enum:
    MAX_TRANSFERS = 16
    MAX_THEFTS = 40
    MAX_ACTIONS = 128
    MAX_SITES = 16

# Each writes the mover's steps and returns their number.
cdef int transfers(const Judge* j, const State* s, const Outlook* o, Step* out) noexcept nogil
cdef int thefts(const Judge* j, const State* s, Step* out) noexcept nogil

# `sites` is how many places for a new depot to offer. `t` is the setting after the action.
cdef int actions(
    const Judge* j, const State* s, const Outlook* o, const Setting* t, int sites, Step* out
) noexcept nogil
