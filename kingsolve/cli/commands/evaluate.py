"""``kingsolve evaluate``"""

import signal
from typing import Any

import click

import kingsolve
from kingsolve.cli import options
from kingsolve.cli.interrupts import stop_on_interrupt
from kingsolve.cli.output import DONE, FALLS_SHORT, answer, examples, live_line, save_svg


@click.command(
    epilog=examples(
        "evaluate game.json plan.txt",
        "evaluate game.json 2b,1a,3c,2c --time-limit 5",
        'evaluate game.json "A4 load all build D4 / D4 unload all funds / B2 funds / C2 funds"',
    )
)
@options.position
@click.argument("plan", help=f"{options.PLAN_HELP} Or only four cards, as in 2b,1a,3c,2c.")
@options.player("the plan's player", "Whose plan it is")
@options.advice
@options.svg("the plan")
@options.as_json
def evaluate(position: str, plan: str, svg: str | None, as_json: bool, **settings: Any) -> int:
    """Say how good a plan is: its chance of winning, and the points that it loses to the best.

    Both plans meet the same forecasts and draws. For four cards alone, the best steps are found. Within a
    round, give the turns that are left. The exit status is 1 only if the plan is illegal.

    The JSON is as for suggest, with points_lost (of expected final lead over the best rival),
    points_lost_error and best. For an illegal plan it has legal (false) and reason.
    """
    state = kingsolve.load(options.read_position(position))
    given = options.read_plan(plan) if plan == "-" else plan
    with stop_on_interrupt(signal.SIGINT) as stop:
        try:
            with live_line(_progress) as on_progress:
                found = kingsolve.evaluate_plan(state, given, stop=stop, on_progress=on_progress, **settings)
        except kingsolve.IllegalMove as error:
            answer(as_json, {"legal": False, "reason": str(error)}, f"Illegal: {error}")
            return FALLS_SHORT
        best = f"\n\nThe best plan: {found.best.prospects}.\n{found.best.notation}"
        answer(as_json, found.to_dict(), str(found) + ("" if found.turns == found.best.turns else best))
    save_svg(svg, state, found)
    return DONE


def _progress(found: kingsolve.Evaluation) -> str:
    loss = f"loses {found.points_lost:.1f} +/- {found.points_lost_error:.1f} points"
    return f"{loss} to {' '.join(found.best.cards)}"
