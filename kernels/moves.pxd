# Making a move: one choice at a time, or a whole step at once.

from kingsolve._kernels.board cimport Board
from kingsolve._kernels.flow cimport perform
from kingsolve._kernels.state cimport State, Step

# Notes a legal choice in the draft. Returns True when that completes the step.
cdef bint note(State* s, const Board* b, int choice) noexcept nogil

# The choice by which the step answers the state's question, or -1.
cdef int answer(const State* s, const Board* b, const Step* step) noexcept nogil

# Answers the state's questions from a whole step. Returns True with the step drafted, or False with
# the state asking the question that the step has no legal answer to (ASK_NOTHING: it says too much).
cdef bint spell(State* s, const Board* b, const Step* step) noexcept nogil

# How likely a choice of chance is, relative to the others on offer.
cdef int chance_weight(const State* s, int choice) noexcept nogil

# Writes the whole steps that the draft can become, from out[count]; with NULL it only counts.
# Returns the new count, or room + 1 as soon as one does not fit.
cdef int whole_steps(const State* s, const Board* b, Step* out, int count, int room) noexcept nogil

# Whether the drafted shipment is also reached by leaving the source's link at its first end.
cdef bint is_repeat(const State* s, const Board* b) noexcept nogil


cdef inline void choose(State* s, const Board* b, int choice) noexcept nogil:
    if note(s, b, choice):
        perform(s, b, &s.draft)
