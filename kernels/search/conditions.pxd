# What a beam's line should and should not do. They steer the beam, and guarantee nothing: the caller checks.

from kingsolve._kernels.core.bits cimport bit, u8, u32
from kingsolve._kernels.core.board cimport TURNS
from kingsolve._kernels.core.state cimport (
    DO_ADJUST, DO_AIRSHIP, DO_BUILD, DO_FLY, DO_REFLY, DO_SHIP, DO_TRACK, Step,
)

cdef enum:
    MAX_CONDITIONS = 32
    CONDITION_UNITS = 50    # gained by meeting a requirement, and lost by a forbidden step
    ANY = -1

cdef enum:
    USES_CARD, STOPS_AT, DELIVERS, BUILDS

ctypedef struct Condition:
    int kind
    int which           # the card, hex or city
    int good            # of a delivery, or ANY
    bint required       # else forbidden

ctypedef struct Conditions:
    int count
    Condition items[MAX_CONDITIONS]
    u8 cards[TURNS]     # fixed, or UNKNOWN
    int keep_cash
    float airship_bonus     # units for each upgrade of the airship


cdef inline bint matches(const Condition* condition, const Step* step) noexcept nogil:
    if condition.kind == USES_CARD:
        return step.kind == DO_REFLY and step.which == condition.which and not condition.required
    if condition.kind == STOPS_AT:
        return step.kind in (DO_FLY, DO_ADJUST, DO_REFLY) and step.to == condition.which
    if condition.kind == DELIVERS:
        if step.kind != DO_SHIP or step.city != condition.which + 1:
            return False
        return condition.good == ANY or condition.good == step.good
    return step.kind == DO_BUILD or step.kind == DO_TRACK


cdef inline float units_for(
    const Conditions* conditions, int card, const Step* steps, int count, u32* met
) noexcept nogil:
    # What a turn gains or loses. `met` is the set of requirements met so far, and is updated.
    cdef const Condition* condition
    cdef float total = 0
    cdef bint found
    cdef int i, k
    for k in range(count):
        total += conditions.airship_bonus * (steps[k].kind == DO_AIRSHIP)
    for i in range(conditions.count):
        condition = &conditions.items[i]
        found = condition.kind == USES_CARD and condition.which == card
        for k in range(count):
            found |= matches(condition, &steps[k])
        if found and not condition.required:
            total -= CONDITION_UNITS
        elif found and not met[0] >> i & 1:
            total += CONDITION_UNITS
            met[0] |= bit(i)
    return total
