"""``kingsolve new``"""

import os
from collections.abc import Collection
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

import kingsolve
from kingsolve.cli import options
from kingsolve.cli.output import answer, echo, examples
from kingsolve.formats import templates
from kingsolve.formats.maps.map import DEFAULT_MAP, bundled_map
from kingsolve.formats.read import bundled_names
from kingsolve.formats.states import DEFAULT_EDITION, saved_text
from kingsolve.formats.write import staged_write, write_atomic


@click.command(
    epilog=examples(
        "new --players 4 --seed 1 > game.json",
        "new --players 2 --characters isaac,eva --output game.toml",
        "new --players 3 --template position --output game.toml",
        "new --template map --output map.toml",
    )
)
@options.number("--players", help="2 to 7. Required, except for the template of a map or an edition.")
@options.characters
@options.seed(help="The same seed sets up the same game.")
@options.flag("--no-setup", help="Stop before anything is drawn or placed, to follow a real game.")
@options.map_and_edition
@click.option(
    "--template",
    type=click.Choice(["position", "map", "edition"]),
    help="Give a commented TOML file to fill in, in place of the JSON.",
)
@click.option(
    "--output",
    metavar="FILE",
    callback=options.output_file("position", ".json", ".toml"),
    help="Write a new .json or .toml file, and print only with --json.",
)
@options.force
@options.as_json
def new(no_setup: bool, template: str | None, output: str | None, as_json: bool, **game: Any) -> None:
    """Set up a game and print its position.

    The position is JSON, at round 1's planning, with the edition and the map written out. Each opening depot
    is drawn from the six free sites nearest to a factory whose good is wanted at an end of their link.
    """
    if template and as_json:
        raise click.UsageError("A template is TOML, so --json does not go with it.")
    if template in ("map", "edition"):
        if no_setup or options.any_given(game):
            raise click.UsageError(f"--template {template} takes no other option but --output and --force.")
        _write(templates.map_template() if template == "map" else templates.edition_template(), output)
        return
    if game["players"] is None:
        raise click.UsageError("Missing option '--players'.")
    if template and no_setup:
        raise click.UsageError("A template stands at planning, so --no-setup does not go with it.")
    state = kingsolve.new_game(setup=not no_setup, **game)
    if template:
        edition = _relative_to(output, game["edition"] or DEFAULT_EDITION, bundled_names("edition"))
        if bundled_map(map := game["map"] or DEFAULT_MAP, game["players"]) is None:
            map = _relative_to(output, map)
        _write(templates.position_template(state, edition, map), output)
        return
    # The file appears only once the answer is printed, so a call that failed can be repeated.
    with nullcontext() if output is None else staged_write(saved_text(state, output), output):
        if output is None or as_json:
            answer(True, state.to_dict())


def _write(template: str, output: str | None) -> None:
    if output is None:
        echo(template.rstrip())
    elif not output.lower().endswith(".toml"):
        raise click.UsageError(f"A template is TOML, so {output!r} must end in .toml.")
    else:
        write_atomic(template, output)


def _relative_to(output: str | None, name: str, bundled: Collection[str] = ()) -> str:
    """Paths in a position start from the position's own folder."""
    if output is None or name in bundled or os.path.isabs(name):
        return name
    return Path(os.path.relpath(os.path.realpath(name), os.path.realpath(Path(output).parent))).as_posix()
