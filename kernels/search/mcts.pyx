"""Monte Carlo tree search over one player's information sets.

A node is a view of the game. Cards and draws are sampled as they are turned up, so no node knows a
secret. A new node has only the playouts' move; it is widened once it has been visited a few times.
With `at_random`, a simulation that leaves the tree goes on by uniform choices to the game's end.
"""

from libc.math cimport log, sqrt
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memset

from kingsolve._kernels.core.bits cimport mix64, u16, u32, u64
from kingsolve._kernels.core.board cimport MAX_PLAYERS, Board
from kingsolve._kernels.core.codes cimport MAX_CHOICES
from kingsolve._kernels.core.state cimport State, is_chance
from kingsolve._kernels.core.stop cimport must_stop
from kingsolve._kernels.evaluation.evaluator cimport Evaluator
from kingsolve._kernels.evaluation.features cimport turns_played
from kingsolve._kernels.rules.apply cimport seat_to_move
from kingsolve._kernels.rules.movegen cimport legal_choices
from kingsolve._kernels.rules.step cimport choose, random_choice
from kingsolve._kernels.search.context cimport Params
from kingsolve._kernels.search.root cimport SearchRoot, SearchWorker, trace_to_list
from kingsolve._kernels.search.tree cimport (
    MAX_PLANS, Outcomes, PlanCursor, Root, Trace, at_horizon, cursor_for, lay_unknown, list_moves,
    list_outcomes, node_key, planned_move, play_chance, play_move, sample, start_plan,
)
from kingsolve._kernels.search.turn_moves cimport MAX_WIDTH, Move, same_steps
from kingsolve._kernels.search.utility cimport Result, evaluate_game, utility_slopes

cdef enum:
    MAX_PATH = 256

ctypedef struct EdgeStats:
    double total        # of the mover's utility
    u64 visits
    float prior         # in points

ctypedef struct Edge:
    EdgeStats tally
    Move move

ctypedef struct Node:
    u64 key
    u32 first           # of its edges
    unsigned short count, wide

# Sums over the simulations of one of the root's lines, for the asker.
ctypedef struct Sums:
    double score, win, lead


cdef int select(
    const EdgeStats* tallies, size_t stride, int count, double slope, double explore, double prior_visits
) noexcept nogil:
    """An upper confidence bound in points, with the prior standing in for the first visits."""
    cdef const EdgeStats* edge
    cdef double total = 0, visits = 0, mean, bound, best = -1e300
    cdef int choice = 0, i
    for i in range(count):
        edge = <const EdgeStats*>(<const char*>tallies + i * stride)
        total += edge.total
        visits += edge.visits
    mean, explore = total / max(1.0, visits), explore * sqrt(log(visits + 1))
    for i in range(count):
        edge = <const EdgeStats*>(<const char*>tallies + i * stride)
        bound = (edge.total - edge.visits * mean) / slope + prior_visits * (edge.prior - tallies.prior)
        bound = bound / (edge.visits + prior_visits) + explore / sqrt(edge.visits + 1.0)
        if bound > best:
            choice, best = i, bound
    return choice


cdef int play_at_random(State* s, const Board* b, u64 stream) noexcept nogil:
    """To the end of the game. Returns the number of choices."""
    cdef u16 choices[MAX_CHOICES]
    cdef int count = legal_choices(s, b, choices), made = 0
    while count:
        choose(s, b, random_choice(s, choices, count, &stream))
        count = legal_choices(s, b, choices)
        made += 1
    return made


