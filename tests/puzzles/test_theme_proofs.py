"""Which themes a position needs, against trying every plan on the reference rules."""

import pytest

import kingsolve
from kingsolve.best_round.cpsat.solver import can_reach
from kingsolve.game.round_problem import RoundProblem
from kingsolve.game.state import after
from kingsolve.puzzles import THEMES, load_puzzle
from kingsolve.puzzles.collection import stated_puzzle
from kingsolve.puzzles.themes import necessary_themes
from tests import reference
from tests.best_round.cpsat.model_cases import under_way
from tests.reference import rounds
from tests.reference.effects import begin_turn

PROVABLE = [theme for theme in THEMES if theme != "plain-haul"]
NO_PLAN = -1


def uses_ability(game, me, step):
    if me.character == "isaac":
        return game.stage in ("second_transfer", "second_action") and step["do"] not in (
            "load",
            "unload",
            "pass",
        )
    if me.character == "clint" and step["do"] == "fly":
        speeds = game.hand(me)[me.cards[game.turn - 1]].speeds
        return not any(step["to"] in game.board.landings(me.ship, speed, 1) for speed in speeds)
    own_step = step["do"] in ("transform", "track", "refly") or "withhold" in step or "disguise" in step
    return own_step or game.stage == "takeoff"


def uses(theme, start, game, step, sold):
    me, first, do = game.players[0], start.players[0], step["do"]
    stops = [step["from"], *step["via"]] if do == "ship" else []
    tracks = {at for link in game.tracks for at in link.hexes} - {at for k in start.tracks for at in k.hexes}
    match theme:
        case "ability":
            return uses_ability(game, me, step)
        case "depot-relay":
            return do == "ship" and step["to"] in me.depots
        case "jettison":
            return "jettison" in step
        case "theft":
            return do == "steal"
        case "reload":
            return do == "load" and me.ship in me.depots
        case "upgrade-first":
            return len(stops) > first.train
        case "toll-route":
            charged = game.edition.money["toll"] and me.character != "thaddeus"
            return charged and any(at not in me.depots for at in stops)
        case "new-depot":
            return any(at in me.depots and at not in first.depots and at not in tracks for at in stops)
        case "split-delivery":
            sells = do == "ship" and step["to"] in game.room
            return sells and any(good == step["good"] and city != step["to"] for city, good in sold)
        case "route-adjustment":
            return do == "adjust"
        case "special-card":
            return do == "fly" and me.cards[game.turn - 1] == "special"
    return False


def without_passive_ability(position):
    """Victor, Ezekiel and Thaddeus lose theirs by a house rule. Flora draws her tiles as Bishop does."""
    me, money = position["players"][0], position["edition"].setdefault("money", {})
    me["character"] = {"thaddeus": "ezekiel", "flora": "bishop"}.get(me.get("character"), me.get("character"))
    money.update(victor_discount=0, ezekiel=0)
    return position


def best_without(state, objective, theme):
    position = state.to_dict()
    start = reference.load(without_passive_ability(position) if theme == "ability" else position)
    first, known = start.players[0], {}

    def best(game, sold):
        me = game.players[0]
        if theme == "upgrade-first" and (
            sum(me.hold.values()) > start.capacity(first) or me.diamonds > start.diamond_limit(first)
        ):
            return NO_PLAN
        if game.stage == "done" and game.turn == 4:
            if theme == "final-delivery" and rounds.final_value(game, 0, "cash") > me.cash:
                return NO_PLAN
            return rounds.final_value(game, 0, objective)
        if (key := (rounds._state_key(game), sold)) not in known:
            known[key] = max((best(*child) for child in children(game, sold)), default=NO_PLAN)
        return known[key]

    def children(game, sold):
        if game.stage == "done":
            child = game.copy()
            child.turn += 1
            begin_turn(child, 0)
            yield child, sold
        for step in rounds.certain_steps(game):
            if not uses(theme, start, game, step, sold):
                child = game.copy()
                rounds.take_certain_step(child, step)
                sells = theme == "split-delivery" and step["do"] == "ship" and step["to"] in game.room
                yield child, sold | {(step["to"], step["good"])} if sells else sold

    return best(start, frozenset())


