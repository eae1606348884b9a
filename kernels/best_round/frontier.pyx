from cpython.pythread cimport (
    WAIT_LOCK, PyThread_acquire_lock, PyThread_allocate_lock, PyThread_free_lock, PyThread_release_lock,
)
from libc.stdlib cimport free, realloc

from kingsolve._kernels.best_round.problem cimport NEG_INF


cdef bint init_frontier(Frontier* f, i64 cutoff) noexcept nogil:
    with gil:
        f.lock = PyThread_allocate_lock()
    f.best = NEG_INF
    clear_frontier(f, cutoff)
    return f.lock != NULL


cdef void free_frontier(Frontier* f) noexcept nogil:
    free(f.heap)
    if f.lock != NULL:
        with gil:
            PyThread_free_lock(f.lock)


cdef void clear_frontier(Frontier* f, i64 cutoff) noexcept nogil:
    cdef int thread
    f.count, f.splitting, f.cutoff = 0, 0, cutoff
    for thread in range(MAX_THREADS):
        f.taken[thread] = NEG_INF


cdef inline bint comes_first(const Branch* one, const Branch* other) noexcept nogil:
    return one.bound > other.bound or (one.bound == other.bound and one.number > other.number)


cdef void add_branch(Frontier* f, Branch* branch) noexcept nogil:
    cdef Branch* grown
    PyThread_acquire_lock(f.lock, WAIT_LOCK)
    cdef int place = f.count
    if f.count == f.allocated:
        grown = <Branch*>realloc(f.heap, (2 * f.allocated + 256) * sizeof(Branch))
        if grown != NULL:
            f.heap, f.allocated = grown, 2 * f.allocated + 256
    if f.count == f.allocated:
        f.out_of_memory = True
    else:
        f.added += 1
        f.count += 1
        branch.number = f.added
        while place and comes_first(branch, &f.heap[(place - 1) >> 1]):
            f.heap[place] = f.heap[(place - 1) >> 1]
            place = (place - 1) >> 1
        f.heap[place] = branch[0]
    PyThread_release_lock(f.lock)


cdef void remove_top(Frontier* f) noexcept nogil:
    cdef int place = 0, child = 1
    f.count -= 1
    while child < f.count:
        child += child + 1 < f.count and comes_first(&f.heap[child + 1], &f.heap[child])
        if not comes_first(&f.heap[child], &f.heap[f.count]):
            break
        f.heap[place] = f.heap[child]
        place, child = child, 2 * child + 1
    f.heap[place] = f.heap[f.count]


cdef int take_branch(Frontier* f, int thread, Branch* branch, i64* cutoff) noexcept nogil:
    cdef int answer
    PyThread_acquire_lock(f.lock, WAIT_LOCK)
    cutoff[0] = f.cutoff
    if f.count and f.heap[0].bound > f.cutoff:
        branch[0] = f.heap[0]
        remove_top(f)
        answer = TO_SPLIT if branch.slots < BRANCH_SLOTS and f.count < MAX_BRANCHES else TO_SEARCH
        f.splitting += answer == TO_SPLIT
        f.taken[thread], f.threads = branch.bound, max(f.threads, thread + 1)
    else:
        answer = NOT_YET if f.splitting else NO_BRANCH
    PyThread_release_lock(f.lock)
    return answer


cdef void finish_branch(Frontier* f, int thread, int answer) noexcept nogil:
    PyThread_acquire_lock(f.lock, WAIT_LOCK)
    f.splitting -= answer == TO_SPLIT
    f.taken[thread] = NEG_INF
    PyThread_release_lock(f.lock)


cdef i64 frontier_bound(Frontier* f) noexcept nogil:
    cdef int thread
    PyThread_acquire_lock(f.lock, WAIT_LOCK)
    cdef i64 bound = max(f.cutoff, f.heap[0].bound) if f.count else f.cutoff
    for thread in range(f.threads):
        bound = max(bound, f.taken[thread])
    PyThread_release_lock(f.lock)
    return bound


cdef i64 frontier_cutoff(Frontier* f) noexcept nogil:
    PyThread_acquire_lock(f.lock, WAIT_LOCK)
    cdef i64 cutoff = f.cutoff
    PyThread_release_lock(f.lock)
    return cutoff


cdef void offer_plan(Frontier* f, i64 value, const PlanSteps* plan) noexcept nogil:
    PyThread_acquire_lock(f.lock, WAIT_LOCK)
    f.cutoff = max(f.cutoff, value)
    if plan != NULL and value > f.best:
        f.best, f.best_plan = value, plan[0]
    PyThread_release_lock(f.lock)


cdef i64 copy_best_plan(Frontier* f, PlanSteps* plan) noexcept nogil:
    PyThread_acquire_lock(f.lock, WAIT_LOCK)
    cdef i64 value = f.best
    plan[0] = f.best_plan
    PyThread_release_lock(f.lock)
    return value
