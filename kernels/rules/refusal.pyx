"""Finds the rule that an illegal step breaks. Move generation alone decides whether a step is legal.

Each reason code has its message in kingsolve/game/refusal.py.
"""

from kingsolve._kernels.core.bits cimport bit, u16
from kingsolve._kernels.core.board cimport (
    AURELIA, COREY, ELI, EVA, MAX_DEPOTS, NONE, TOP_LEVEL, Board, city_pair,
)
from kingsolve._kernels.core.codes cimport MAX_CHOICES
from kingsolve._kernels.core.state cimport (
    ASK_CARD, ASK_CARGO, ASK_CHARACTER, ASK_COUNT, ASK_DEMAND, ASK_DESTINATION, ASK_DISGUISE, ASK_EXTRA_CARD,
    ASK_GOOD, ASK_INTO, ASK_KEEP, ASK_LANDING, ASK_MARKET, ASK_NOTHING, ASK_PLACE, ASK_REVEAL, ASK_RIVAL,
    ASK_SITE_LINK, ASK_SOURCE, ASK_START, ASK_STEP, ASK_STOP, ASK_TEAM, ASK_TILE, ASK_TRACK_DEPOT, ASK_WAGER,
    ASK_WAGER_RESULT, DO_ADJUST, DO_AIRSHIP, DO_BUILD, DO_FLY, DO_GIVE_UP, DO_LOAD, DO_PASS, DO_REFLY,
    DO_SHIP, DO_START, DO_STEAL, DO_TRACK, DO_TRAIN, DO_TRANSFORM, DO_UNLOAD, THEFT, Depot, Player, State,
    Step, depot_at, depot_on, link_at, link_ends, owner_at, wanted,
)
from kingsolve._kernels.rules.apply cimport may_act, may_fly, may_transfer
from kingsolve._kernels.rules.game cimport Game, step_from_dict
from kingsolve._kernels.rules.movegen cimport legal_choices
from kingsolve._kernels.rules.step cimport draft_step, kind_asked

_OUTSIDE_A_TURN = {
    ASK_START: "start", ASK_TEAM: "deal", ASK_MARKET: "market_tile", ASK_TILE: "city_tile",
    ASK_REVEAL: "reveal", ASK_WAGER_RESULT: "wager_result", ASK_CARD: "card", ASK_CHARACTER: "character",
    ASK_KEEP: "keep", ASK_SITE_LINK: "opening_depot", ASK_PLACE: "give_up",
}
# The questions that can be failed in only one way.
_BY_QUESTION = {
    ASK_RIVAL: "no_victim", ASK_PLACE: "no_good_or_room", ASK_GOOD: "no_good", ASK_INTO: "same_good",
    ASK_EXTRA_CARD: "extra_card", ASK_DISGUISE: "disguise", ASK_WAGER: "wager", ASK_DEMAND: "new_demand",
    ASK_TRACK_DEPOT: "track_depot",
}


def refusal(Game game not None, dict fields not None):
    """The reason code for an illegal step, and the price, count, good or card that its message quotes."""
    cdef const State* s = &game.state
    cdef Step step = step_from_dict(fields)
    cdef State stuck = game.state
    if s.ask == ASK_NOTHING:
        return "game_over", 0
    if s.ask != ASK_STEP:
        return ("bad_" if step.kind == kind_asked(s) else "awaiting_") + _OUTSIDE_A_TURN[s.ask], 0
    draft_step(&stuck, game.board, &step)
    reason = timing(s.stage, step.kind) or within_turn(&stuck, game.board, &s.players[s.mover], &step)
    return reason if isinstance(reason, tuple) else (reason, 0)


cdef timing(int stage, int kind):
    if DO_START <= kind <= DO_GIVE_UP:
        return "turn_under_way"
    if kind == DO_STEAL:
        return None if stage == THEFT else "no_theft_due"
    if kind == DO_LOAD or kind == DO_UNLOAD:
        return None if may_transfer(stage) else "no_transfer_due"
    if kind == DO_FLY:
        return None if may_fly(stage) else "already_flown"
    if may_fly(stage):
        return "flight_due"
    if kind == DO_PASS:
        return "action_due"
    return None if may_act(stage) else "already_acted"


