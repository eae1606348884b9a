import pytest

import kingsolve
from tests.rules.settings import small_map

from .playing import decisions, expectimax


@pytest.mark.parametrize("players", [2, 3])
def test_pruning_and_the_table_change_only_the_work(players):
    nodes = dict.fromkeys([(False, False), (True, False), (False, True), (True, True)], 0)
    start = kingsolve.new_game(players, map=small_map(7), standard=True, setup=False)
    for state in decisions(start, players)[:: 6 * players]:
        # Two turns across a market are slow without the table.
        depth = 2 if players == 2 and state.position.turn != 4 and state.phase in ("planning", "turn") else 1
        found = []
        for prune, table in nodes:
            search = expectimax(lines=3, prune=prune, table=table, beam=4, tiles=None)
            analysis = search.search(state, depth=depth)
            nodes[prune, table] += analysis.nodes
            found.append(analysis.value)
        assert found == pytest.approx([found[0]] * 4, abs=1e-9)
    assert nodes[False, True] < nodes[False, False]
    assert (nodes[True, False] < nodes[False, False]) == (players == 2)


def test_it_deepens_a_turn_at_a_time():
    analysis = expectimax(beam=4).search(kingsolve.new_game(seed=1), depth=3)
    assert [(done.turns, done.complete) for done in analysis.iterations] == [(1, True), (2, True), (3, True)]
    depths = [done.depth for done in analysis.iterations]
    assert depths == sorted(set(depths))
    assert (analysis.turns, analysis.depth, analysis.best) == (3, depths[-1], analysis.iterations[-1].best)
    assert sum(step.do == "fly" for _, step in analysis.line) == 6


def test_whatever_is_left_out_is_named():
    state = kingsolve.new_game(seed=1)
    named = expectimax(lines=2, width=1, rival_width=1, cards=1, beam=4).search(state, depth=5).selective
    assert named == (
        "lines=2, from a beam of width 4",
        "width=1",
        "rival_width=1",
        "cards=1",
        "tiles=1",
        "own cards of a later round drawn by the policy",
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"lines": 49}, "lines: 49"),
        ({"width": 17}, "width: 17"),
        ({"rival_width": 0}, "rival_width: 0"),
        ({"cards": 2.5}, "cards: 2.5"),
        ({"beam": 4097}, "beam: 4097"),
        ({"policy": "unifrom"}, "policy: .*uniform"),
        ({"policy": None}, "policy: "),
        ({"policy": "uniform"}, "cards must be None"),
        ({"value": "fitted-0"}, "fitted-0"),
        ({"value": 5}, "value"),
    ],
)
def test_bad_options(options, words):
    with pytest.raises(kingsolve.BadInput, match=words):
        kingsolve.Expectimax(**options)
