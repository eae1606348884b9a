"""A decision to search, with the lines to choose from. Arguments are checked before they get here."""

from libc.stdlib cimport calloc, free
from libc.string cimport memset

from kingsolve._kernels.beam cimport MAX_BEAM, Line, best_lines
from kingsolve._kernels.bits cimport u64
from kingsolve._kernels.board cimport NONE, TURNS, Board
from kingsolve._kernels.hidden cimport hide_from
from kingsolve._kernels.judge cimport Valuer
from kingsolve._kernels.lines cimport MAX_LINES, Guide, Trace, set_out
from kingsolve._kernels.mind cimport seconds, unlimited
from kingsolve._kernels.moves cimport whole_steps
from kingsolve._kernels.native cimport Game, step_from_dict, step_to_dict
from kingsolve._kernels.state cimport State, Step
from kingsolve._kernels.turns cimport MAX_WIDTH, MOVE_STEPS, Move, best_moves
from kingsolve._kernels.value cimport turns_played, worth

LIMITS = {"beam": MAX_BEAM, "lines": MAX_LINES, "width": MAX_WIDTH}


cdef bint poll_owner(void* owner) noexcept nogil:
    with gil:
        return (<Thinker>owner).should_stop()


cdef list trace_to_list(const Trace* trace):
    return [
        (None if trace.seats[i] == NONE else trace.seats[i], step_to_dict(&trace.steps[i]))
        for i in range(trace.count)
    ]


def worths(Valuer valuer not None, Game game not None):
    """Each seat's long-run value, from what that seat can see."""
    return [worth(&valuer.judge, &game.state, seat) for seat in range(game.state.seats)]


cdef class Thinker:
    def __init__(self, Valuer valuer not None):
        self.valuer, self.mind = valuer, unlimited(&valuer.judge, 0)

    def limit(self, double time, work, poll):
        """From now on, stop after so many seconds, so much more work, or when `poll` returns True."""
        self.poll, self.mind.poll, self.mind.owner = poll, poll_owner, <void*>self
        self.mind.deadline, self.mind.next_poll = seconds() + time, seconds() + 0.02
        self.mind.work_limit = ~(<u64>0) if work is None else self.mind.work + <u64>work
        self.mind.next_look, self.mind.stopped = 0, False

    def halt(self):
        """Stop soon. Any thread may call it."""
        self.poll = lambda: True

    def blur(self, float units, u64 seed):
        self.mind.noise, self.mind.stream = units * self.valuer.judge.unit, seed

    @property
    def work(self):
        return self.mind.work

    cdef bint should_stop(self) noexcept:
        try:
            return self.poll()
        except BaseException as error:
            self.error = error
            return True

    cdef void raise_any_error(self) except *:
        if self.error is not None:
            error, self.error = self.error, None
            raise error


cdef class Question(Thinker):
    def __init__(self, Valuer valuer not None, Game game not None, int seat, bint single):
        Thinker.__init__(self, valuer)
        self.root.state, self.root.seat, self.root.single = game.state, seat, single
        hide_from(&self.root.state, seat)

    def __dealloc__(self):
        free(self.root.lines)

    cdef void clear_lines(self, int count) except *:
        free(self.root.lines)
        self.root.lines, self.root.count = <Line*>calloc(count + 1, sizeof(Line)), 0
        if self.root.lines == NULL:
            raise MemoryError
        self.root.count = count

    @property
    def turns_played(self):
        return turns_played(&self.root.state)

    def propose(self, int width, int most):
        """Replace the lines by the best of a beam this wide. False, with no change, if it was stopped."""
        cdef Line lines[MAX_LINES]
        cdef Move moves[MAX_WIDTH]
        cdef int count, i
        with nogil:
            if self.root.single:
                count = best_moves(&self.mind, &self.root.state, min(most, <int>MAX_WIDTH), moves)
                memset(lines, 0, count * sizeof(Line))
                for i in range(count):
                    lines[i].moves[0], lines[i].value, lines[i].last = moves[i], moves[i].value, 1
            else:
                count = best_lines(&self.mind, &self.root.state, self.root.seat, width, most, lines)
        self.raise_any_error()
        if count < 0:
            raise MemoryError
        if count:
            self.clear_lines(count)
        for i in range(count):
            self.root.lines[i] = lines[i]
        return count > 0

    def list_every_step(self):
        """Make each legal step a line of its own."""
        cdef const Board* b = self.mind.judge.board
        self.clear_lines(whole_steps(&self.root.state, b, NULL, 0, 0))
        room = bytearray(self.root.count * sizeof(Step))
        cdef Step* steps = <Step*><char*>room
        self.root.single = True
        for i in range(whole_steps(&self.root.state, b, steps, 0, self.root.count)):
            self.root.lines[i].moves[0].steps[0] = steps[i]
            self.root.lines[i].moves[0].count = self.root.lines[i].last = 1

    @property
    def lines(self):
        """Each is its value, its cards, its first turn, and the steps of each turn from there."""
        return [
            (
                self.root.lines[i].value,
                [self.root.lines[i].cards[turn] for turn in range(TURNS)],
                self.root.lines[i].first,
                [
                    [
                        step_to_dict(&self.root.lines[i].moves[turn].steps[k])
                        for k in range(self.root.lines[i].moves[turn].count)
                    ]
                    for turn in range(self.root.lines[i].first, self.root.lines[i].last)
                ],
            )
            for i in range(self.root.count)
        ]

    def set_lines(self, list lines not None):
        cdef Line* line
        cdef Move* move
        self.clear_lines(min(len(lines), MAX_LINES))
        for i, (value, cards, first, moves) in enumerate(lines[:MAX_LINES]):
            line = &self.root.lines[i]
            line.value, line.cards, line.first = value, cards, first
            line.last = first
            for steps in moves[:TURNS - first]:
                move = &line.moves[line.last]
                for step in steps[:MOVE_STEPS]:
                    move.steps[move.count] = step_from_dict(step)
                    move.count += 1
                line.last += 1

    def steps_now(self, int line):
        """The steps to which a line commits the asker at once."""
        cdef State s
        cdef Guide guide
        cdef Trace trace
        trace.count = 0
        set_out(&s, self.mind.judge.board, &self.root, line, &guide, &trace)
        return [step for _, step in trace_to_list(&trace)]
