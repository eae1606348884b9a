"""``kingsolve suggest``"""

from typing import Any

import click

import kingsolve
from kingsolve.advice.planner import TOP_LEVEL
from kingsolve.cli import options
from kingsolve.cli.output import answer, commented, examples, save_svg
from kingsolve.formats.read import EXAMPLE
from kingsolve.notation.syntax import write_step


@click.command(epilog=examples("suggest", "suggest game.json --player Blue --time-limit 5"))
@click.argument(
    "position",
    required=False,
    help="A position's file, or - for standard input.  [default: a bundled example of four players]",
)
@options.player()
@options.time_limit(default=1.0, help="Seconds to think. --work takes its place.")
@options.work
@options.threads
@options.seed(help="The seed of the search's random choices.")
@options.number(
    "--level", type=click.IntRange(1, TOP_LEVEL), default=TOP_LEVEL, help="Lower is weaker, on purpose."
)
@click.option(
    "--value", metavar="NAME|FILE", help="The long-run value, as fit writes it.  [default: fitted-1]"
)
@options.flag("--move", help="Suggest only the next step, at any decision. The JSON is then that step.")
@options.notation
@options.svg("the plan (with --move, the position)")
@options.as_json
def suggest(
    position: str | None, move: bool, notation: bool, svg: str | None, as_json: bool, **settings: Any
) -> None:
    """Suggest the plan for the round that is most likely to win the game.

    It prints the four cards, with every step and the cash after it, then the expected final score, the chance
    of winning, the main risk and the alternatives.

    The JSON is a plan, with score and cash (after this round's upkeep, if rivals do nothing), expected_score,
    score_deviation, win_chance, win_error, simulations, risk, found_by, proposed_by, engines, made_for,
    seconds (with OR-Tools' import, which the time limit leaves out) and alternatives (up to two plans with
    other cards or, once those are laid, another next turn).
    """
    state = kingsolve.load(EXAMPLE if position is None else options.read_position(position))
    if move:
        step = kingsolve.suggest_move(state, **settings)
        answer(as_json, step.to_dict(), write_step(state, step) if notation else str(step))
        save_svg(svg, state.view(settings["player"]))
        return
    plan = kingsolve.suggest_plan(state, **settings)
    lines = [str(plan), ""]
    lines += [f"Alternative: {_difference(plan, other)}; {other.prospects}." for other in plan.alternatives]
    lines.append(f"Found by {plan.found_by} in {plan.seconds:.2f} s. Engines: {', '.join(plan.engines)}.")
    if position is None:
        lines.append("This is the bundled example. For your own game: kingsolve suggest POSITION")
    data, text = plan.to_dict(), "\n".join(lines)
    if notation:
        data["notation"] = kingsolve.check_plan(state, plan).notation
        text = commented(data["notation"], str(plan.made_for), f"Expected {plan.prospects}.")
    answer(as_json, data, text)
    save_svg(svg, state, plan)


def _difference(plan: kingsolve.Suggestion, other: kingsolve.Suggestion) -> str:
    """The other plan's cards or, if they are the same, its first turn that differs."""
    if other.cards != plan.cards:
        return f"cards {' '.join(other.cards)}"
    turns = (theirs for ours, theirs in zip(plan.turns, other.turns, strict=True) if ours != theirs)
    return ", ".join(map(str, next(turns, other.turns[-1]).steps))
