"""Both searches at every kind of decision, on ordinary and odd tables."""

from collections import Counter

import pytest

import kingsolve
from kingsolve._kernels.search.root import Line
from kingsolve.game.names import CHARACTERS, TEAMS
from kingsolve.game.state import board_of
from kingsolve.game.step_packing import encode
from kingsolve.search.budget import Budget
from kingsolve.search.decision import Decision
from kingsolve.search.mcts import new_trees, simulate
from tests.game.largest import largest_position
from tests.rules import tables
from tests.rules.known_cases import EDITION
from tests.rules.settings import setting, small_map

from .playing import VALUE, check, expectimax, mcts, play, replay

ENGINES = pytest.mark.parametrize("engine", [mcts, expectimax])
ODD_TABLES = {
    "four cards": {"edition": EDITION | {"cards": EDITION["cards"][:4]}},
    "only dear cards": {"edition": EDITION | {"cards": [c | {"diamonds": 3} for c in EDITION["cards"]]}},
    "no prices": {"edition": EDITION | {"market": EDITION["market"] | {"track": [0]}}},
    "no points": {"edition": EDITION | {"points": {"dollar": 0, "depot": 0}}},
    "no factories": {"map": tables.MAP | {"factories": {}}},
}


def test_whole_games_with_every_character_and_number_of_players():
    kinds, cast, stages = Counter(), set(), set()
    starts = [kingsolve.new_game(**setting(seed), setup=False) for seed in range(12)]
    for team_mates in (CHARACTERS[::2], CHARACTERS[1::2]):
        starts.append(kingsolve.new_game(7, characters=team_mates, setup=False))
    for seed, start in enumerate(starts):
        for state, analysis in play(start, [mcts(), expectimax()], seed, work=2000, stray=0.25):
            kinds[analysis.engine, analysis.steps[0].do] += 1
            cast.add(state.players[analysis.player].character)
            stages.add(state.position.stage)
    assert cast >= set(CHARACTERS)
    assert stages >= {"takeoff", "flight", "transfer", "action"}
    for kind in ("pick", "place", "plan", "fly", "keep", "give_up"):
        assert kinds["mcts", kind] and kinds["expectimax", kind], kind


@pytest.mark.parametrize("name", ODD_TABLES)
def test_whole_games_on_odd_tables(name):
    keywords = {"map": small_map(7)} | ODD_TABLES[name]
    start = kingsolve.new_game(3, characters=["eli", "isaac", "eva"], setup=False, **keywords)
    assert len(list(play(start, [mcts(), expectimax()], 1, work=1000, stray=0.2))) > 20


def test_a_board_with_no_links_and_one_place_to_land():
    map = {"rows": {"A": [1, 1]}, "cities": {}, "factories": {}, "links": []}
    start = kingsolve.load(tables.position({"ship": "A1"}, {"ship": "A1"}, map=map))
    assert len(list(play(start, [mcts(), expectimax()], 1, work=500))) >= 40


@ENGINES
@pytest.mark.parametrize("cast", [[None] * 2, CHARACTERS[::2], CHARACTERS[1::2]])
def test_the_largest_position(engine, cast):
    state = kingsolve.load(largest_position(cast, upkeep=1000, round=5))
    check(state, engine().search(state, work=20_000, seed=1))


@ENGINES
def test_thousands_of_goods_to_give_up(engine):
    position = largest_position([None] * 2, upkeep=1000) | {"phase": "upkeep"}
    position["players"][0] |= {"cash": 0, "owes": 9000}
    state = kingsolve.load(position)
    analysis = engine().search(state, work=100_000, seed=1)
    check(state, analysis)
    assert [step.do for _, step in analysis.line] == ["give_up"]


@ENGINES
def test_a_player_may_plan_before_its_turn_to_lay(engine):
    state = kingsolve.new_game(3, seed=1)
    state.apply({"do": "plan", "card": "1a"})
    analysis = engine().search(state, player=2, work=5000, seed=1)
    assert (analysis.player, [step.do for step in analysis.steps]) == (2, ["plan"] * 4)
    check(state, analysis)
    rest = engine().search(state, work=5000, seed=1)
    assert (rest.player, len(rest.steps)) == (0, 3)


@ENGINES
@pytest.mark.parametrize(
    ("stage", "character", "card"),
    [
        ("takeoff", "clint", "1a"),
        ("layover", "flora", "special"),
        ("second_flight", "bishop", "special"),
        ("theft", "ezekiel", "special"),
        ("second_transfer", "isaac", "1a"),
        ("second_action", "harvey", "special"),
        ("second_action", "eva", "special"),
        ("last_transfer", "eli", "1a"),
    ],
)
def test_the_rest_of_a_turn(engine, stage, character, card):
    me = {"character": character, "airship": 3, "ship": "A2", "depots": {"C2": {"food": 2}}}
    rival = {"ship": "A2", "hold": {"food": 1}}
    if card == "special":
        me["diamonds"] = EDITION["ships"][list(TEAMS)[CHARACTERS.index(character) // 2]]["special"][
            "diamonds"
        ]
    table = tables.turn(stage, me, rival, card=card, factories={"A2": 2})
    analysis = engine().search(table.state, work=3000, seed=1)
    check(table.state, analysis)
    assert table.play(*analysis.steps).turn_is_over


def test_a_planned_pass_does_not_end_the_next_players_turn():
    """Seat 0 means to stop at A2 and not load. Once seat 1 has emptied it, the turn ends by itself."""
    cards = [{"id": name, "order": 1, "speed": 1, "diamonds": 0} for name in "abcd"]
    me, rival = ({"ship": at, "cards": list("abcd")} for at in ("B1", "A3"))
    keys = {"edition": EDITION | {"cards": cards}, "factories": {"A2": 1}}
    state = tables.turn("action", me, rival, **keys).state
    turns = [[tables.FUNDS], [tables.fly("A1"), tables.adjust("A2"), tables.PASS]]
    moves = [[encode(board_of(state), 0, kingsolve.Step.from_dict(step)) for step in turn] for turn in turns]
    decision = Decision(state, 0, VALUE, Budget(work=1))
    decision.kernel.set_lines([Line(0, [0, 1, 2, 3], 0, moves)])
    [tree] = trees = new_trees(decision, 1, 1)
    simulate(decision, trees, 2, 1)
    line = decision.named(tree.principal_line(0))
    assert [step.do for _, step in line if step.do in ("load", "adjust", "pass")][:2] == ["load", "adjust"]
    replay(state.view(0), line)
