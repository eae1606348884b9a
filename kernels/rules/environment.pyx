"""The game as action codes and observation tensors, for the adapters. Every action is checked here."""

from libc.stdlib cimport calloc, free
from libc.string cimport memcmp

from kingsolve._kernels.core.bits cimport i64, mix64, u8, u16, u64
from kingsolve._kernels.core.board cimport (
    GOODS, MAX_TRACKS, NONE, NO_CHARACTER, NO_TEAM, ROUNDS, TURNS, UNKNOWN, Board,
)
from kingsolve._kernels.core.codes cimport C_HEX, MAX_CHOICES
from kingsolve._kernels.core.state cimport (
    ASK_CARGO, ASK_DESTINATION, ASK_GOOD, ASK_INTO, ASK_NOTHING, ASK_SOURCE, DONE, DO_LOAD, DO_REFLY, DO_SHIP,
    DO_UNLOAD, OPENING, OVER, TURN, Player, State, Step, copy_state, is_chance, price, score, wanted,
)
from kingsolve._kernels.rules.apply cimport perform, seat_to_move
from kingsolve._kernels.rules.game cimport Game, step_from_dict, step_to_dict
from kingsolve._kernels.rules.movegen cimport legal_choices
from kingsolve._kernels.rules.step cimport choose, draft_step, hide_from, random_choice, record_choice

cdef enum:  # the parts of an observation, as Observer lists them
    O_SEAT, O_TO_MOVE, O_START_PLAYER, O_ROUND, O_PHASE, O_TURN, O_STAGE, O_QUESTION
    O_MARKET, O_STOCK, O_WANTS, O_CITIES, O_TRACKS, O_TRACK_ENDS
    O_PLAYERS, O_TEAMS, O_CHARACTERS, O_HOLDS, O_CARDS, O_EXTRA_CARDS, O_SHIPS, O_DEPOTS, O_STORED
    O_WAGER, O_DRAWN, O_STEP, O_STEP_GOODS, O_STEP_CITIES, O_STEP_HEXES, O_STEP_NUMBERS, PARTS

cdef enum:
    PLAYER_NUMBERS = 8


cdef bint is_legal(const State* s, const Board* b, i64 choice) noexcept nogil:
    cdef u16 choices[MAX_CHOICES]
    cdef int i
    for i in range(legal_choices(s, b, choices)):
        if choices[i] == choice:
            return True
    return False


def after(Game game not None, i64 choice):
    """The game after a choice and whether that ended a step, or None if the choice is illegal."""
    if not is_legal(&game.state, game.board, choice):
        return None
    cdef Game child = game.copy()
    cdef bint whole = record_choice(&child.state, child.board, choice)
    if whole:
        perform(&child.state, child.board, &child.state.draft)
    return child, whole


def step_ended_by(Game game not None, i64 choice):
    """The whole step that a choice would end, or None."""
    cdef State s = game.state
    if is_legal(&s, game.board, choice) and record_choice(&s, game.board, choice):
        return step_to_dict(&s.draft)
    return None


def choice_toward(Game game not None, dict fields not None):
    """The next choice of a whole step, or None if the choices so far cannot become that step."""
    cdef u16 choices[MAX_CHOICES]
    cdef Step step = step_from_dict(fields)
    cdef State s
    cdef int i
    for i in range(legal_choices(&game.state, game.board, choices)):
        copy_state(&s, &game.state)
        if record_choice(&s, game.board, choices[i]):
            if memcmp(&s.draft, &step, sizeof(Step)) == 0:
                return choices[i]
        elif draft_step(&s, game.board, &step):
            return choices[i]
    return None


