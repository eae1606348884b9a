from kingsolve._kernels.board cimport Board
from kingsolve._kernels.state cimport State, Step
from kingsolve._kernels.tables cimport Tables


# A State as a Python object. It speaks in numbers; kingsolve.game gives them their names.
cdef class Game:
    cdef State state
    cdef const Board* board
    cdef readonly Tables tables


cdef dict step_to_dict(const Step* step)
cdef Step step_from_dict(dict fields) except *
