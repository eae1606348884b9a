"""The rules' Python interface. It trusts its arguments, which kingsolve.game and kingsolve.formats check."""

from cpython.exc cimport PyErr_CheckSignals
from libc.string cimport memcmp, memset

from kingsolve._kernels.core.bits cimport bit, i64, u16, u64
from kingsolve._kernels.core.board cimport GOODS, MAX_STOPS, NONE, NO_HEX, Board
from kingsolve._kernels.core.codes cimport C_CARD, C_CITY, C_COUNT, C_HEX, C_LINK, C_PASS, MAX_CHOICES
from kingsolve._kernels.core.state cimport (
    ACTION, ASK_CARD, ASK_CARGO, ASK_COUNT, ASK_DESTINATION, ASK_EXIT, ASK_JETTISON, ASK_SOURCE, ASK_STEP,
    ASK_STOP, DO_ADJUST, DO_SHIP, FLIGHT, LAST_TRANSFER, LAYOVER, SECOND_ACTION, SECOND_FLIGHT,
    SECOND_TRANSFER, TAKEOFF, THEFT, Player, State, Step, copy_state, depot_price, hash_state, is_chance,
    score, state_size, toll_rate,
)
from kingsolve._kernels.rules.apply cimport (
    add_depot, add_goods, after_action, after_flight, can_transfer, first_stage, go_solo, perform,
    restore_order, resume, seat_to_move, special_in_play,
)
from kingsolve._kernels.rules.geometry cimport Tables
from kingsolve._kernels.rules.movegen cimport least_tolls, legal_choices
from kingsolve._kernels.rules.scoring cimport Weights, objective_value, read_weights, settle
from kingsolve._kernels.rules.step cimport (
    chance_weight, choice_for, choose, draft_step, hide_from, is_duplicate, record_choice, resample,
)

CODES = {"pass": C_PASS, "card": C_CARD, "count": C_COUNT, "city": C_CITY, "link": C_LINK, "hex": C_HEX}


cdef dict step_to_dict(const Step* step):
    return {
        "kind": step.kind, "which": step.which, "good": step.good, "other_good": step.other_good,
        "city": step.city, "withhold": step.withhold, "wager": step.wager, "new_demand": step.new_demand,
        "at": step.at, "to": step.to, "count": step.count,
        "jettison": [step.jettison[i] for i in range(GOODS)],
        "via": [step.via[i] for i in range(step.stops)],
    }


cdef Step step_from_dict(dict fields) except *:
    cdef Step step
    memset(&step, 0, sizeof(Step))
    get = fields.get
    step.kind, step.which, step.city = fields["kind"], get("which", 0), get("city", 0)
    step.good, step.other_good, step.new_demand = get("good", 0), get("other_good", 0), get("new_demand", 0)
    step.withhold, step.wager = get("withhold", 0), get("wager", 0)
    step.at, step.to, step.count = get("at", 0), get("to", 0), get("count", 0)
    for i, count in enumerate(get("jettison", ())[:GOODS]):
        step.jettison[i] = count
    for at in get("via", ())[:MAX_STOPS]:
        step.via[step.stops] = at
        step.stops += 1
    return step


cdef dict player_to_dict(const Player* p):
    return {
        "cash": p.cash, "team": p.team, "character": p.character, "tokens": p.tokens, "airship": p.airship,
        "train": p.train, "ship": p.ship, "diamonds": p.diamonds, "owes": p.owes,
        "extra_cards": p.extra_cards,
        "cards": [p.cards[i] for i in range(p.laid)],
        "hold": [p.hold[good] for good in range(GOODS)],
        "depots": {
            p.depots[i].hex: [p.depots[i].goods[good] for good in range(GOODS)] for i in range(p.depot_count)
        },
    }


cdef void fill_player(State* s, const Board* b, int seat, dict fields) except *:
    cdef Player* p = &s.players[seat]
    p.cash, p.team, p.character = fields["cash"], fields["team"], fields["character"]
    p.tokens, p.airship, p.train = fields["tokens"], fields["airship"], fields["train"]
    p.ship, p.diamonds, p.owes = fields["ship"], fields["diamonds"], fields["owes"]
    p.extra_cards = fields["extra_cards"]
    for card in fields["cards"]:
        p.cards[p.laid] = card
        p.laid += 1
    for good in range(GOODS):
        add_goods(p, NO_HEX, good, fields["hold"][good])
    for at, goods in fields["depots"].items():
        add_depot(s, b, seat, at)
        for good in range(GOODS):
            add_goods(p, at, good, goods[good])


