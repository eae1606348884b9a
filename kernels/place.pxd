# The features of the long-run value that depend on where the airship is: the errands in its reach.

from kingsolve._kernels.features cimport Holdings, Setting
from kingsolve._kernels.judge cimport Judge
from kingsolve._kernels.outlook cimport Outlook
from kingsolve._kernels.state cimport State

cdef void describe_place(
    const Judge* j, const State* s, int seat, const Outlook* o, const Setting* t, const Holdings* h, int at,
    float* features,
) noexcept nogil
