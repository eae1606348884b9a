# Builds a step from choices, and handles hidden cards and chance.

from kingsolve._kernels.core.bits cimport u16, u64
from kingsolve._kernels.core.board cimport Board
from kingsolve._kernels.core.state cimport State, Step
from kingsolve._kernels.rules.apply cimport perform

# Making a move: one choice at a time, or a whole step at once.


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


# What a player cannot see: rivals' face-down cards, and the draws to come.


# Turns the state into one seat's view of it.
cdef void hide_from(State* s, int seat) noexcept nogil

# Replaces each unknown card by one that it could be, all equally likely.
cdef void resample(State* s, const Board* b, u64* stream) noexcept nogil

# One of the choices: by its probability where chance decides, else uniformly.
cdef int random_choice(const State* s, const u16* choices, int count, u64* stream) noexcept nogil
