import random
from itertools import permutations

import pytest

from kingsolve import BadInput, IllegalMove
from kingsolve.best_round.incumbent import trivial_bound
from kingsolve.best_round.solve import Solver
from kingsolve.game.plan import Turn
from kingsolve.game.round_problem import RoundProblem
from kingsolve.notation.plans import free_cards, write_notation
from kingsolve.puzzles import Attempt, load_puzzle
from kingsolve.puzzles.attempt import best_rest
from kingsolve.puzzles.puzzle import summary_of
from kingsolve.search.budget import Budget
from tests.best_round.positions import CHARACTERS, planning_position, play_into_round
from tests.game.games import EXAMPLE
from tests.notation.test_notation import BEST, random_plan, round_of

LINES = BEST.split("\n")


@pytest.fixture(scope="module")
def puzzle():
    return load_puzzle(EXAMPLE)


def attempted(puzzle, *lines):
    attempt = Attempt(puzzle)
    for line in lines:
        attempt.say(line)
    return attempt


def by_every_hand(problem, turns):
    """The best rest, by laying the later cards in every way and solving each as an ordinary position."""
    values, hands = [], {}
    for later in permutations(free_cards(problem, turns), 4 - len(turns)):
        hands.setdefault(tuple((c.id == "special", c.speed, c.diamonds) for c in later), later)
    for later in hands.values():
        state = problem.start()
        for index, card in enumerate([*(turn.card for turn in turns), *(card.id for card in later)]):
            problem.lay(state, index, card)
        for index, turn in enumerate(turns):
            list(problem.play_turn(state, index, turn))
        if state.is_over:
            values.append(problem.replay([*turns, *(Turn(card.id) for card in later)]).value)
        else:
            values.append(
                next(
                    Solver("search").ranking(RoundProblem(state, problem.seat, problem.objective), Budget())
                ).value
            )
    return max(values)


@pytest.mark.parametrize("character", CHARACTERS)
def test_the_best_rest_is_that_of_the_best_later_cards(character):
    rng = random.Random(character)
    problem = round_of(*planning_position(rng, "pocket", character))
    known = problem.replay(random_plan(problem, rng).turns)
    for played in (2, 3):
        best, bound = best_rest(problem, known, played, trivial_bound(problem), Budget())
        assert best.plan.turns[:played] == known.plan.turns[:played]
        assert best.value == bound == by_every_hand(problem, known.plan.turns[:played])


@pytest.mark.parametrize("seed", range(15))
def test_any_plan_can_be_played_and_its_losses_add_up(seed):
    rng = random.Random(seed)
    position, seat = planning_position(rng, "tiny", CHARACTERS[seed])
    puzzle = load_puzzle(play_into_round(rng, position, seat) if seed % 3 == 0 else position, player=seat)
    problem = summary_of(puzzle).problem
    plan, attempt = random_plan(problem, rng), Attempt(puzzle)
    while not attempt.is_over:
        assert attempt.choices()
        attempt.say(write_notation(problem, plan).split("\n")[len(attempt.turns)])
    review = attempt.review(None)
    assert attempt.plan == plan and review.value == problem.replay(plan.turns).value
    assert sum(loss.least for loss in review.losses) == puzzle.optimum - review.value
    assert all(loss.least == loss.most for loss in review.losses)


def test_another_plan_with_the_optimum_is_right(puzzle):
    attempt = attempted(puzzle, BEST.replace("1a", "1b"))
    assert attempt.plan.turns != puzzle.solution.turns
    assert str(attempt.review()) == "Solved: 56 is the optimum."


def test_the_turn_that_lost_the_points_is_named(puzzle):
    review = attempted(puzzle, *LINES[:3], "B2 unload all ship 3 Camden").review()
    [loss] = review.losses
    assert (loss.turn, loss.least, loss.most, review.solved) == (
        4,
        56 - review.value,
        56 - review.value,
        False,
    )
    assert loss.better.startswith("\n".join(LINES[:3])) and puzzle.check(loss.better).solved


def test_a_proof_that_runs_out_of_time_gives_a_range_that_holds(puzzle):
    attempt = attempted(puzzle, "C2 funds / B2 funds / A4 funds / B2 funds")
    proved, hasty = ({loss.turn: loss for loss in attempt.review(limit).losses} for limit in (None, 0))
    assert len(proved) > 1 and all(
        hasty[n].least <= loss.least <= hasty[n].most for n, loss in proved.items()
    )
    assert "ran out of time" in str(attempt.review(0)) and "ran out" not in str(attempt.review(None))


def test_a_turn_in_parts_offers_each_step_and_stays_open_for_a_transfer(puzzle):
    attempt = attempted(puzzle, *LINES[:2], "3c")
    assert attempt.choices().split()[0] == "fly"
    attempt.say("B2")
    assert "unload    1 food" in attempt.choices()
    attempt.say("unload all adjust C2")
    assert len(attempt.turns) == 2 and "load" in attempt.choices()
    with pytest.raises(IllegalMove, match="has begun"):
        attempt.say("1a B2")
    attempt.say("pass")
    assert attempt.notation.endswith("adjust C2") and attempt.undo()
    attempt.say("load all")
    assert attempt.notation == "\n".join(LINES[:3])


def test_a_refused_line_changes_nothing_and_undo_goes_back_to_the_start(puzzle):
    attempt = attempted(puzzle, LINES[0])
    for line in (LINES[0], "D4 unload 9", "D4 funds / Z9 funds", "Blue: D4 funds", "", "forfeit funds"):
        with pytest.raises((BadInput, IllegalMove)):
            attempt.say(line)
    with pytest.raises(IllegalMove, match="not over"):
        attempt.review()
    assert attempt.notation == LINES[0]
    assert [attempt.undo(), attempt.undo(), attempt.turns] == [True, False, ()]


def test_the_hints_come_in_order(puzzle):
    attempt = Attempt(puzzle)
    hints = [attempt.hint().partition(": ")[2] for _ in range(len(puzzle.hints) + 1)]
    assert hints == [*puzzle.hints, puzzle.hints[-1]]
