cdef class Polled:
    cdef void raise_any_error(self) except *:
        if self.error is not None:
            error, self.error = self.error, None
            raise error


cdef bint poll_owner(void* owner) noexcept nogil:
    with gil:
        try:
            return (<Polled>owner).poll()
        except BaseException as error:
            (<Polled>owner).error = error
            return True
