from libc.stdlib cimport free, malloc
from libc.string cimport memcmp, memcpy, memset

from kingsolve._kernels.core.bits cimport bit, hash_words, lowest, mix64, u32, u64
from kingsolve._kernels.core.board cimport GOODS, IMPERIAL, MAX_COURSES, SPHINX, TURNS, UNKNOWN, Board
from kingsolve._kernels.core.state cimport (
    ACTION, ASK_STEP, DONE, DO_PASS, PLANNING, TURN, Player, State, Step, copy_state, unseen_cards,
)
from kingsolve._kernels.core.stop cimport must_stop
from kingsolve._kernels.evaluation.access cimport MarketAccess, find_access
from kingsolve._kernels.evaluation.evaluator cimport Evaluator
from kingsolve._kernels.evaluation.features cimport Moment, MomentInfo, describe_moment
from kingsolve._kernels.rules.apply cimport begin_alone, forget_draw, may_pass, special_in_play
from kingsolve._kernels.search.conditions cimport USES_CARD, Conditions, units_for
from kingsolve._kernels.search.context cimport SearchContext, evaluate_state
from kingsolve._kernels.search.turn_moves cimport (
    MOVE_STEPS, Move, Rank, TopMoves, best_arrivals, best_endings, keep_if_best, play_if_legal, ranked,
    top_moves, try_move,
)

cdef enum:
    ENDINGS = 3         # kept for one arrival, so that near-copies do not fill the beam

# A position that the beam has kept.
ctypedef struct Entry:
    State state
    MarketAccess access
    float bonus         # points: the mean winnings of wagers, and what forestalled rivals lose
    u32 met             # a set of the query's requirements
    int time            # of its last card, as time_of gives it

ctypedef struct Beam:
    SearchContext* ctx
    BeamQuery query
    int seat, first, sites
    bint under_way      # the first turn has begun already
    Entry* entries
    Entry* spare
    TopMoves landed
    TopMoves turns[TURNS]


cdef u32 earliest_cards(const Board* b, const Player* p, u32 cards, int per_diamond) noexcept nogil:
    """Each course's earliest of the cards, with `per_diamond` added to a card's order."""
    cdef int choice[MAX_COURSES]
    cdef int cost[MAX_COURSES]
    cdef u32 courses = 0, chosen = 0
    cdef int card, course, price
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        course = b.course_of[p.character][card]
        price = b.diamonds[p.team][card] * per_diamond + b.order[p.team][card]
        if p.diamonds + b.diamonds[p.team][card] > b.diamond_limit[p.team][p.airship]:
            continue
        if card == b.cards:
            chosen |= bit(card)
        elif not courses >> course & 1 or price < cost[course]:
            choice[course], cost[course] = card, price
            courses |= bit(course)
    while courses:
        chosen |= bit(choice[lowest(courses)])
        courses &= courses - 1
    return chosen


cdef u32 cards_to_try(const Beam* beam, const Player* p, int turn) noexcept nogil:
    cdef const Board* b = beam.ctx.map.board
    cdef const Conditions* conditions = beam.query.conditions
    cdef u32 unseen = unseen_cards(b, p), allowed = unseen, cards = 0
    cdef int i
    if turn < p.laid:
        return bit(p.cards[turn])
    if conditions != NULL:
        if unseen >> conditions.cards[turn] & 1:
            return bit(conditions.cards[turn])
        for i in range(TURNS):
            allowed &= ~bit(conditions.cards[i])
        for i in range(conditions.count):
            if conditions.items[i].kind == USES_CARD and conditions.items[i].required:
                cards |= allowed & bit(conditions.items[i].which)
            elif conditions.items[i].kind == USES_CARD:
                allowed &= ~bit(conditions.items[i].which)
    cards |= earliest_cards(b, p, allowed, 256)
    if beam.query.events != NULL:
        cards |= earliest_cards(b, p, allowed, 0)
    return cards if cards else bit(lowest(allowed if allowed else unseen))