cdef within_turn(const State* s, const Board* b, const Player* p, const Step* step):
    """`s` asks the first question that the step has no legal answer to."""
    cdef u16 choices[MAX_CHOICES]
    cdef int kind = step.kind
    if kind == DO_SHIP and s.ask != ASK_STEP and step.other_good and (p.character != COREY or not p.tokens):
        return "not_corey"
    if s.ask in _BY_QUESTION:
        return _BY_QUESTION[s.ask]
    if s.ask == ASK_COUNT:
        code = "load_count" if kind == DO_LOAD else "unload_count" if kind == DO_UNLOAD else "ship_count"
        return code, s.draft.count + legal_choices(s, b, choices)
    if kind == DO_FLY or s.ask == ASK_LANDING:
        if b.city_at[step.to] != NONE:
            return "flight_to_city"
        return "out_of_range", p.cards[s.turn] if kind == DO_FLY else step.which
    if kind == DO_UNLOAD:
        return "unload_without_depot" if depot_at(p, p.ship) == NULL else "not_in_hold"
    if kind == DO_LOAD and s.ask != ASK_STEP:
        return "jettison"
    if kind == DO_LOAD:
        no_source = b.factory_at[p.ship] == NONE and depot_at(p, p.ship) == NULL
        return "load_without_source" if no_source else "nothing_to_load"
    if kind == DO_BUILD:
        return building(s, b, p, step.at)
    if kind == DO_AIRSHIP:
        return "top_level" if p.airship == TOP_LEVEL else ("upgrade_cost", b.airship_price[p.airship + 1])
    if kind == DO_TRAIN:
        return "top_level" if p.train == TOP_LEVEL else ("upgrade_cost", b.train_price[p.train + 1])
    if kind == DO_SHIP:
        return shipment(s, b, p, step)
    if kind == DO_ADJUST:
        return "not_a_neighbour"
    if kind == DO_STEAL:
        return "no_victim_or_room"
    cdef int owner = AURELIA if kind == DO_TRANSFORM else EVA if kind == DO_TRACK else ELI
    if p.character != owner:
        return "wrong_character", owner
    if kind == DO_REFLY:
        return "extra_card"
    if not p.tokens:
        return "no_token"
    return track(s, b, p, step) if kind == DO_TRACK else "no_good_or_room"


cdef building(const State* s, const Board* b, const Player* p, int at):
    if link_at(s, b, at) == NONE:
        return "not_rail"
    if p.depot_count == MAX_DEPOTS:
        return "no_depot_left"
    if owner_at(s, at) != NONE:
        return "hex_taken"
    return "depot_cost" if depot_on(p, link_at(s, b, at)) == NULL else "second_depot_on_link"


cdef shipment(const State* s, const Board* b, const Player* p, const Step* step):
    cdef const Depot* source = depot_at(p, step.at)
    if s.ask == ASK_NOTHING:  # the shipment is legal, but not the ability that it uses
        if not step.city:
            return "ability_needs_city"
        if step.other_good != s.draft.other_good:
            return "disguise"
        if step.withhold != s.draft.withhold:
            return "not_bishop"
        return "not_sebastian" if step.wager != s.draft.wager else "no_new_demand"
    if s.ask not in (ASK_STEP, ASK_SOURCE, ASK_CARGO, ASK_DESTINATION):
        return "too_many_stops" if s.ask == ASK_STOP and step.stops >= p.train else "bad_route"
    if source == NULL:
        return "ship_without_depot"
    if not source.goods[step.good] and not step.other_good:
        return "not_in_depot"
    if not step.city:
        return "bad_destination" if depot_at(p, step.to) == NULL or step.to == step.at else "no_route"
    if not s.room[step.city - 1]:
        return "city_closed"
    good = wanted(s, b, step.city - 1)
    return "no_route" if good == step.good else ("not_wanted", good)


cdef track(const State* s, const Board* b, const Player* p, const Step* step):
    cdef int price = step.stops * b.money.track_hex, link
    for link in range(b.links + s.tracks):
        if city_pair(link_ends(s, b, link)) == bit(step.which) | bit(step.city - 1):
            return "already_joined"
    if p.depot_count == MAX_DEPOTS:
        return "track_without_depot"
    if step.stops > p.tokens:
        return "track_tokens"
    return ("track_cost", price) if price > p.cash else "track_path"
