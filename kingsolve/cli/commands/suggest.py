"""``kingsolve suggest``"""

import signal
from typing import Any

import click

import kingsolve
from kingsolve.advice.planner import MAX_BEST, TOP_LEVEL
from kingsolve.cli import options
from kingsolve.cli.interrupts import stop_on_interrupt
from kingsolve.cli.output import DONE, answer, commented, examples, live_line, save_svg
from kingsolve.cli.what_if import answer_no_plan, pop_what_if, what_if_options
from kingsolve.formats.read import EXAMPLE
from kingsolve.game.state import State
from kingsolve.notation.syntax import write_step

_SET_UP = ("characters", "opening")


@click.command(
    epilog=examples(
        "suggest",
        "suggest game.json --player Blue --time-limit 5",
        "suggest game.json --best 5 --no-building",
    )
)
@click.argument(
    "position",
    required=False,
    help=f"{options.POSITION_HELP}  [default: a bundled example of four players]",
)
@options.player()
@options.advice
@options.number(
    "--level", type=click.IntRange(1, TOP_LEVEL), default=TOP_LEVEL, help="Lower is weaker, on purpose."
)
@options.number(
    "--best",
    type=click.IntRange(1, MAX_BEST),
    default=3,
    metavar="K",
    help="Rank the K best different plans.",
)
@what_if_options
@options.flag("--move", help="Suggest only the next step, at any decision. The JSON is then that step.")
@options.notation
@options.svg("the plan (with --move or in set-up, the position)")
@options.as_json
def suggest(
    position: str | None, move: bool, notation: bool, svg: str | None, as_json: bool, **settings: Any
) -> int:
    """Suggest the plan for the round that is most likely to win the game.

    It prints the four cards with every step, the chance of winning, the reasons, what the rivals are expected
    to do, the main risk and the alternatives. A terminal shows the ranking as it forms, and Ctrl-C prints the
    answer so far. For a character or an opening depot it ranks the options.

    The JSON is a Suggestion's to_dict (see the Python reference), which check and evaluate read as a plan. In
    set-up it has only options, each with steps, win_chance, win_error, expected_score, lead and simulations.
    What-ifs are as for solve, and so is the answer if no plan meets them.
    """
    state = kingsolve.load(EXAMPLE if position is None else options.read_position(position))
    what_if = pop_what_if(settings, state.cities)
    if move or state.phase in _SET_UP:
        if what_if:
            raise click.UsageError("What-ifs are for a plan, not for --move or set-up.")
        _suggest_step(state, move, notation, as_json, **settings)
        save_svg(svg, state.view(settings["player"]))
        return DONE
    with stop_on_interrupt(signal.SIGINT) as stop:
        try:
            with live_line(_ranking) as on_progress:
                plan = kingsolve.suggest_plan(
                    state, what_if=what_if, stop=stop, on_progress=on_progress, **settings
                )
        except kingsolve.NoPlan as error:
            return answer_no_plan(as_json, error)
        lines = [str(plan), ""]
        lines += [
            f"Alternative: {_difference(plan, other)}; {other.prospects}." for other in plan.alternatives
        ]
        lines.append(f"Found by {plan.found_by} in {plan.seconds:.2f} s. Engines: {', '.join(plan.engines)}.")
        if position is None:
            lines.append("This is the bundled example. For your own game: kingsolve suggest POSITION")
        remarks = str(plan.made_for), f"Expected {plan.prospects}.", *plan.reasons
        answer(as_json, plan.to_dict(), commented(plan.notation, *remarks) if notation else "\n".join(lines))
    save_svg(svg, state, plan)
    return DONE


def _suggest_step(
    state: State, move: bool, notation: bool, as_json: bool, best: int, **settings: Any
) -> None:
    if move:
        step = kingsolve.suggest_move(state, **settings)
        answer(as_json, step.to_dict(), write_step(state, step) if notation else str(step))
        return
    moves = kingsolve.rank_moves(state, best=best, **settings)
    lines = [f"{rank}. {each}" for rank, each in enumerate(moves, 1)]
    text = commented(write_step(state, moves[0].steps[0]), *lines) if notation else "\n".join(lines)
    answer(as_json, {"options": [each.to_dict() for each in moves]}, text)


def _ranking(plan: kingsolve.Suggestion) -> str:
    return " | ".join(f"{' '.join(each.cards)} {each.win_chance:.0%}" for each in (plan, *plan.alternatives))


def _difference(plan: kingsolve.Suggestion, other: kingsolve.Suggestion) -> str:
    """The other plan's cards or, if they are the same, its first turn that differs."""
    if other.cards != plan.cards:
        return f"cards {' '.join(other.cards)}"
    turns = (theirs for ours, theirs in zip(plan.turns, other.turns, strict=True) if ours != theirs)
    return ", ".join(map(str, next(turns, other.turns[-1]).steps))
