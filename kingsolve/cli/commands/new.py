"""``kingsolve new``"""

import os
from collections.abc import Collection
from pathlib import Path

import click

import kingsolve
from kingsolve.cli import options
from kingsolve.cli.output import answer, emit, saving
from kingsolve.formats import templates
from kingsolve.formats.editions import bundled_edition_names
from kingsolve.formats.maps.map import DEFAULT_MAP, bundled_map
from kingsolve.formats.states import DEFAULT_EDITION
from kingsolve.formats.write import write_whole


@click.command(
    epilog=options.examples(
        "new --players 4 --seed 1 > game.json",
        "new --players 2 --characters isaac,eva --output game.toml",
        "new --players 3 --template position --output game.toml",
        "new --template map --output map.toml",
    )
)
@click.option("--players", type=int, metavar="N", help="The number of players, 2 to 7.")
@options.cast
@click.option("--seed", type=int, metavar="N", help="The same seed sets up the same game.")
@click.option("--no-setup", is_flag=True, help="Stop before anything is drawn or placed.")
@options.components
@click.option(
    "--template",
    type=click.Choice(["position", "map", "edition"]),
    help="Give a commented TOML file to fill in. A map or an edition needs no --players.",
)
@click.option(
    "--output",
    metavar="FILE",
    callback=options.output_file("position", ".json", ".toml"),
    help="Write a .json or .toml file, and print only with --json.",
)
@options.force
@options.as_json
def new(
    players: int | None,
    characters: list[str] | None,
    standard: bool,
    seed: int | None,
    no_setup: bool,
    map: str | None,
    edition: str | None,
    template: str | None,
    output: str | None,
    as_json: bool,
) -> None:
    """Set up a game and print its position.

    The position is JSON, at round 1's planning, with the edition and the map written out.
    """
    if template and as_json:
        raise click.UsageError("A template is TOML, so --json does not go with it.")
    if template in ("map", "edition"):
        if standard or no_setup or any(x is not None for x in (players, characters, seed, map, edition)):
            raise click.UsageError(f"--template {template} takes no other option but --output and --force.")
        _give(templates.map_template() if template == "map" else templates.edition_template(), output)
        return
    if players is None:
        raise click.UsageError("Missing option '--players'.")
    if template and no_setup:
        raise click.UsageError("A template stands at planning, so --no-setup does not go with it.")
    state = kingsolve.new_game(
        players, seed, characters=characters, standard=standard, map=map, edition=edition, setup=not no_setup
    )
    if template:
        edition = _seen_from(output, edition or DEFAULT_EDITION, bundled_edition_names())
        is_bundled = bundled_map(map := map or DEFAULT_MAP, players) is not None
        _give(
            templates.position_template(state, edition, map if is_bundled else _seen_from(output, map)),
            output,
        )
        return
    with saving(state, output):
        if output is None or as_json:
            answer(True, state.to_dict(), "")


def _give(template: str, output: str | None) -> None:
    if output is None:
        emit(template.rstrip())
    elif not output.lower().endswith(".toml"):
        raise click.UsageError(f"A template is TOML, so {output!r} must end in .toml.")
    else:
        write_whole(template, output)


def _seen_from(output: str | None, name: str, bundled: Collection[str] = ()) -> str:
    """A position's paths start from its own folder."""
    if output is None or name in bundled or os.path.isabs(name):
        return name
    return Path(os.path.relpath(os.path.realpath(name), os.path.realpath(Path(output).parent))).as_posix()