cdef class Observer:
    """Writes what a seat sees as floats, for games on one board with one number of seats."""

    cdef Game like
    cdef int at[PARTS]
    cdef readonly int size, actions
    cdef readonly tuple parts

    def __cinit__(self, Game like not None):
        cdef const Board* b = like.board
        self.like, self.actions = like.copy(), C_HEX + b.hexes
        seats, cards = like.state.seats, b.cards + 1
        self.parts = (
            ("seat", (seats,)), ("to_move", (seats,)), ("start_player", (seats,)), ("round", (ROUNDS,)),
            ("phase", (OVER + 1,)), ("turn", (TURNS,)), ("stage", (DONE + 1,)),
            ("question", (ASK_NOTHING + 1,)), ("market", (4, GOODS)), ("stock", (b.factories,)),
            ("wants", (b.cities, GOODS)), ("cities", (3, b.cities)), ("tracks", (b.hexes,)),
            ("track_ends", (MAX_TRACKS, 2)), ("players", (seats, PLAYER_NUMBERS)),
            ("teams", (seats, NO_TEAM)), ("characters", (seats, NO_CHARACTER)), ("holds", (seats, GOODS)),
            ("cards", (seats, TURNS, cards)), ("extra_cards", (seats, cards)), ("ships", (seats, b.hexes)),
            ("depots", (seats, b.hexes)), ("stored", (GOODS, b.hexes)), ("wager", (2,)), ("drawn", (GOODS,)),
            ("step", (DO_REFLY + 1,)), ("step_goods", (3, GOODS)), ("step_cities", (2, b.cities)),
            ("step_hexes", (3, b.hexes)), ("step_numbers", (6,)),
        )
        for i, (_, shape) in enumerate(self.parts):
            count = 1
            for length in shape:
                count *= length
            self.at[i] = self.size
            self.size += count

    def observe(self, Game game not None, int seat, float[::1] zeros not None):
        if game.board != self.like.board or game.state.seats != self.like.state.seats:
            raise ValueError("the game is not of this observer's board and seats")
        if not 0 <= seat < game.state.seats or zeros.shape[0] != self.size:
            raise ValueError("there is no such seat, or the array has the wrong size")
        self.write(&game.state, seat, &zeros[0])

    cdef void write(self, const State* state, int seat, float* out) noexcept nogil:
        cdef State s
        cdef int mover = seat_to_move(state), row
        copy_state(&s, state)
        hide_from(&s, seat)
        out[self.at[O_SEAT] + seat] = 1
        if mover != NONE:
            out[self.at[O_TO_MOVE] + (mover + s.seats - seat) % s.seats] = 1
        out[self.at[O_START_PLAYER] + (s.start_player + s.seats - seat) % s.seats] = 1
        self.write_board(&s, out)
        for row in range(s.seats):
            self.write_player(&s.players[(seat + row) % s.seats], row, s.phase > OPENING, out)
        self.write_draft(&s, out)

    cdef void write_board(self, const State* s, float* out) noexcept nogil:
        cdef const Board* b = self.like.board
        cdef const int* at = self.at
        cdef int i, j
        out[at[O_ROUND] + s.round - 1] = out[at[O_PHASE] + s.phase] = out[at[O_QUESTION] + s.ask] = 1
        if s.phase == TURN:
            out[at[O_TURN] + s.turn] = out[at[O_STAGE] + s.stage] = 1
        for i in range(GOODS):
            out[at[O_MARKET] + i] = price(s, b, i)
            out[at[O_MARKET] + GOODS + i] = s.deck[i]
            out[at[O_MARKET] + 2 * GOODS + i] = s.face_up[i]
            out[at[O_MARKET] + 3 * GOODS + i] = s.discard[i]
        for i in range(b.factories):
            out[at[O_STOCK] + i] = s.stock[i]
        for i in range(b.cities):
            out[at[O_WANTS] + i * GOODS + wanted(s, b, i)] = 1
            out[at[O_CITIES] + i] = s.room[i]
            out[at[O_CITIES] + b.cities + i] = s.tile[i] != NONE
            out[at[O_CITIES] + 2 * b.cities + i] = s.filled_city == i
        for i in range(s.tracks):
            for j in range(2):
                out[at[O_TRACK_ENDS] + 2 * i + j] = s.track_ends[i][j] + 1
            for j in range(s.track_first[i], s.track_first[i + 1]):
                out[at[O_TRACKS] + s.track_hex[j]] = i + 1
        out[at[O_WAGER]], out[at[O_WAGER] + 1] = s.wager, s.winnings
        for i in range(s.drawn_count):
            out[at[O_DRAWN] + s.drawn[i]] += 1

    cdef void write_player(self, const Player* p, int row, bint opened, float* out) noexcept nogil:
        cdef const Board* b = self.like.board
        cdef const int* at = self.at
        cdef float* numbers = out + at[O_PLAYERS] + row * PLAYER_NUMBERS
        cdef int cards = b.cards + 1, i, good
        numbers[0], numbers[1], numbers[2], numbers[3] = p.cash, score(b, p), p.airship, p.train
        numbers[4], numbers[5], numbers[6], numbers[7] = p.tokens, p.diamonds, p.owes, p.laid
        if p.team != NO_TEAM:
            out[at[O_TEAMS] + row * NO_TEAM + p.team] = 1
        if p.character != NO_CHARACTER:
            out[at[O_CHARACTERS] + row * NO_CHARACTER + p.character] = 1
        for good in range(GOODS):
            out[at[O_HOLDS] + row * GOODS + good] = p.hold[good]
        for i in range(p.laid):
            if p.cards[i] != UNKNOWN:
                out[at[O_CARDS] + (row * TURNS + i) * cards + p.cards[i]] = 1
        for i in range(cards):
            out[at[O_EXTRA_CARDS] + row * cards + i] = p.extra_cards >> i & 1
        if (opened or p.depot_count) and p.ship < b.hexes:
            out[at[O_SHIPS] + row * b.hexes + p.ship] = 1
        for i in range(p.depot_count):
            out[at[O_DEPOTS] + row * b.hexes + p.depots[i].hex] = 1
            for good in range(GOODS):
                out[at[O_STORED] + good * b.hexes + p.depots[i].hex] = p.depots[i].goods[good]

    cdef void write_draft(self, const State* s, float* out) noexcept nogil:
        """An unset field is 0, as is the first good or hex, so `s.ask` tells which fields are set."""
        cdef const Board* b = self.like.board
        cdef const Step* d = &s.draft
        cdef float* goods = out + self.at[O_STEP_GOODS]
        cdef float* cities = out + self.at[O_STEP_CITIES]
        cdef float* hexes = out + self.at[O_STEP_HEXES]
        cdef float* numbers = out + self.at[O_STEP_NUMBERS]
        cdef bint has_source = d.kind == DO_SHIP and s.ask != ASK_SOURCE
        cdef bint has_cargo = has_source and s.ask != ASK_CARGO
        cdef int i
        out[self.at[O_STEP] + d.kind] = 1
        goods[d.good] = has_cargo or d.kind == DO_LOAD or d.kind == DO_UNLOAD or s.ask == ASK_INTO
        for i in range(GOODS):
            goods[GOODS + i], goods[2 * GOODS + i] = d.other_good == i + 1, d.jettison[i]
        for i in range(b.cities):
            cities[i], cities[b.cities + i] = d.city == i + 1, s.passed >> i & 1
        if (has_source or s.ask == ASK_GOOD or s.ask == ASK_INTO) and d.at < b.hexes:
            hexes[d.at] = 1
        if has_cargo and s.ask != ASK_DESTINATION and not d.city:
            hexes[b.hexes + d.to] = 1
        for i in range(d.stops):
            hexes[2 * b.hexes + d.via[i]] = i + 1
        numbers[0], numbers[1], numbers[2] = d.count, d.which, s.cursor
        numbers[3], numbers[4], numbers[5] = s.tolls, d.withhold, d.wager


