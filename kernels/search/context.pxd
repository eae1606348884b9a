# What one thread of a game search carries about: the value, its limits and its random numbers.

from kingsolve._kernels.core.bits cimport u64
from kingsolve._kernels.core.stop cimport Poll
from kingsolve._kernels.evaluation.access cimport MapTables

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

cdef enum:
    WORK_PER_LOOK = 256     # at the clock

ctypedef struct SearchContext:
    const MapTables* judge
    u64 stream
    float noise             # points of error added to each value at random, to explore or play worse
    u64 work                # positions valued or visited
    u64 work_limit, next_look
    double deadline, next_poll
    bint stopped
    Poll poll               # asks Python whether to stop
    void* owner


cdef inline bint must_stop(SearchContext* m) noexcept nogil:
    cdef double now
    if m.work >= m.work_limit:
        m.stopped = True
    elif m.work >= m.next_look and not m.stopped:
        m.next_look, now = m.work + WORK_PER_LOOK, seconds()
        if now >= m.deadline:
            m.stopped = True
        elif now >= m.next_poll:
            # Seldom, since it waits for the GIL.
            m.next_poll, m.stopped = now + 0.02, m.poll(m.owner)
    return m.stopped


cdef inline SearchContext unlimited(const MapTables* judge, u64 seed) noexcept nogil:
    return SearchContext(
        judge=judge, stream=seed, noise=0, work=0, work_limit=~(<u64>0), next_look=~(<u64>0), deadline=0,
        next_poll=0, stopped=False, poll=NULL, owner=NULL,
    )
