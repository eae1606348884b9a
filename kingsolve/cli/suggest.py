"""``kingsolve suggest``"""

import click

import kingsolve
from kingsolve.cli import options
from kingsolve.cli.output import answer
from kingsolve.formats.examples import EXAMPLE


@click.command(epilog=options.examples("suggest", "suggest game.json --player Blue --time-limit 5"))
@click.argument("position", required=False)
@options.player("the position's to_plan")
@options.time_limit(1.0)
@options.work
@options.threads
@click.option("--seed", type=int, metavar="N", help="The seed of the search's random choices.")
@options.as_json
def suggest(
    position: str | None,
    player: str | None,
    time_limit: float,
    work: int | None,
    threads: int,
    seed: int | None,
    as_json: bool,
) -> None:
    """Suggest a plan for the round, with the whole game in mind.

    Without a POSITION it advises on a bundled example, a game of four players.
    """
    state = kingsolve.load(EXAMPLE if position is None else position)
    plan = kingsolve.suggest_plan(
        state, player=player, time_limit=time_limit, work=work, seed=seed, threads=threads
    )
    lines = [str(plan), "", f"Found by {plan.found_by} in {plan.seconds:.2f} s."]
    lines += [
        f"Alternative: cards {' '.join(other.cards)}, for score {other.score} and ${other.cash}."
        for other in plan.alternatives
    ]
    if position is None:
        lines.append("This is the bundled example. For your own game: kingsolve suggest POSITION")
    answer(as_json, plan.to_dict(), "\n".join(lines))
