import pickle
from dataclasses import fields

import pytest

import kingsolve
from kingsolve import Expectimax, Mcts, SearchParams
from kingsolve.bots.spec import parse_bot
from kingsolve.formats.read import EXAMPLE


def test_a_parameter_reaches_the_kernels():
    def nodes(**params):
        return Mcts(params=SearchParams(**params)).search(EXAMPLE, work=60_000, seed=1).nodes

    assert nodes() == Mcts().search(EXAMPLE, work=60_000, seed=1).nodes != nodes(widen_after=1)


def test_with_the_whole_weight_on_winning_the_utility_is_the_chance():
    best = Expectimax(beam=4, params=SearchParams(win_weight=1)).search(EXAMPLE, depth=1).best
    assert best.value == pytest.approx(best.win_chance)


@pytest.mark.parametrize("end", [0, 1])
def test_the_searches_run_with_every_parameter_at_an_end_of_its_range(end):
    ends = {param.name: param.metadata["range"][end] for param in fields(SearchParams)}
    options = ",".join(f"{name}={value}" for name, value in ends.items())
    state = kingsolve.load(EXAMPLE)
    for bot in ("mcts", "expectimax", "best"):
        step = parse_bot(f"{bot}:{options}").make().choose(state, kingsolve.Limits(work=5000))
        assert step in state.legal_moves()


@pytest.mark.parametrize("option", ["tree_width=17", "tree_width=1.5", "explore=nan", "explore=much"])
def test_a_bot_with_a_bad_parameter_is_refused(option):
    with pytest.raises(kingsolve.BadInput, match=option.split("=")[0]):
        parse_bot(f"mcts:{option}")


def test_a_pickle_keeps_the_parameters_and_checks_them():
    params = SearchParams(tree_width=3)
    assert pickle.loads(pickle.dumps(Expectimax(params=params))).params == params
    object.__setattr__(params, "tree_width", 1000)
    with pytest.raises(kingsolve.BadInput, match="tree_width"):
        pickle.loads(pickle.dumps(params))
