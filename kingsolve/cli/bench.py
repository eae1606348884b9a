"""``kingsolve bench``"""

import click

from kingsolve.cli import options
from kingsolve.cli.output import answer
from kingsolve.lab.kernel_speed import measure_kernels

# The figure, what it is called, how it is written, and the key of its ratio to a yardstick.
_ROWS = (
    ("state_bytes", "State", "{:,} bytes", ""),
    ("copy_ns", "Copy", "{:.1f} ns", "copy_vs_memcpy"),
    ("memcpy_ns", "memcpy of that size", "{:.1f} ns", ""),
    ("hash_ns", "Hash", "{:.1f} ns", ""),
    ("playout_moves_per_s", "Playouts, basic game", "{:,} moves/s", "playout_vs_hearts"),
    ("playout_games_per_s", "", "{:,} games/s", ""),
    ("standard_playout_moves_per_s", "Playouts, standard game", "{:,} moves/s", "standard_playout_vs_hearts"),
    ("standard_playout_games_per_s", "", "{:,} games/s", ""),
    ("hearts_moves_per_s", "OpenSpiel's hearts", "{:,} moves/s", ""),
)


@click.command(epilog=options.examples("bench", "bench --players 7 --json"))
@click.option("--players", type=int, metavar="N", default=4, show_default=True, help="2 to 7.")
@options.components
@options.as_json
def bench(players: int, map: str | None, edition: str | None, as_json: bool) -> None:
    """Measure the kernels' speed on this machine.

    It takes a few seconds, on one thread. If OpenSpiel is installed, its hearts is timed in the same run.
    """
    figures = measure_kernels(players, map, edition)
    lines = [f"{players} players on {figures['map'] or 'a map'}, with {figures['hexes']:,} hexes"]
    for key, label, form, ratio in _ROWS:
        if key in figures:
            number, unit = form.format(figures[key]).split()
            against = f"{figures[ratio]:.2f} x {ratio.rpartition('_')[2]}" if ratio in figures else ""
            lines.append(f"{label:24}{number:>12} {unit:9}{against}".rstrip())
    answer(as_json, figures, "\n".join(lines))
