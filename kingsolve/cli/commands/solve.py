"""``kingsolve solve``"""

import signal
import threading
from collections.abc import Container
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import fields, replace
from functools import partial
from typing import Any

import click

import kingsolve
from kingsolve.best_round.request import RoundRequest
from kingsolve.best_round.results import Progress, Solution
from kingsolve.best_round.shortlist import DIFFERENCES
from kingsolve.best_round.what_if import Delivery, WhatIf
from kingsolve.cli import options
from kingsolve.cli.interrupts import stop_on_interrupt
from kingsolve.cli.output import DONE, FALLS_SHORT, answer, commented, examples, progress_bar, save_svg
from kingsolve.game.errors import NoPlan

_REDRAW_SECONDS = 0.1


def _what_if(flag: str, metavar: str, help: str, field: str = "", **more: Any) -> options.Decorator:
    """A repeatable option. It fills the field of ``WhatIf`` that is by default the plural of its name."""
    field = field or flag[2:].replace("-", "_") + "s"
    return click.option(flag, field, multiple=True, metavar=metavar, help=f"What-if: {help}", **more)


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
@_what_if(
    "--fix-card",
    "TURN=CARD",
    "play this card in turn 1 to 4.",
    callback=options.pairs(click.INT, click.STRING),
)
@_what_if("--require-card", "CARD", "lay this card, in any turn.")
@_what_if("--forbid-card", "CARD", "do not play this card, even as Eli's extra one.")
@_what_if("--require-delivery", "CITY[:GOOD]", "ship to this city.", "require_deliveries")
@_what_if("--forbid-delivery", "CITY[:GOOD]", "do not ship to this city.", "forbid_deliveries")
@_what_if("--require-stop", "HEX", "end a flight or an adjustment on this hex.")
@_what_if("--forbid-stop", "HEX", "end no flight or adjustment on this hex.")
@options.number("--keep-cash", type=click.IntRange(min=0), default=0, help="What-if: end with at least $N.")
@options.flag("--no-building", help="What-if: build no depot, and lay none of Eva's links.")
@options.flag("--no-assist", help="Let CP-SAT work without the kernels' help, which is slower.")
@options.notation
@options.svg("the best plan")
@options.as_json
def solve(no_assist: bool, notation: bool, svg: str | None, as_json: bool, **settings: Any) -> int:
    """Find the best round, and prove it.

    The round is measured after upkeep, with rivals doing nothing. From within a round, the rest of it is
    planned. A terminal shows the best value and the bound during the search. Ctrl-C prints the best plan so
    far, but writes no --svg.

    The JSON is a plan that check reads, with objective (score, cash or weights), value, bound (which no plan
    can beat), status (optimal, or feasible if the search ended before its proof), score, cash, engine,
    made_for, seconds (with OR-Tools' import, which the time limit leaves out) and alternatives (from --best).

    What-ifs need the engine cpsat, and those for a card, a city or a hex may be repeated. Round 5's final
    delivery does not count for them. If no plan meets them all, the exit status is 1 and the JSON has only
    reason and status: impossible if that is proved, or unknown if a limit came first.

    A value below a puzzle's optimum gives exit status 1. The optimum applies only to the puzzle's own
    objective and player, with no what-if. The JSON then has optimum and optimum_status: proved for a mined
    puzzle, or stated for an author's claim. A mined puzzle that has been edited is not graded.
    """
    request = options.read_round_request(*map(settings.pop, ("position", "player", "objective", "weights")))
    what_if = _pop_what_if(settings, request.state.cities)
    if what_if:
        request = replace(request, optimum=None)
    with stop_on_interrupt(signal.SIGINT) as stop:
        try:
            solution = _solve_with_progress(request, stop, what_if=what_if, assist=not no_assist, **settings)
        except NoPlan as error:
            status = "impossible" if error.impossible else "unknown"
            answer(as_json, {"status": status, "reason": str(error)}, f"{status.title()}: {error}")
            return FALLS_SHORT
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


def _pop_what_if(settings: dict[str, Any], cities: Container[str]) -> WhatIf:
    def delivery(text: str) -> Delivery:
        city, colon, good = text.rpartition(":")
        return (city, good) if colon and text not in cities else text  # a city's name may have a colon

    for key in ("require_deliveries", "forbid_deliveries"):
        settings[key] = tuple(map(delivery, settings[key]))
    return WhatIf(**{field.name: settings.pop(field.name) for field in fields(WhatIf)})


def _solve_with_progress(
    request: RoundRequest, stop: threading.Event, engine: Any, **settings: Any
) -> Solution:
    """Solve in a thread, so that this one can keep the progress line's clock running."""

    def on_progress(progress: Progress) -> None:
        line.set_description_str(f"best {progress.value}, bound {progress.bound}", refresh=False)

    run = partial(kingsolve.solve_round, request.state, request.objective, engine, player=request.seat)
    with progress_bar(desc="solving", bar_format="{desc} [{elapsed}]") as line, ThreadPoolExecutor(1) as pool:
        future = pool.submit(run, stop=stop, on_progress=on_progress, **settings)
        try:
            while not wait([future], _REDRAW_SECONDS).done:
                line.refresh()
        finally:
            stop.set()
        return future.result()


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