cdef float open_turn(const Beam* beam, State* s, const Entry* entry, int turn, int card) noexcept nogil:
    """Begins a turn from an entry, after the rivals' events before it. Returns the new bonus."""
    cdef const Board* b = beam.ctx.map.board
    cdef Player* p = &s.players[beam.seat]
    cdef int missed = 0
    copy_state(s, &entry.state)
    beam.ctx.met = entry.met
    if not (beam.under_way and turn == beam.first):
        s.turn, p.cards[turn], p.laid = turn, card, max(<int>p.laid, turn + 1)
        begin_alone(s, b, beam.seat)
    if beam.query.events != NULL:
        missed = apply_events(s, b, beam.query.events, entry.time, time_of(s, b, beam.seat, turn, card))
    return entry.bonus + beam.ctx.params.forestalling * missed * b.dollar_points / (s.seats - 1)


cdef float replay_move(const Beam* beam, State* s, int turn, const Move* move) noexcept nogil:
    cdef State opened
    cdef float bonus = open_turn(beam, &opened, &beam.entries[move.parent], turn, move.card)
    try_move(beam.ctx, s, &opened, move)
    return bonus


cdef void finish_entry(const Beam* beam, Entry* entry, float bonus, int time) noexcept nogil:
    """Drops a pending draw, so that a plan relies on no luck."""
    cdef State* s = &entry.state
    entry.bonus, entry.time = bonus, time
    if s.mover == beam.seat:
        entry.bonus += <float>(s.wager * s.winnings * beam.ctx.map.board.dollar_points) / GOODS
    s.wager = s.winnings = 0
    forget_draw(s)
    find_access(beam.ctx.map, s, beam.seat, &entry.access)


cdef void follow_start(const Beam* beam, State* s, Move* move) noexcept nogil:
    cdef const RoundPlan* start = beam.query.start
    cdef int i
    move.count = 0
    if start != NULL and start.first <= s.turn < start.last:
        for i in range(start.moves[s.turn].count):
            if not play_if_legal(s, beam.ctx.map.board, &start.moves[s.turn].steps[i]):
                return
            move.steps[i], move.count = start.moves[s.turn].steps[i], i + 1


cdef inline const MarketAccess* current_access(
    const Beam* beam, const State* s, const Entry* entry, MarketAccess* fresh
) noexcept nogil:
    """The entry's market access holds, unless a rival has sold or a given step was an action."""
    if beam.query.start == NULL or s.stage <= ACTION:
        if beam.query.events == NULL or memcmp(s.room, entry.state.room, beam.ctx.map.board.cities) == 0:
            return &entry.access
    find_access(beam.ctx.map, s, beam.seat, fresh)
    return fresh


cdef inline bint has_extra_action(const Board* b, const State* s) noexcept nogil:
    cdef const Player* p = &s.players[s.mover]
    cdef int special = special_in_play(s, b, p)
    return special == IMPERIAL or (special == SPHINX and p.aboard + p.stored > 0)


cdef bint play_turn(Beam* beam, int turn, int count) noexcept nogil:
    """Expands `count` entries into this turn's best moves. False if the search was stopped."""
    cdef SearchContext* ctx = beam.ctx
    cdef const Board* b = ctx.map.board
    cdef Rank ranks[ENDINGS]
    cdef Move moves[ENDINGS]
    cdef TopMoves few = top_moves(ENDINGS, ranks, moves)
    cdef const Entry* entry
    cdef Move* arrival
    cdef Move move
    cdef State s
    cdef MarketAccess access
    cdef float bonus
    cdef u32 cards
    cdef int i, k
    memset(&move, 0, sizeof(Move))
    beam.landed.count = 0
    for i in range(count):
        entry = &beam.entries[i]
        cards = cards_to_try(beam, &entry.state.players[beam.seat], turn)
        while cards:
            move.parent, move.card = i, lowest(cards)
            cards &= cards - 1
            bonus = open_turn(beam, &s, entry, turn, move.card)
            follow_start(beam, &s, &move)
            if beam.query.width >= ctx.params.wide_beam and has_extra_action(b, &s):
                bonus += ctx.params.extra_action * ctx.map.unit
            best_arrivals(ctx, &s, current_access(beam, &s, entry, &access), &move, bonus, &beam.landed)
        if must_stop(&ctx.stop):
            return False
    for i in range(beam.landed.count):
        arrival = ranked(&beam.landed, i)
        entry, few.count = &beam.entries[arrival.parent], 0
        bonus = replay_move(beam, &s, turn, arrival)
        best_endings(ctx, &s, current_access(beam, &s, entry, &access), arrival, bonus, beam.sites, &few)
        for k in range(few.count):
            keep_if_best(&beam.turns[turn], ranked(&few, k), ranked(&few, k).value)
        if must_stop(&ctx.stop):
            return False
    return True


