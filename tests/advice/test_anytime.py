"""The search's promises: what a stop leaves, how plans are ranked, and what it may not know."""

import threading
from itertools import combinations, pairwise

import pytest

import kingsolve
from kingsolve.best_round.shortlist import idea_of
from kingsolve.formats.read import EXAMPLE
from kingsolve.game.round_problem import RoundProblem
from tests.game.games import lay

GAME = kingsolve.new_game(2, 3, standard=True)


class StopAtPoll:
    """An event that is set from its nth reading on, so that no test waits for a clock."""

    def __init__(self, polls):
        self.polls = polls

    def is_set(self):
        self.polls -= 1
        return self.polls < 0


@pytest.mark.parametrize("polls", [10, 25, 40])
def test_a_stopped_search_has_the_answer_of_a_search_of_that_length(polls):
    stopped = kingsolve.suggest_plan(GAME, time_limit=600, seed=1, stop=StopAtPoll(polls))
    limited = kingsolve.suggest_plan(GAME, work=stopped.work + 1, seed=1)
    assert (stopped.turns, stopped.win_chances) == (limited.turns, limited.win_chances)
    assert stopped.simulations == limited.simulations > 1


def test_progress_shows_whole_answers_and_does_not_change_the_result():
    seen, threads = [], set()

    def on_progress(plan):
        seen.append(plan)
        threads.add(threading.current_thread())

    final = kingsolve.suggest_plan(GAME, work=80_000, on_progress=on_progress)
    assert final == kingsolve.suggest_plan(GAME, work=80_000)
    kingsolve.suggest_plan(GAME, work=80_000, on_progress=on_progress, threads=2)
    assert threads == {threading.current_thread()}
    assert all(kingsolve.check_plan(GAME, plan).legal for plan in seen)
    assert seen[0].simulations < final.simulations


def test_an_error_in_on_progress_ends_every_thread():
    before = threading.active_count()
    with pytest.raises(ZeroDivisionError):
        kingsolve.suggest_plan(GAME, time_limit=600, threads=3, on_progress=lambda plan: 1 / 0)
    assert threading.active_count() == before


@pytest.mark.parametrize(("state", "threads"), [(GAME, 1), (EXAMPLE, 1), (EXAMPLE, 2)])
def test_the_best_plans_are_different_in_order_and_on_equal_evidence(state, threads):
    # On a busy machine, one thread can use up a small budget while the other waits to finish a comparison.
    best = kingsolve.suggest_plan(state, work=150_000 if threads == 1 else 900_000, best=5, threads=threads)
    plans = [best, *best.alternatives]
    problem = RoundProblem(kingsolve.load(state) if state is EXAMPLE else state, best.player)
    assert len(plans) == 5 and len({plan.simulations for plan in plans}) == 1
    assert all((a.win_chance, a.lead) >= (b.win_chance, b.lead) for a, b in pairwise(plans))
    assert all(a.cards != b.cards for a, b in combinations(plans, 2))
    assert len({idea_of(problem, plan) for plan in plans}) >= 4
    for plan in plans:
        assert sum(plan.win_chances) == pytest.approx(1) and plan.win_chances[plan.player] == plan.win_chance
        assert 2 <= len(plan.reasons) <= 4


def test_a_rivals_face_down_cards_change_nothing():
    start = kingsolve.new_game(2, 5)
    answers = []
    for hidden in ("2b 2c 1b", "3b 1b 4a"):
        state = lay(start.copy(), "1a 2b 2c 3b", f"1a {hidden}")
        answers.append(kingsolve.suggest_plan(state, player=0, work=30_000))
    assert answers[0] == answers[1] and answers[0].rivals[0].cards[0] == "1a"


@pytest.mark.parametrize("phase", ["characters", "opening"])
def test_set_up_gets_ranked_options(phase):
    state = kingsolve.new_game(2, standard=True, setup=False)
    while state.phase != phase:
        state.apply(state.legal_moves()[0])
    moves = kingsolve.rank_moves(state, work=200_000, best=4)
    assert len(moves) == min(4, len(state.legal_moves()))
    assert all(move.steps[0] in state.legal_moves() and move.simulations > 1 for move in moves)
    assert all(a.win_chance >= b.win_chance and a.steps != b.steps for a, b in pairwise(moves))
