# How a search that runs without the GIL asks Python whether to stop.

ctypedef bint (*Poll)(void* owner) noexcept nogil


# `poll` returns True to stop. An exception in it, such as Ctrl-C's, stops the search and is kept for later.
cdef class Polled:
    cdef object poll, error

    cdef void raise_any_error(self) except *


# The Poll for an owner that is a Polled.
cdef bint poll_owner(void* owner) noexcept nogil