cdef bint play_turns(Beam* beam) noexcept nogil:
    cdef const Conditions* conditions = beam.query.conditions
    cdef const Move* move
    cdef State* s
    cdef float unit = beam.ctx.map.unit, bonus
    cdef int count = 1, turn, i
    for turn in range(beam.first, TURNS):
        if not play_turn(beam, turn, count):
            return False
        count = beam.turns[turn].count if turn + 1 < TURNS else 0
        for i in range(count):
            move = ranked(&beam.turns[turn], i)
            s = &beam.spare[i].state
            bonus = replay_move(beam, s, turn, move)
            beam.spare[i].met = beam.entries[move.parent].met
            if conditions != NULL:
                bonus += unit * units_for(conditions, move.card, move.steps, move.count, &beam.spare[i].met)
            finish_entry(
                beam, &beam.spare[i], bonus, time_of(s, beam.ctx.map.board, beam.seat, turn, move.card)
            )
        beam.entries, beam.spare = beam.spare, beam.entries
    return True


cdef int backtrack(const Beam* beam, int last, int rank, RoundPlan* line) noexcept nogil:
    """Writes the line that ends in an entry, and returns the rank of its first move."""
    cdef int turn
    line.first, line.last, line.value = beam.first, last + 1, ranked(&beam.turns[last], rank).value
    for turn in range(last, beam.first - 1, -1):
        line.moves[turn] = ranked(&beam.turns[turn], rank)[0]
        line.cards[turn] = line.moves[turn].card
        if turn > beam.first:
            rank = line.moves[turn].parent
    return rank


cdef int collect_plans(const Beam* beam, const Player* p, int most, RoundPlan* out) noexcept nogil:
    cdef int keys[64]
    cdef int count = 0, last, rank, key, i
    cdef RoundPlan line
    memset(&line, 0, sizeof(RoundPlan))
    memcpy(line.cards, p.cards, TURNS)
    # Once the cards are laid, also offer first moves whose later turns dropped out of the beam.
    for last in range(TURNS - 1, beam.first - 1 if p.laid == TURNS else TURNS - 2, -1):
        for rank in range(beam.turns[last].count):
            key = backtrack(beam, last, rank, &line)
            if p.laid < TURNS:
                key = 0
                for i in range(TURNS):
                    key = key * MAX_COURSES + line.cards[i]
            for i in range(count):
                if keys[i] == key:
                    break
            else:
                if last < TURNS - 1:
                    line.value = out[count - 1].value
                keys[count], out[count] = key, line
                count += 1
                if count == most:
                    return count
    return count


cdef int next_turn(const State* s, int seat, bint* under_way) noexcept nogil:
    """The seat's first turn that is not over, and whether it has begun."""
    cdef int place = 0
    under_way[0] = False
    if s.phase != TURN:
        return 0 if s.phase == PLANNING else s.turn
    while s.order[place] != seat:
        place += 1
    under_way[0] = place == s.place and s.stage != DONE
    return s.turn + (place <= s.place and not under_way[0])


cdef void init_beam(Beam* beam, const State* s, Entry* entry) noexcept nogil:
    cdef Player* p = &entry.state.players[beam.seat]
    copy_state(&entry.state, s)
    memset(&entry.state.draft, 0, sizeof(Step))
    beam.first, entry.met = next_turn(s, beam.seat, &beam.under_way), beam.query.met
    if s.phase == TURN:
        entry.state.ask = ASK_STEP
    if beam.query.start != NULL:
        p.laid = TURNS
        memcpy(p.cards, beam.query.start.cards, TURNS)
    # The beam chooses the cards that are unknown.
    while p.laid and p.cards[p.laid - 1] == UNKNOWN:
        p.laid -= 1
        p.cards[p.laid] = 0
    finish_entry(beam, entry, 0, -1)


