"""``kingsolve suggest``"""

from typing import Any

import click

import kingsolve
from kingsolve.advice.planner import TOP_LEVEL
from kingsolve.cli import options
from kingsolve.cli.inputs import given_position
from kingsolve.cli.output import answer, commented
from kingsolve.cli.pictures import save_svg
from kingsolve.formats.read import EXAMPLE
from kingsolve.notation.syntax import write_step


@click.command(epilog=options.examples("suggest", "suggest game.json --player Blue --time-limit 5"))
@click.argument("position", required=False)
@options.player("the position's to_plan")
@options.time_limit(1.0)
@options.work
@options.threads
@click.option("--seed", type=int, metavar="N", help="The seed of the search's random choices.")
@click.option(
    "--level",
    type=click.IntRange(1, TOP_LEVEL),
    default=TOP_LEVEL,
    show_default=True,
    help="Lower is weaker.",
)
@click.option("--value", metavar="NAME|FILE", help="The fitted long-run value.  [default: fitted-1]")
@click.option("--move", "one_step", is_flag=True, help="Suggest only the next step, at any decision.")
@options.notation
@options.svg
@options.as_json
def suggest(
    position: str | None, one_step: bool, notation: bool, svg: str | None, as_json: bool, **settings: Any
) -> None:
    """Suggest the plan for the round that is most likely to win the game.

    Without a POSITION it advises on a bundled example, a game of four players.
    """
    state = kingsolve.load(EXAMPLE if position is None else given_position(position))
    if one_step:
        step = kingsolve.suggest_move(state, **settings)
        words = write_step(state, step) if notation else str(step)
        answer(as_json, step.to_dict(), words)
        save_svg(svg, state.view(settings["player"]))
        return
    plan = kingsolve.suggest_plan(state, **settings)
    lines = [str(plan), ""]
    lines += [f"Alternative: {_choice(plan, other)}; {other.prospects}." for other in plan.alternatives]
    lines.append(f"Found by {plan.found_by} in {plan.seconds:.2f} s. Engines: {', '.join(plan.engines)}.")
    if position is None:
        lines.append("This is the bundled example. For your own game: kingsolve suggest POSITION")
    keys, words = plan.to_dict(), "\n".join(lines)
    if notation:
        keys["notation"] = kingsolve.check_plan(state, plan).notation
        words = commented(keys["notation"], str(plan.made_for), f"Expected {plan.prospects}.")
    answer(as_json, keys, words)
    save_svg(svg, state, plan)


def _choice(plan: kingsolve.Suggestion, other: kingsolve.Suggestion) -> str:
    """The cards or, if they are the same, the first turn that differs."""
    if other.cards != plan.cards:
        return f"cards {' '.join(other.cards)}"
    turns = (theirs for ours, theirs in zip(plan.turns, other.turns, strict=True) if ours != theirs)
    return ", ".join(map(str, next(turns, other.turns[-1]).steps))
