"""``kingsolve solve``"""

from dataclasses import replace
from typing import Any

import click

import kingsolve
from kingsolve.best_round.idea import DIFFERENCES
from kingsolve.best_round.results import Solution
from kingsolve.cli import options
from kingsolve.cli.inputs import given_question
from kingsolve.cli.output import answer, commented
from kingsolve.cli.pictures import save_svg
from kingsolve.cli.status import DONE, FALLS_SHORT, INTERRUPTED
from kingsolve.cli.streams import complain
from kingsolve.cli.waiting import Waiter
from kingsolve.cli.what_if import given_what_if, what_if_options
from kingsolve.game.errors import NoPlan


@click.command(
    epilog=options.examples(
        "solve game.json --objective cash --time-limit 10",
        "solve game.json --engine search --best 3",
        "solve game.json --fix-card 1=2b --keep-cash 10 --no-building",
    )
)
@click.argument("position")
@options.player("the position's to_plan")
@options.objective
@click.option(
    "--engine",
    type=click.Choice(["cpsat", "search"]),
    default="cpsat",
    show_default=True,
    help="CP-SAT, or the kernels' branch-and-bound. Both are exact.",
)
@options.time_limit()
@options.work
@options.threads
@click.option("--seed", type=int, metavar="N", default=0, show_default=True, help="The solver's seed.")
@options.count("--best", "Find the K best plans that really differ.", 1, "K")
@click.option(
    "--differ",
    type=click.Choice(DIFFERENCES),
    default="goods",
    show_default=True,
    help="Plans differ in their deliveries; with goods, or in their factories; with cards, or in cards.",
)
@what_if_options
@click.option("--no-assist", is_flag=True, help="Let CP-SAT work without the kernels' help, which is slower.")
@options.notation
@options.svg
@options.as_json
def solve(
    position: str,
    player: str | None,
    objective: str | None,
    weights: dict[str, int],
    engine: Any,
    time_limit: float | None,
    work: int | None,
    threads: int,
    seed: int,
    best: int,
    differ: Any,
    no_assist: bool,
    notation: bool,
    svg: str | None,
    as_json: bool,
    **wishes: Any,
) -> int:
    """Find the best round, and prove it.

    The round is measured after upkeep, with rivals doing nothing. A limit or Ctrl-C ends the search with the
    best plan so far. The exit status is 1 if no plan meets the what-ifs, which may each be repeated, or if
    the plan falls short of the optimum that a puzzle states.
    """
    asked = given_question(position, player, objective, weights)
    what_if = given_what_if(wishes, asked.state.cities)
    if what_if:
        asked = replace(asked, optimum=None)
    waiter = Waiter()
    try:
        solution = waiter.run(
            lambda: kingsolve.solve_round(
                asked.state,
                asked.objective,
                engine,
                player=asked.seat,
                time_limit=time_limit,
                work=work,
                threads=threads,
                seed=seed,
                best=best,
                differ=differ,
                what_if=what_if,
                assist=not no_assist,
                stop=waiter.stop,
                on_progress=waiter.on_progress,
            )
        )
    except NoPlan as error:
        status = "impossible" if error.impossible else "unknown"
        answer(as_json, {"status": status, "reason": str(error)}, f"{status.title()}: {error}")
        falls_short = True
    else:
        lines = [_words(solution, best), *asked.grade(solution.value)]
        keys, words = solution.to_dict() | asked.optimum_keys(), "\n".join(lines)
        if notation:
            first, *rest = (
                kingsolve.check_plan(asked.state, p).notation for p in (solution, *solution.alternatives)
            )
            others = (f"\n{text}\n{_worth(p)}" for text, p in zip(rest, solution.alternatives, strict=True))
            remarks = (str(solution.made_for), _worth(solution), *lines[1:], *others)
            keys["notation"], words = first, commented(first, *remarks)
        answer(as_json, keys, words)
        save_svg(None if waiter.interrupted else svg, asked.state, solution)
        falls_short = asked.falls_short(solution.value)
    if waiter.interrupted:
        complain("Interrupted.")
        return INTERRUPTED
    return FALLS_SHORT if falls_short else DONE


def _words(solution: Solution, best: int) -> str:
    plans = [solution, *solution.alternatives]
    parts = [f"{plan}\n{_worth(plan)}" for plan in plans]
    if best > 1:
        parts = [f"Plan {rank} of {len(plans)}\n{part}" for rank, part in enumerate(parts, 1)]
    return "\n\n".join([*parts, f"Solved by {solution.engine} in {solution.seconds:.2f} s."])


def _worth(plan: Solution) -> str:
    measure = "Value" if plan.objective == "weights" else plan.objective.title()
    proof = "optimal" if plan.status == "optimal" else f"feasible; the best is at most {plan.bound}"
    return f"{measure} {plan.value}: {proof}."
