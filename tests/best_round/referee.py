"""Both engines on one question, with the reference as the referee of their plans."""

import json
from dataclasses import dataclass, field
from pathlib import Path

import kingsolve
from kingsolve.game.objective import make_objective
from kingsolve.game.round_problem import RoundProblem
from tests import reference
from tests.reference.choices import path_fits
from tests.reference.effects import begin_turn
from tests.reference.rounds import Measure, certain_steps, final_value, take_certain_step
from tests.reference.table import card_order

from .positions import Question

ENGINES = ("search", "cpsat")


def measure(question, plan):
    """Like the reference's `measure_plan`, but from any moment of the round."""
    game, seat = reference.load(question.position), question.seat
    me, cards = game.players[seat], [turn["card"] for turn in plan["turns"]]
    assert plan["player"] == seat
    if cards[: len(me.cards)] != me.cards:
        raise reference.Illegal(f"{cards} do not begin with the laid cards, {me.cards}")
    if game.phase == "planning":
        return reference.measure_plan(game, plan, question.objective)
    begun, stage = game.turn, game.stage
    if game.phase == "reveal":
        begun, stage = begun - 1, "done"
    elif game.seat != seat:
        order = card_order(game)
        begun, stage = begun - (order.index(seat) > order.index(game.seat)), "done"
    game.phase, game.seat, game.pending = "turn", seat, {}
    for game.turn, turn in enumerate(plan["turns"], start=1):
        if game.turn == begun:
            game.stage = stage
        elif game.turn < begun or not begin_turn(game, seat):
            game.stage = "done"
        for step in turn["steps"]:
            plain = reference.canonical(game, step)
            if plain not in certain_steps(game) or ("path" in step and not path_fits(game, step)):
                raise reference.Illegal(f"turn {game.turn}: {step}")
            take_certain_step(game, plain)
        if game.stage != "done" and {"do": "pass"} not in certain_steps(game):
            raise reference.Illegal(f"turn {game.turn} stops at {game.stage}")
    return Measure(*(final_value(game, seat, goal) for goal in ("score", "cash", question.objective)))


def checked(question, engine, **options):
    """The engine's solution, once the reference has replayed each of its plans to the same figures."""
    solution = question.solve(engine, **options)
    for plan in (solution, *solution.alternatives):
        found = measure(question, plan.to_dict())
        assert found == (plan.score, plan.cash, plan.value), f"the reference finds {found}: {plan.to_dict()}"
        assert plan.bound >= plan.value
    return solution


@dataclass
class Verdict:
    solutions: dict = field(default_factory=dict)
    faults: list = field(default_factory=list)

    @property
    def unproved(self):
        return [engine for engine, solution in self.solutions.items() if solution.status != "optimal"]


def compare(question, time_limit=None):
    """A plan that the reference accepts, and that beats an engine's bound, shows that engine to be wrong."""
    verdict = Verdict()
    for engine in ENGINES:
        try:
            verdict.solutions[engine] = checked(question, engine, time_limit=time_limit)
        except Exception as error:
            verdict.faults.append(f"{engine}: {type(error).__name__}: {error}")
    for engine, solution in verdict.solutions.items():
        for rival, other in verdict.solutions.items():
            if other.value > solution.bound:
                verdict.faults.append(
                    f"{engine} says at most {solution.bound}, but {rival} reaches {other.value}: "
                    + json.dumps(other.to_dict()["turns"])
                )
    return verdict


def save_question(question, folder):
    """A position file that `kingsolve solve` reads, and beside it what was asked."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{question.name}.json"
    path.write_text(json.dumps(question.position) + "\n")
    asked = {"seat": question.seat, "objective": question.objective, "assist": question.assist}
    path.with_suffix(".asked").write_text(json.dumps(asked) + "\n")
    return path


def read_question(path):
    return Question(
        path.stem, json.loads(path.read_text()), **json.loads(path.with_suffix(".asked").read_text())
    )


def disagreements(pattern="*"):
    folder = Path(__file__).parent / "disagreements"
    return [read_question(path) for path in sorted(folder.glob(f"{pattern}.json"))]


def proved(question, engine, **options):
    solution = checked(question, engine, **options)
    assert (solution.status, solution.bound) == ("optimal", solution.value)
    return solution


def enumerated(question):
    """The optimum, by trying everything in the reference."""
    return reference.best_round(reference.load(question.position), question.seat, question.objective)


def round_of(question):
    state = kingsolve.load(question.position)
    return RoundProblem(state, question.seat, make_objective(question.objective, state.edition, state.round))
