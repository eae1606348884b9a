from kingsolve._kernels.board cimport Board


# Owns a Board and the memory of its flight tables.
cdef class Tables:
    cdef Board board

    cdef void read_map(self, layout) except *
    cdef void read_edition(self, numbers) except *
    cdef void list_pairs(self) noexcept
    cdef int course_number(self, int slowest, int fastest, int bend) except -1