cdef int beam_search(
    SearchContext* ctx, const State* s, BeamQuery query, int most, RoundPlan* out
) noexcept nogil:
    cdef Beam beam
    cdef Player player
    cdef int seat = query.seat, width = query.width
    cdef int moves = (TURNS + ENDINGS) * width, count = 1, turn
    cdef Entry* entries = <Entry*>malloc(2 * width * sizeof(Entry) + moves * (sizeof(Move) + sizeof(Rank)))
    if entries == NULL:
        return -1
    cdef Move* pool = <Move*>(entries + 2 * width)
    cdef Rank* ranks = <Rank*>(pool + moves)
    beam.ctx, beam.seat = ctx, seat
    beam.sites = 3 if width < ctx.params.wide_beam else 4 if width < 256 else 8
    beam.query, beam.entries, beam.spare = query, entries, entries + width
    beam.landed = top_moves(width, ranks, pool)
    for turn in range(TURNS):
        moves = (turn + 1) * width
        beam.turns[turn] = top_moves(width, ranks + moves, pool + moves)
    beam.turns[TURNS - 1].most *= ENDINGS
    init_beam(&beam, s, entries)
    if beam.first == TURNS:
        memset(out, 0, sizeof(RoundPlan))
        memcpy(out.cards, s.players[seat].cards, TURNS)
        out.first = out.last = TURNS
        out.value = evaluate_state(ctx, s, seat)
    else:
        player = entries.state.players[seat]
        ctx.conditions = query.conditions
        count = collect_plans(&beam, &player, min(most, 64), out) if play_turns(&beam) else 0
        ctx.conditions = NULL
    free(entries)
    return count


cdef int first_illegal(
    SearchContext* ctx, const State* start, int seat, const RoundPlan* line, int played, float* value
) noexcept nogil:
    cdef const Board* b = ctx.map.board
    cdef State s
    cdef Player* p = &s.players[seat]
    cdef MarketAccess access
    cdef MomentInfo info
    cdef const Move* move
    cdef bint under_way
    cdef int first = next_turn(start, seat, &under_way), turn, count, i
    copy_state(&s, start)
    memset(&s.draft, 0, sizeof(Step))
    memcpy(p.cards, line.cards, TURNS)
    p.laid, s.ask = TURNS, ASK_STEP
    for turn in range(first, TURNS):
        if turn > first or not under_way:
            s.turn, played = turn, 0
            begin_alone(&s, b, seat)
        move = &line.moves[turn]
        count = move.count if turn < line.last else 0
        for i in range(played, count):
            ctx.stop.work += 1
            s.wager = s.winnings = 0
            forget_draw(&s)
            if not play_if_legal(&s, b, &move.steps[i]):
                return turn * MOVE_STEPS + i
        if s.stage != DONE and not may_pass(s.stage, special_in_play(&s, b, p)):
            return turn * MOVE_STEPS + min(count, MOVE_STEPS - 1)
    if value != NULL:
        s.wager = s.winnings = 0
        find_access(ctx.map, &s, seat, &access)
        describe_moment(ctx.map, &s, seat, Moment(turns=TURNS * s.round, acting=False, begun=False), &info)
        value[0] = (<Evaluator>ctx.evaluator).evaluate(&s, seat, &access, &info)
    return -1


cdef u64 hash_plan(const RoundPlan* line, int first) noexcept nogil:
    cdef u64 key = 0
    cdef Step step
    cdef int turn, i
    for turn in range(TURNS):
        key = mix64(key + line.cards[turn] + 1)
        for i in range(line.moves[turn].count if first <= turn < line.last else 0):
            step = line.moves[turn].steps[i]
            if step.kind != DO_PASS:
                key = mix64(key ^ hash_words(&step, sizeof(Step) >> 3))
    return key