cdef class Game:
    def __init__(self, Tables tables not None, dict fields not None, bint advance=True):
        """Without `advance` the game stays exactly as given, for inspection only."""
        cdef State* s = &self.state
        cdef int i
        self.tables, self.board = tables, &tables.board
        s.seats, s.solo = len(fields["players"]), NONE
        s.round, s.phase, s.turn = fields["round"], fields["phase"], fields["turn"]
        s.stage, s.mover, s.start_player = fields["stage"], fields["mover"], fields["start_player"]
        s.wager, s.winnings, s.filled_city = fields["wager"], fields["winnings"], fields["filled_city"]
        for good in fields["drawn"]:
            s.drawn[s.drawn_count] = good
            s.drawn_count += 1
        for i in range(GOODS):
            s.price_space[i], s.deck[i] = fields["price_space"][i], fields["deck"][i]
            s.face_up[i], s.discard[i] = fields["face_up"][i], fields["discard"][i]
        for i in range(self.board.factories):
            s.stock[i] = fields["stock"][i]
        for i in range(self.board.cities):
            s.tile[i], s.room[i] = fields["tile"][i], fields["room"][i]
        for ends, hexes in fields["tracks"]:
            s.track_ends[s.tracks][0], s.track_ends[s.tracks][1] = ends
            for i, at in enumerate(hexes):
                s.track_hex[s.track_first[s.tracks] + i] = at
            s.track_first[s.tracks + 1] = s.track_first[s.tracks] + len(hexes)
            s.tracks += 1
        for i, player in enumerate(fields["players"]):
            fill_player(s, self.board, i, player)
        if advance:
            resume(s, self.board)
        else:
            restore_order(s, self.board)

    def fields(self):
        """The state, in the form that the constructor takes."""
        cdef const State* s = &self.state
        return {
            "round": s.round, "phase": s.phase, "turn": s.turn, "stage": s.stage, "mover": s.mover,
            "start_player": s.start_player, "wager": s.wager, "winnings": s.winnings,
            "filled_city": s.filled_city,
            "drawn": [s.drawn[i] for i in range(s.drawn_count)],
            "price_space": [s.price_space[i] for i in range(GOODS)],
            "deck": [s.deck[i] for i in range(GOODS)],
            "face_up": [s.face_up[i] for i in range(GOODS)],
            "discard": [s.discard[i] for i in range(GOODS)],
            "stock": [s.stock[i] for i in range(self.board.factories)],
            "tile": [s.tile[i] for i in range(self.board.cities)],
            "room": [s.room[i] for i in range(self.board.cities)],
            "tracks": [
                (
                    (s.track_ends[i][0], s.track_ends[i][1]),
                    [s.track_hex[j] for j in range(s.track_first[i], s.track_first[i + 1])],
                )
                for i in range(s.tracks)
            ],
            "players": [player_to_dict(&s.players[i]) for i in range(s.seats)],
        }

    def player(self, int seat):
        return player_to_dict(&self.state.players[seat])

    @property
    def asks_for_cards_or_turn(self):
        return self.state.ask == ASK_CARD or self.state.ask == ASK_STEP

    @property
    def phase(self):
        return self.state.phase

    @property
    def turn(self):
        return self.state.turn

    @property
    def order(self):
        """The seats in the order of this turn's cards."""
        return [self.state.order[i] for i in range(self.state.seats)]

    @property
    def to_move(self):
        cdef int seat = seat_to_move(&self.state)
        return None if seat == NONE else seat

    @property
    def is_chance(self):
        return is_chance(&self.state)

    @property
    def size(self):
        return state_size(&self.state)

    @property
    def key(self):
        return hash_state(&self.state)

    def stage_is_reachable(self):
        """Whether the mover's character, card and goods allow the current stage of the turn."""
        cdef const Player* p = &self.state.players[self.state.mover]
        cdef int stage = self.state.stage, special = special_in_play(&self.state, self.board, p)
        if stage == TAKEOFF:
            return first_stage(p.character) == stage
        if stage in (LAYOVER, SECOND_FLIGHT, THEFT):
            return after_flight(FLIGHT, special) == (THEFT if stage == THEFT else LAYOVER)
        if stage in (SECOND_TRANSFER, SECOND_ACTION):
            kind = DO_ADJUST if stage == SECOND_TRANSFER else DO_SHIP
            return after_action(ACTION, special, p.character, p.tokens, kind) == stage
        return stage != LAST_TRANSFER or can_transfer(&self.state, self.board, p)

    def scores(self):
        return [score(self.board, &self.state.players[seat]) for seat in range(self.state.seats)]

    def depot_price(self, int seat, bint shared):
        return depot_price(self.board, &self.state.players[seat], shared)

    def toll_rate(self, int seat):
        return toll_rate(self.board, &self.state.players[seat])

    def copy(self):
        cdef Game copy = Game.__new__(Game)
        copy.tables, copy.board = self.tables, self.board
        copy_state(&copy.state, &self.state)
        return copy

    def same_as(self, Game other not None):
        return memcmp(&self.state, &other.state, state_size(&self.state)) == 0

    def choices(self):
        cdef u16 choices[MAX_CHOICES]
        return [choices[i] for i in range(legal_choices(&self.state, self.board, choices))]

    def weights(self):
        """The unnormalized probability of each choice at a chance node."""
        return [chance_weight(&self.state, choice) for choice in self.choices()]

    def choose(self, int choice):
        if choice not in self.choices():
            raise ValueError(f"choice {choice} is not on offer")
        choose(&self.state, self.board, choice)

    def play(self, dict fields not None):
        """Play a step if it is legal, and return whether it was."""
        cdef Step step = step_from_dict(fields)
        cdef State draft
        copy_state(&draft, &self.state)
        legal = draft_step(&draft, self.board, &step)
        if legal:
            perform(&self.state, self.board, &step)
        return legal

    def hide_from(self, int seat):
        hide_from(&self.state, seat)

    def resample(self, u64 seed):
        resample(&self.state, self.board, &seed)

    def go_solo(self, int seat):
        go_solo(&self.state, self.board, seat)

    def settle(self, objective):
        """End a best round whose turns are over, and return its value."""
        cdef Weights weights = read_weights(objective)
        settle(&self.state, self.board, &weights)
        return objective_value(&self.state, &weights)