cdef class Games:
    """A batch of games from one unfinished start, each with its own random stream. Not thread-safe."""

    cdef Observer observer
    cdef State* states
    cdef u64* streams
    cdef u64* seeds     # each stream's state at the start of its current game
    cdef Py_ssize_t count

    def __cinit__(self, Observer observer not None, Py_ssize_t count, u64 seed):
        cdef Py_ssize_t i
        self.observer, self.count = observer, count
        self.states, self.streams = <State*>calloc(count, sizeof(State)), <u64*>calloc(count, sizeof(u64))
        self.seeds = <u64*>calloc(count, sizeof(u64))
        if self.states == NULL or self.streams == NULL or self.seeds == NULL:
            raise MemoryError
        for i in range(count):
            self.streams[i] = mix64(mix64(seed) + i)
            self.begin(i)

    def __dealloc__(self):
        free(self.states)
        free(self.streams)
        free(self.seeds)

    def luck(self):
        return [self.seeds[i] for i in range(self.count)]

    def replay(self, Py_ssize_t i, u64 luck, actions):
        """Replay game `i` from its seed. If an action is illegal or ends it, reset it and return False."""
        cdef i64 choice
        if not 0 <= i < self.count:
            raise IndexError(i)
        self.streams[i] = luck
        self.begin(i)
        for choice in actions:
            if not is_legal(&self.states[i], self.observer.like.board, choice):
                break
            choose(&self.states[i], self.observer.like.board, choice)
            self.draw(i)
            if self.states[i].phase == OVER:
                break
        else:
            return True
        self.begin(i)
        return False

    def game(self, Py_ssize_t i):
        cdef Game game = self.observer.like.copy()
        if not 0 <= i < self.count:
            raise IndexError(i)
        copy_state(&game.state, &self.states[i])
        return game

    cdef void begin(self, Py_ssize_t i) noexcept nogil:
        self.seeds[i] = self.streams[i]
        copy_state(&self.states[i], &self.observer.like.state)
        self.draw(i)

    cdef void draw(self, Py_ssize_t i) noexcept nogil:
        cdef const Board* b = self.observer.like.board
        cdef State* s = &self.states[i]
        cdef u16 choices[MAX_CHOICES]
        cdef int count
        while is_chance(s):
            count = legal_choices(s, b, choices)
            choose(s, b, random_choice(s, choices, count, &self.streams[i]))

    def step(self, const i64[::1] actions, float[:, ::1] seen not None, u8[:, ::1] masks not None,
             i64[::1] to_move not None, u8[::1] done not None, i64[:, ::1] scores not None):
        """Make a choice in each game, unless `actions` is None, and fill the arrays, which hold zeros.

        Returns -1, or the first game whose choice is illegal, with nothing changed.
        """
        cdef const Board* b = self.observer.like.board
        cdef u16 choices[MAX_CHOICES]
        cdef State* s
        cdef bint acts = actions is not None
        cdef Py_ssize_t i
        cdef int j
        lengths = {seen.shape[0], masks.shape[0], to_move.shape[0], done.shape[0], scores.shape[0]}
        widths = (self.observer.size, self.observer.actions, self.observer.like.state.seats)
        if lengths != {self.count} or widths != (seen.shape[1], masks.shape[1], scores.shape[1]) or (
            acts and actions.shape[0] != self.count
        ):
            raise ValueError("an array has the wrong shape")
        with nogil:
            for i in range(self.count if acts else 0):
                if not is_legal(&self.states[i], b, actions[i]):
                    with gil:
                        return i
            for i in range(self.count):
                s = &self.states[i]
                if acts:
                    choose(s, b, actions[i])
                    self.draw(i)
                for j in range(s.seats):
                    scores[i, j] = score(b, &s.players[j])
                if s.phase == OVER:
                    done[i] = True
                    self.begin(i)
                to_move[i] = seat_to_move(s)
                self.observer.write(s, to_move[i], &seen[i, 0])
                for j in range(legal_choices(s, b, choices)):
                    masks[i, choices[j]] = True
        return -1
