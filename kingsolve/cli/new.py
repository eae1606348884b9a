"""``kingsolve new``"""

import click

import kingsolve
from kingsolve.cli import options
from kingsolve.cli.output import answer


@click.command(
    epilog=options.examples(
        "new --players 4 --seed 1 > game.json",
        "new --players 2 --characters isaac,eva --output game.toml",
    )
)
@click.option("--players", type=int, metavar="N", required=True, help="The number of players, 2 to 7.")
@click.option("--characters", metavar="A,B,...", help="Play the standard game with these, in seat order.")
@click.option("--standard", is_flag=True, help="Play the standard game with teams dealt at random.")
@click.option("--seed", type=int, metavar="N", help="The same seed sets up the same game.")
@click.option("--no-setup", is_flag=True, help="Stop before anything is drawn or placed.")
@options.components
@click.option("--output", metavar="FILE", help="Write a .json or .toml file, and print only with --json.")
@options.as_json
def new(
    players: int,
    characters: str | None,
    standard: bool,
    seed: int | None,
    no_setup: bool,
    map: str | None,
    edition: str | None,
    output: str | None,
    as_json: bool,
) -> None:
    """Set up a game and print its position.

    The position is JSON, at round 1's planning, with the edition and the map written out.
    """
    cast = None if characters is None else [name.strip().lower() for name in characters.split(",")]
    state = kingsolve.new_game(
        players, seed, characters=cast, standard=standard, map=map, edition=edition, setup=not no_setup
    )
    if output is not None:
        kingsolve.save(state, output)
    if output is None or as_json:
        answer(True, state.to_dict(), "")