cdef class Tree(SearchWorker):
    """One thread's tree, in about `memory` bytes. When that is full it goes on without growing."""

    cdef Node* nodes
    cdef Edge* edges
    cdef size_t slots, room
    cdef readonly size_t node_count, edge_count
    cdef readonly int depth, turns
    cdef readonly u64 simulations
    cdef SearchRoot search_root
    cdef const Root* root
    cdef int horizon
    cdef bint at_random
    cdef u64 seed
    cdef double slope[MAX_PLAYERS]
    cdef EdgeStats tallies[MAX_PLANS]
    cdef Sums sums[MAX_PLANS]

    def __init__(self, Evaluator evaluator not None, Params params, size_t memory, bint at_random=False):
        SearchWorker.__init__(self, evaluator, params)
        self.at_random = at_random
        self.room = memory // (sizeof(Edge) + 2 * sizeof(Node))
        self.slots = 2 * self.room
        self.edges = <Edge*>malloc(self.room * sizeof(Edge))
        self.nodes = <Node*>calloc(self.slots, sizeof(Node))
        if self.edges == NULL or self.nodes == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.nodes)
        free(self.edges)

    @property
    def half_full(self):
        return 2 * self.edge_count > self.room

    def set_root(self, SearchRoot search_root not None, int horizon, u64 seed):
        """The nodes stay, so the horizon and the seat must be the same as before."""
        cdef int i
        self.search_root, self.root, self.horizon, self.seed = search_root, &search_root.root, horizon, seed
        self.depth = self.turns = self.simulations = 0
        memset(self.tallies, 0, sizeof(self.tallies))
        memset(self.sums, 0, sizeof(self.sums))
        for i in range(self.root.count):
            self.tallies[i].prior = self.root.lines[i].value
        utility_slopes(&self.ctx, &self.root.state, self.slope)

    cdef Node* find(self, u64 key) noexcept nogil:
        """The key's node, or the empty slot for it. The table is never more than half full."""
        cdef size_t slot = (key >> 1) % self.slots
        while self.nodes[slot].key and self.nodes[slot].key != key:
            slot = slot + 1 if slot + 1 < self.slots else 0
        return &self.nodes[slot]

    cdef void grow(self, Node* node, u64 key, const State* s, const Move* planned) noexcept nogil:
        cdef Move moves[MAX_WIDTH + 1]
        cdef Edge* edges = &self.edges[self.edge_count]
        cdef bint widening = node.key != 0
        cdef int width = self.ctx.params.tree_width if widening else 1
        cdef int count = list_moves(&self.ctx, s, planned, width, moves), i
        for i in range(count):
            edges[i].move, edges[i].tally = moves[i], EdgeStats(total=0, visits=0, prior=moves[i].value)
            if widening and same_steps(&moves[i], &self.edges[node.first].move):
                edges[i].tally.total = self.edges[node.first].tally.total
                edges[i].tally.visits = self.edges[node.first].tally.visits
        node[0] = Node(key=key, first=self.edge_count, count=count, wide=widening)
        self.node_count += not widening
        self.edge_count += count

    cdef Edge* select_edge(
        self, const State* s, PlanCursor* cursor, Edge* spare, bint explore, bint* wide
    ) noexcept nogil:
        """The edge to follow. Where the tree has none and cannot grow, it is `spare`."""
        cdef Move moves[2]
        cdef u64 key = node_key(s, cursor)
        cdef Node* node = self.find(key)
        cdef const Move* planned = planned_move(s, self.ctx.map.board, self.root, cursor)
        cdef const Params* params = &self.ctx.params
        cdef Edge* edges
        cdef int choice = 0, i
        self.ctx.stop.work += 1
        if explore and self.edge_count + params.tree_width <= self.room:
            if not node.key or (
                not node.wide and self.edges[node.first].tally.visits >= <u64>params.widen_after
            ):
                self.grow(node, key, s, planned)
        wide[0] = node.wide
        if not node.key:
            list_moves(&self.ctx, s, planned, 1, moves)
            spare.move = moves[0]
            return spare
        edges = &self.edges[node.first]
        if explore and node.count > 1:
            choice = select(
                &edges.tally, sizeof(Edge), node.count, self.slope[seat_to_move(s)],
                params.explore * self.ctx.map.unit, params.prior_visits,
            )
        for i in range(0 if explore else node.count):
            if edges[i].tally.visits > edges[choice].tally.visits:
                choice = i
        if planned != NULL and choice > 0:
            cursor.line = NULL
        return &edges[choice]

    cdef void simulate(self, int line, u64 seed, Trace* trace) noexcept nogil:
        """With a trace, it takes the most visited moves and the likeliest draws, and counts nothing."""
        cdef const Board* b = self.ctx.map.board
        cdef u64 widen_after = self.ctx.params.widen_after
        cdef EdgeStats* path[MAX_PATH]
        cdef int movers[MAX_PATH]
        cdef PlanCursor cursors[MAX_PLAYERS]
        cdef State s
        cdef Outcomes outcomes
        cdef Result result
        cdef Edge spare
        cdef Edge* edge
        cdef bint wide
        cdef int seat = self.root.seat, length = 0, steps, i
        for i in range(self.root.state.seats):
            cursors[i] = cursor_for(i, NULL)
        steps = start_plan(&s, b, self.root, line, &cursors[seat], trace)
        spare.tally = EdgeStats(total=0, visits=0, prior=0)
        while not at_horizon(&s, self.horizon):
            lay_unknown(&s, b)
            if is_chance(&s):
                list_outcomes(&self.ctx, &s, 0, &outcomes)
                i = sample(&outcomes, &s, seed) if trace == NULL else outcomes.choices[0]
                steps += play_chance(&s, b, i, trace)
                continue
            # A node costs more than a random playout, so the tree grows only below a much-used edge.
            if self.at_random and trace == NULL and length and path[length - 1].visits < widen_after:
                break
            edge = self.select_edge(&s, &cursors[seat_to_move(&s)], &spare, trace == NULL, &wide)
            if length < MAX_PATH:
                path[length], movers[length] = &edge.tally, seat_to_move(&s)
                length += 1
            if wide and steps + edge.move.count > self.depth:
                self.depth = steps + edge.move.count
                i = min(turns_played(&s) + 1, self.horizon) - turns_played(&self.root.state)
                self.turns = max(self.turns, i)
            steps += play_move(&s, b, &edge.move, trace)
        if trace == NULL:
            if self.at_random:
                self.ctx.stop.work += play_at_random(&s, b, mix64(seed))
            evaluate_game(&self.ctx, &s, seat, &result)
            self.ctx.stop.work += s.seats
            for i in range(length):
                path[i].total += result.utility[movers[i]]
                path[i].visits += 1
            self.count(line, &result)

    cdef inline u64 simulation_seed(self, u64 number) noexcept nogil:
        """The nth simulation of every line has the same seed, so that luck cancels between lines."""
        return mix64(self.seed + number)

    cdef void count(self, int line, const Result* result) noexcept nogil:
        cdef Sums* sums = &self.sums[line]
        self.simulations += 1
        self.tallies[line].total += result.utility[self.root.seat]
        self.tallies[line].visits += 1
        sums.score += result.score
        sums.win += result.win
        sums.lead += result.lead

    def run(self):
        """Simulate at least once, and then up to the limit, the promising lines most."""
        cdef const Params* params = &self.ctx.params
        cdef double explore = params.root_explore * self.ctx.map.unit
        cdef int count = self.root.count, line
        with nogil:
            while not self.simulations or not must_stop(&self.ctx.stop):
                line = select(
                    self.tallies, sizeof(EdgeStats), count, self.slope[self.root.seat], explore,
                    params.prior_visits,
                )
                self.simulate(line, self.simulation_seed(self.tallies[line].visits), NULL)
        self.raise_any_error()

    def results(self):
        """For each line: its visits, and the sums of the asker's utility, score, win and lead."""
        return [
            {"visits": self.tallies[i].visits, "utility": self.tallies[i].total} | <object>self.sums[i]
            for i in range(self.root.count)
        ]

    def principal_line(self, int line):
        cdef Trace trace
        trace.count = 0
        self.simulate(line, 0, &trace)
        return trace_to_list(&trace)
