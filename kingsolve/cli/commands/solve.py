"""``kingsolve solve``"""

import signal
from dataclasses import replace
from typing import Any

import click

import kingsolve
from kingsolve.best_round.results import Solution
from kingsolve.best_round.shortlist import DIFFERENCES
from kingsolve.cli import options
from kingsolve.cli.interrupts import stop_on_interrupt
from kingsolve.cli.output import DONE, FALLS_SHORT, answer, commented, examples, proof_line, save_svg
from kingsolve.cli.what_if import answer_no_plan, pop_what_if, what_if_options
from kingsolve.game.errors import NoPlan


@click.command(
    epilog=examples(
        "solve game.json --objective cash --time-limit 10",
        "solve game.json --engine search --best 3",
        "solve game.json --weight cash=1 --weight depots=10 --weight hold_food=3",
        "solve game.json --fix-card 1=2b --keep-cash 10 --no-building",
    )
)
@options.position
@options.player()
@options.objective
@options.weights
@click.option(
    "--engine",
    type=click.Choice(["cpsat", "search"]),
    default="cpsat",
    show_default=True,
    help="CP-SAT, or the kernels' branch-and-bound. Both are exact.",
)
@options.time_limit(help="Answer after S seconds with the best plan so far.  [default: no limit]")
@options.work
@options.threads
@options.seed(default=0, help="The solver's seed.")
@options.count("--best", default=1, metavar="K", help="Find the K best plans that differ as --differ says.")
@click.option(
    "--differ",
    type=click.Choice(DIFFERENCES),
    default="goods",
    show_default=True,
    help="Plans differ in their deliveries; with goods, or in their factories; with cards, or in cards.",
)
@what_if_options
@options.flag("--no-assist", help="Let CP-SAT work without the kernels' help, which is slower.")
@options.notation
@options.svg("the best plan")
@options.as_json
def solve(
    engine: str, no_assist: bool, notation: bool, svg: str | None, as_json: bool, **settings: Any
) -> int:
    """Find the best round, and prove it.

    The round is measured after upkeep, with rivals doing nothing. From within a round, the rest of it is
    planned. A terminal shows the best value and the bound during the search. Ctrl-C prints the best plan so
    far, but writes no --svg.

    The JSON is a plan that check reads, with objective (score, cash or weights), value, bound (which no plan
    can beat), status (optimal, or feasible if the search ended before its proof), score, cash, engine,
    made_for, seconds (with OR-Tools' import, which the time limit leaves out) and alternatives (from --best).

    The what-ifs for a card, a city or a hex may be repeated. Round 5's final
    delivery does not count for them. If no plan meets them all, the exit status is 1 and the JSON has only
    reason and status: impossible if that is proved, or unknown if a limit came first.

    A value below a puzzle's optimum gives exit status 1. The optimum applies only to the puzzle's own
    objective and player, with no what-if. The JSON then has optimum and optimum_status: proved for a mined
    puzzle, or stated for an author's claim. A mined puzzle that has been edited is not graded.
    """
    request = options.read_round_request(*map(settings.pop, ("position", "player", "objective", "weights")))
    what_if = pop_what_if(settings, request.state.cities)
    if what_if:
        request = replace(request, optimum=None)
    with stop_on_interrupt(signal.SIGINT) as stop:
        try:
            with proof_line() as on_progress:
                settings |= {"player": request.seat, "what_if": what_if, "assist": not no_assist}
                solution = kingsolve.solve_round(
                    request.state, request.objective, engine, stop=stop, on_progress=on_progress, **settings
                )
        except NoPlan as error:
            return answer_no_plan(as_json, error)
        data, grade = solution.to_dict() | request.optimum_keys(), request.grade(solution.value)
        if notation:
            plans = (solution, *solution.alternatives)
            first, *rest = (kingsolve.check_plan(request.state, plan).notation for plan in plans)
            others = (f"\n{text}\n{_value_line(plan)}" for text, plan in zip(rest, plans[1:], strict=True))
            data["notation"] = first
            text = commented(first, str(solution.made_for), _value_line(solution), *grade, *others)
        else:
            text = "\n".join([_describe(solution, settings["best"]), *grade])
        answer(as_json, data, text)
    save_svg(svg, request.state, solution)
    return FALLS_SHORT if request.falls_short(solution.value) else DONE


def _describe(solution: Solution, best: int) -> str:
    plans = [solution, *solution.alternatives]
    parts = [f"{plan}\n{_value_line(plan)}" for plan in plans]
    if best > 1:
        parts = [f"Plan {rank} of {len(plans)}\n{part}" for rank, part in enumerate(parts, 1)]
    return "\n\n".join([*parts, f"Solved by {solution.engine} in {solution.seconds:.2f} s."])


def _value_line(plan: Solution) -> str:
    measure = "Value" if plan.objective == "weights" else plan.objective.title()
    proof = "optimal" if plan.status == "optimal" else f"feasible; the best is at most {plan.bound}"
    return f"{measure} {plan.value}: {proof}."
