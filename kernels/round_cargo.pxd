# The most goods that the player can have in each place, along an outline whose amounts are still open.

from kingsolve._kernels.bits cimport u8, u16
from kingsolve._kernels.board cimport GOODS, MAX_FACTORIES
from kingsolve._kernels.round_problem cimport Problem
from kingsolve._kernels.round_program cimport Pick

cdef enum:
    MAX_LOTS = 24       # one for each depot, and one for each transfer of a round

# Goods that are in a depot from an action slot on.
ctypedef struct Lot:
    u16 count
    u8 depot, release

# One kind of good. The hold has at most `hold + spill` of it, and only `hold` takes up room.
ctypedef struct Stock:
    int hold, spill
    int total           # in all places together
    int charged         # that must be sold, or else cost upkeep
    int lots
    Lot lot[MAX_LOTS]

ctypedef struct Cargo:
    Stock stock[GOODS]
    u16 left[MAX_FACTORIES]


cdef inline void add_lot(Stock* stock, int depot, int count, int release) noexcept nogil:
    stock.lot[stock.lots] = Lot(count=count, depot=depot, release=release)
    stock.lots += 1


cdef inline int aboard(const Stock* stock, int capacity) noexcept nogil:
    return min(stock.hold + stock.spill, capacity)


cdef inline void may_jettison(Cargo* cargo, int good, int count, int capacity) noexcept nogil:
    # A load of up to `count` may overfill the hold, and so rid the player of other kinds' upkeep.
    cdef int excess = count - capacity, other
    cdef Stock* stock
    for other in range(GOODS):
        excess += aboard(&cargo.stock[other], capacity)
    for other in range(GOODS if excess > 0 else 0):
        stock = &cargo.stock[other]
        if other != good:
            stock.charged -= min(stock.charged, excess, aboard(stock, capacity))


cdef inline void load_factory(const Problem* p, Cargo* cargo, const Pick* pick, int capacity) noexcept nogil:
    # `pick.count` goods go into `hold`, and `pick.jettison` leave it.
    cdef Stock* stock = &cargo.stock[pick.good]
    cdef int factory = p.board.factory_at[pick.hex], good
    cdef int fresh = min(<int>cargo.left[factory], capacity)
    may_jettison(cargo, pick.good, min(<int>p.start.stock[factory], capacity), capacity)
    # What an earlier call counted on may have been left there.
    stock.spill += p.start.stock[factory] - cargo.left[factory]
    stock.total += fresh
    cargo.left[factory] -= fresh
    stock.hold += pick.count
    for good in range(GOODS):
        cargo.stock[good].hold -= pick.jettison[good]


cdef inline void load_depot(Cargo* cargo, int good, int count, int capacity) noexcept nogil:
    may_jettison(cargo, good, min(count, capacity), capacity)
    cargo.stock[good].spill += count


cdef inline void unload(Cargo* cargo, int good, int depot, int release, int capacity) noexcept nogil:
    cdef Stock* stock = &cargo.stock[good]
    cdef int count = min(aboard(stock, capacity), stock.total)
    add_lot(stock, depot, count, release)
    stock.hold, stock.spill = 0, count


cdef inline void steal(Cargo* cargo, int good) noexcept nogil:
    cargo.stock[good].spill += 1
    cargo.stock[good].total += 1


cdef inline int stored(const Stock* stock, int depot) noexcept nogil:
    # In one depot or, for a negative number, in all.
    cdef int count = 0, i
    for i in range(stock.lots):
        if depot < 0 or stock.lot[i].depot == depot:
            count += stock.lot[i].count
    return min(count, stock.total)