# Listing and counting whole steps. A position can have billions, so both can be cut short.

_QUESTION_OF = {
    "at": ASK_SOURCE, "good": ASK_CARGO, "city": ASK_DESTINATION, "to": ASK_DESTINATION, "count": ASK_COUNT,
}

ctypedef struct StepFilter:
    u64 kinds
    u64 fixed           # bit set of the questions at which only the choice of `like` is kept
    Step like
    bint few_counts, one_way
    int most


cdef int cheapest_route_choice(const State* s, const Board* b, const u16* choices, int count) noexcept:
    cdef State after
    cdef int best = 0, least = 0, i, tolls
    for i in range(count):
        if choices[i] == C_PASS:
            return C_PASS
        copy_state(&after, s)
        record_choice(&after, b, choices[i])
        tolls = least_tolls(&after, b)
        if i == 0 or tolls < least:
            best, least = choices[i], tolls
    return best


cdef int filter_choices(const State* s, const Board* b, const StepFilter* only, u16* choices) noexcept:
    cdef int count = legal_choices(s, b, choices), wanted, i
    if only.fixed >> s.ask & 1:
        wanted = choice_for(s, b, &only.like)
        for i in range(count):
            if choices[i] == wanted:
                choices[0] = wanted
                return 1
        return 0
    if only.few_counts and s.ask == ASK_COUNT and s.draft.kind == DO_SHIP and count > 1:
        choices[s.draft.count == 0] = choices[count - 1]
        return 1 + (s.draft.count == 0)
    if only.one_way and count and s.ask in (ASK_EXIT, ASK_STOP, ASK_JETTISON):
        if s.ask != ASK_JETTISON:
            choices[0] = cheapest_route_choice(s, b, choices, count)
        return 1
    return count


cdef void collect_steps(const State* s, const Board* b, const StepFilter* only, list found) except *:
    cdef u16 choices[MAX_CHOICES]
    cdef State after
    cdef bint whole
    cdef int i
    for i in range(filter_choices(s, b, only, choices)):
        if len(found) >= only.most:
            return
        copy_state(&after, s)
        whole = record_choice(&after, b, choices[i])
        if not only.kinds >> after.draft.kind & 1:
            continue
        if not whole:
            collect_steps(&after, b, only, found)
        elif only.one_way or not is_duplicate(&after, b):
            found.append(step_to_dict(&after.draft))


def list_steps(
    Game game not None, int most, kinds=None, like=None, bint few_counts=False, bint one_way=False
):
    """The first `most` legal steps: of any kind, or of these `kinds`.

    `like` has some fields of a load or a shipment, which must agree. `few_counts` leaves each shipment its
    least and its greatest count. `one_way` leaves it one cheapest route, and a load one way to jettison.
    """
    cdef StepFilter only
    cdef list found = []
    only.kinds = ~(<u64>0) if kinds is None else sum([bit(kind) for kind in kinds])
    only.most, only.few_counts, only.one_way, only.fixed = most, few_counts, one_way, 0
    if like:
        only.like = step_from_dict(like | {"kind": kinds[0]})
        for key in like:
            only.fixed |= bit(_QUESTION_OF[key])
    collect_steps(&game.state, game.board, &only, found)
    return found


cdef i64 count_leaves(const State* s, const Board* b, int depth, u64* visits) except -1 nogil:
    cdef u16 choices[MAX_CHOICES]
    cdef State after
    cdef i64 total = 0
    cdef int i
    if depth == 0:
        return 1
    visits[0] += 1
    if visits[0] % 65536 == 0:
        with gil:
            PyErr_CheckSignals()
    for i in range(legal_choices(s, b, choices)):
        copy_state(&after, s)
        if not record_choice(&after, b, choices[i]):
            total += count_leaves(&after, b, depth, visits)
        elif not is_duplicate(&after, b):
            perform(&after, b, &after.draft)
            total += count_leaves(&after, b, depth - 1, visits)
    return total


def perft(Game game not None, int depth):
    """The number of sequences of `depth` whole steps."""
    cdef State start = game.state
    cdef u64 visits = 0
    cdef i64 total
    with nogil:
        total = count_leaves(&start, game.board, depth, &visits)
    return total
