# What one thread of a game search carries: the evaluator, the parameters, its limits and random numbers.

from kingsolve._kernels.core.bits cimport u32, u64
from kingsolve._kernels.core.state cimport State
from kingsolve._kernels.core.stop cimport Stop, never_stop
from kingsolve._kernels.evaluation.access cimport MapTables
from kingsolve._kernels.evaluation.evaluator cimport Evaluator
from kingsolve._kernels.search.conditions cimport Conditions

# The fields of kingsolve.SearchParams that the kernels read, which documents them.
ctypedef struct Params:
    double win_weight, broad_spread
    float extra_action, forestalling
    int wide_beam, first_actions, replan_beam, lookahead_beam
    double card_temperature, card_diamond, card_special, card_same_speed, card_forfeit
    double explore, root_explore, prior_visits
    int widen_after, tree_width

ctypedef struct SearchContext:
    void* evaluator         # an Evaluator, kept alive by whoever owns the context
    const MapTables* map    # the evaluator's
    Params params
    Stop stop               # its work counts the positions valued or visited
    u64 stream              # of random numbers, for the noise
    float noise             # the largest error added to a value, in points: to explore, or to play worse
    const Conditions* conditions    # NULL, or those of the beam that is running
    u32 met                 # the requirements that the line being extended has met


cdef inline SearchContext new_context(Evaluator evaluator, Params params, u64 seed) noexcept nogil:
    # It has no limits.
    return SearchContext(
        evaluator=<void*>evaluator, map=&evaluator.map, params=params, stop=never_stop(), stream=seed,
        noise=0, conditions=NULL, met=0,
    )


cdef inline SearchContext unlimited(const SearchContext* ctx) noexcept nogil:
    return new_context(<Evaluator>ctx.evaluator, ctx.params, 0)


cdef inline float evaluate_state(const SearchContext* ctx, const State* s, int seat) noexcept nogil:
    return (<Evaluator>ctx.evaluator).evaluate_state(s, seat)
