from kingsolve._kernels.core.board cimport Board
from kingsolve._kernels.core.state cimport State, Step
from kingsolve._kernels.rules.geometry cimport Tables


# A State as a Python object. Hexes, goods and cards are numbers; kingsolve.game maps them to names.
cdef class Game:
    cdef State state
    cdef const Board* board
    cdef readonly Tables tables


cdef dict step_to_dict(const Step* step)
cdef Step step_from_dict(dict fields) except *
