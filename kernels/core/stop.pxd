# How every search stops: at a limit of work, at a deadline, or when Python asks it to.

from kingsolve._kernels.core.bits cimport u64

cdef extern from *:
    """
    #ifdef _WIN32
    #include <windows.h>
    static double ks_seconds(void) {
        LARGE_INTEGER now, rate;
        QueryPerformanceCounter(&now); QueryPerformanceFrequency(&rate);
        return (double)now.QuadPart / rate.QuadPart;
    }
    #else
    #include <time.h>
    static double ks_seconds(void) {
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        return now.tv_sec + 1e-9 * now.tv_nsec;
    }
    #endif
    """
    double seconds "ks_seconds"() noexcept nogil

ctypedef struct Stop:
    u64 work, work_limit
    u64 next_check, check_every     # work between two readings of the clock
    double deadline
    double next_poll, poll_every    # seconds between two polls, each of which waits for the GIL
    void* owner                     # a Polled
    bint stopped


# Owns a search that runs without the GIL. `poll` returns True to stop it. An exception in `poll`, such as
# KeyboardInterrupt, also stops it, and is kept until raise_any_error.
cdef class Polled:
    cdef object poll, error

    cdef void raise_any_error(self) except *


cdef bint poll_owner(void* owner) noexcept nogil


cdef inline Stop never_stop() noexcept nogil:
    return Stop(
        work=0, work_limit=~(<u64>0), next_check=~(<u64>0), check_every=0, deadline=1e300, next_poll=0,
        poll_every=0, owner=NULL, stopped=False,
    )


cdef inline void start_polling(Stop* stop, void* owner, u64 check_every, double poll_every) noexcept nogil:
    stop.owner, stop.check_every, stop.poll_every = owner, check_every, poll_every
    stop.next_check, stop.stopped = 0, False


cdef inline bint must_stop(Stop* stop) noexcept nogil:
    cdef double now
    if stop.work >= stop.work_limit:
        stop.stopped = True
    elif stop.work >= stop.next_check and not stop.stopped:
        stop.next_check, now = stop.work + stop.check_every, seconds()
        if now >= stop.deadline:
            stop.stopped = True
        elif now >= stop.next_poll:
            stop.stopped = poll_owner(stop.owner)
            stop.next_poll = seconds() + stop.poll_every
    return stop.stopped