def last_turns(puzzle, turn):
    """The position after following the solution up to this turn, with rivals where they began."""
    state = puzzle.state
    steps = [step for turn in puzzle.solution.turns for step in turn.steps]
    cards = list(puzzle.solution.cards)
    while not (state.to_move == 0 and state.phase == "turn" and state.position.turn >= turn):
        moves = state.legal_moves()
        idle = next((move for move in moves if move.do in ("pass", "funds")), moves[0])
        if state.to_move == 0 and state.phase == "planning":
            state.apply({"do": "plan", "card": cards.pop(0)})
        elif state.to_move == 0 and state.phase == "turn" and after(state, steps[0]):
            state.apply(steps.pop(0))
        else:
            state.apply(idle)
    position = state.to_dict()
    for rival, before in zip(position["players"][1:], puzzle.state.players[1:], strict=True):
        rival["ship"] = before.ship
    return kingsolve.load(position)


def check(state, objective, themes):
    problem = RoundProblem(state, 0, objective)
    optimum = reference.best_round(reference.load(state.to_dict()), 0, objective)
    values = {theme: best_without(state, objective, theme) for theme in themes}
    needed = tuple(theme for theme in themes if values[theme] < optimum)
    assert necessary_themes(problem, optimum, themes) == needed
    for theme in set(needed) - {"final-delivery"}:  # below the optimum, the model may claim too little income
        assert can_reach(problem, values[theme], theme) == (values[theme] != NO_PLAN), theme
        assert not can_reach(problem, values[theme] + 1, theme), theme
    return needed


@pytest.mark.parametrize(
    ("theme", "name", "turn"),
    [
        ("depot-relay", "lm5xlr", 4),
        ("jettison", "q4xnqq", 3),
        ("reload", "rllxr5", 3),
        ("upgrade-first", "cua7fx", 3),
        ("toll-route", "iqgorm", 4),
        ("new-depot", "dvz5jt", 3),
        ("route-adjustment", "t3pmm6", 4),
        ("special-card", "dvz5jt", 4),
        ("final-delivery", "ijo73c", 4),
        *(("ability", name, 3) for name in ("blaifu", "o4hsqf", "k2wzcg", "umvc7u", "gnmo32", "m5r7ci")),
        *(("ability", name, 4) for name in ("pkcbgv", "rzmhao", "kj4tan", "vufrzi", "ukp7ia")),
    ],
)
def test_the_last_turns_of_a_puzzle_need_its_theme(theme, name, turn):
    puzzle = stated_puzzle(name)
    assert check(last_turns(puzzle, turn), puzzle.objective, [theme]) == (theme,)


@pytest.mark.parametrize("seed", range(0, 33, 3))
def test_random_endings_with_house_rules_and_weights(seed):
    state, objective = under_way(seed)
    if state.phase == "turn":
        check(state, objective, PROVABLE[:-1])


@pytest.mark.parametrize("name", ["ktyjj4", "moqxx2", "kjhk3h", "v2d3yo"])
def test_the_special_card_is_a_theme_just_if_forbidding_it_costs(name):
    puzzle = load_puzzle(name)
    assert "special" in puzzle.solution.cards
    what_if = kingsolve.WhatIf(forbid_cards=["special"])
    costs = kingsolve.solve_round(puzzle.state, puzzle.objective, what_if=what_if).value < puzzle.optimum
    assert ("special-card" in puzzle.themes) == costs


@pytest.mark.parametrize("name", ["5tqufd", "znljow"])
def test_a_needless_jettison_is_neither_hinted_nor_explained(name):
    puzzle = load_puzzle(name)
    assert "jettison" in puzzle.notation
    assert "jettison" not in puzzle.themes
    assert "worth keeping" not in puzzle.hints[0]
    assert "thrown out" not in puzzle.explanation
