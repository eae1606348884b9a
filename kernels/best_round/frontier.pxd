# What the threads of one round search share: the branches that are still open, highest bound first, and
# the best plan so far. Each function takes the lock.

from cpython.pythread cimport PyThread_type_lock

from kingsolve._kernels.best_round.context cimport Pick, PlanSteps
from kingsolve._kernels.best_round.problem cimport PurchasePlan
from kingsolve._kernels.core.bits cimport i64, u64

cdef enum:
    BRANCH_SLOTS = 6        # a branch fixes the picks of at most so many slots
    MAX_BRANCHES = 262144   # with more, branches are searched whole instead of being split
    MAX_THREADS = 256

ctypedef struct Branch:
    i64 bound
    const PurchasePlan* purchases
    int timeline, slots
    u64 number              # breaks ties, the newest first
    Pick picks[BRANCH_SLOTS]

cdef enum:  # what take_branch found
    NO_BRANCH, NOT_YET, TO_SPLIT, TO_SEARCH

ctypedef struct Frontier:
    PyThread_type_lock lock
    Branch* heap
    int count, allocated, splitting, threads
    u64 added
    bint out_of_memory
    i64 taken[MAX_THREADS]  # the bound of each thread's branch
    i64 cutoff, best
    PlanSteps best_plan

cdef bint init_frontier(Frontier* f, i64 cutoff) noexcept nogil     # False if out of memory
cdef void free_frontier(Frontier* f) noexcept nogil

# Removes all branches. No thread may have one.
cdef void clear_frontier(Frontier* f, i64 cutoff) noexcept nogil

cdef void add_branch(Frontier* f, Branch* branch) noexcept nogil

# Takes the best branch, and raises `cutoff` to that of all threads. NOT_YET means that there is none, but
# another thread is splitting one. After a branch's work, call finish_branch with the answer.
cdef int take_branch(Frontier* f, int thread, Branch* branch, i64* cutoff) noexcept nogil
cdef void finish_branch(Frontier* f, int thread, int answer) noexcept nogil

# The highest bound of any branch that is open or taken, and at least the cutoff.
cdef i64 frontier_bound(Frontier* f) noexcept nogil
cdef i64 frontier_cutoff(Frontier* f) noexcept nogil

# Keeps the plan if it is the best. With NULL, only raises the cutoff.
cdef void offer_plan(Frontier* f, i64 value, const PlanSteps* plan) noexcept nogil
cdef i64 copy_best_plan(Frontier* f, PlanSteps* plan) noexcept nogil
