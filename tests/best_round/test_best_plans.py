"""The best K plans that really differ."""

import pytest

import kingsolve
from kingsolve.best_round.shortlist import DIFFERENCES, idea_of

from .positions import Question, known, question
from .referee import ENGINES, checked, disagreements, round_of

SOLVERS = [("search", True), ("cpsat", True), ("cpsat", False)]


def ranking(asked, engine, best, differ, assist=True):
    """The values, once the plans are seen to be proved, in order and different."""
    first = checked(asked, engine, best=best, differ=differ, assist=assist)
    plans, problem = (first, *first.alternatives), round_of(asked)
    hand = {card.id: card for card in problem.board.hand(problem.player.team)}

    def card_class(name):
        return name if name == "special" else (hand[name].speed, hand[name].diamonds)

    ideas = [idea_of(problem, plan, differ) for plan in plans]
    assert len({(i.factories, i.deliveries, tuple(map(card_class, i.cards or ()))) for i in ideas}) == len(
        plans
    )
    assert {plan.status for plan in plans} == {"optimal"}
    values = [plan.value for plan in plans]
    assert values == sorted(values, reverse=True)
    return values


@pytest.mark.parametrize("differ", DIFFERENCES)
@pytest.mark.parametrize("name", ["basic-3", "victor-3", "thaddeus-2", "corey-2"])
def test_all_solvers_give_the_same_values(name, differ):
    asked = known(f"pocket/{name}.json")
    search, assisted, alone = (ranking(asked, engine, 3, differ, assist) for engine, assist in SOLVERS)
    assert search == assisted == alone
    assert len(search) > 1


@pytest.mark.parametrize("seed", range(109, 124))
def test_the_same_values_on_seeded_positions(seed):
    asked, differ = question("tiny", seed, varied=True), DIFFERENCES[seed % 3]
    assert ranking(asked, "search", 4, differ) == ranking(asked, "cpsat", 4, differ, assist=False)


@pytest.mark.parametrize(
    ("name", "count", "differ"),
    [("card-orders", 42, "cards"), ("bound-load-shared-by-two-factories", 5, "goods")],
)
def test_no_plan_is_skipped_where_one_once_was(name, count, differ):
    (asked,) = disagreements(name)
    search, assisted, alone = (ranking(asked, engine, count, differ, assist) for engine, assist in SOLVERS)
    assert search == assisted == alone


def test_a_finer_difference_never_lowers_the_runner_up():
    seconds = [ranking(known("example.toml"), "search", 2, differ)[1] for differ in DIFFERENCES]
    assert seconds == sorted(seconds)


@pytest.mark.parametrize("engine", ENGINES)
def test_fewer_plans_when_the_ideas_run_out(engine):
    position = known("pocket/basic-3.json").position | {"factories": {}}
    position["players"][0] |= {"hold": {}, "depots": {}}
    assert len(ranking(Question("no goods", position), engine, 5, "goods")) == 1


@pytest.mark.parametrize("engine", ENGINES)
def test_alternatives_are_written_out_only_when_there_are_any(engine):
    asked = known("pocket/basic-3.json")
    assert "alternatives" not in asked.solve(engine).to_dict()
    assert len(asked.solve(engine, best=2, differ="cards").to_dict()["alternatives"]) == 1


@pytest.mark.parametrize("options", [{"best": 0}, {"best": 1001}, {"best": 2.5}, {"differ": "hexes"}])
def test_bad_requests(options):
    with pytest.raises(kingsolve.BadInput, match=f"^{next(iter(options))}: "):
        known("example.toml").solve("search", **options)
