"""The bundled value on boards that it was not trained on. Run: python -m tests.benchmarks.boards"""

import random
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean

import click

import kingsolve
from kingsolve.bots.spec import parse_bot
from kingsolve.formats.read import DATA
from kingsolve.formats.values import DEFAULT_VALUE
from kingsolve.formats.write import write_file
from kingsolve.lab.training.run import fit_value

LAYOUT = "lakes-1+gulf-1+pacific-1"  # training never joins boards


def thinned(key, step):
    map = kingsolve.new_game(2, map="rockies-1+desert-1+plains-1+atlantic-1").map.to_dict()
    return map | {key: dict([*map[key].items()][::step]) if key == "factories" else map[key][::step]}


def edition(**changes):
    given = kingsolve.new_game().edition.to_dict()
    return given | {key: given.get(key, {}) | change for key, change in changes.items()}


def boards():
    return {
        "The template map": {"map": DATA / "templates" / "map.toml"},
        "One large board": {"map": "plains-1"},
        "A third of the links": {"map": thinned("links", 3)},
        "A third of the factories": {"map": thinned("factories", 3)},
        "Trains at $1": {"map": LAYOUT, "edition": edition(upgrades={"train": [1] * 5})},
        "Depots worth 5": {"map": LAYOUT, "edition": edition(points={"depot": 5})},
        "Dollars worth 2, airships 40": {
            "map": LAYOUT,
            "edition": edition(points={"dollar": 2, "airship": [0, 0, 5, 10, 20, 40]}),
        },
        "Prices from $6 to $14": {"map": LAYOUT, "edition": edition(market={"track": [6, 8, 11, 14]})},
        "Tolls $3, upkeep $2, start $6": {
            "map": LAYOUT,
            "edition": edition(money={"toll": 3, "upkeep": 2, "start": 6}),
        },
        "Six boards for two": {"map": "atlantic-1+desert-1+gulf-1+lakes-1+pacific-1+plains-1"},
    }


def self_play(board, work, seed):
    """Round 1's forecast, the final score and the train's level, each as the mean of both players."""
    state, forecasts = kingsolve.new_game(2, seed, standard=True, setup=False, **board), []
    rng, bots = random.Random(seed), [parse_bot("best").make() for _ in range(2)]
    while not state.is_over:
        if (seat := state.to_move) is None:
            state.apply(rng.choices(*zip(*state.chances(), strict=True))[0])
            continue
        view = state.view(seat)
        if (state.round, state.phase) == (1, "planning") and not state.players[seat].cards:
            forecasts.append(kingsolve.suggest_plan(view, work=work, seed=seed).expected_score)
        state.apply(bots[seat].choose(view, kingsolve.Limits(None, work, rng.getrandbits(32))))
    return fmean(forecasts), fmean(state.scores()), fmean(player.train for player in state.players)


def measure(games, work, seed, name):
    board = boards()[name]
    played = [self_play(board, work, seed + game) for game in range(games // 5)]
    forecast, score, train = map(fmean, zip(*played, strict=True))
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "refit.json")
        write_file(fit_value(generations=2, players=[2], start=DEFAULT_VALUE, seed=seed, **board), file)
        bots = [f"best:work={work}", f"best:work={work},value={file}"]
        bot = kingsolve.arena(bots, games, seed=seed, standard=True, **board).bots[0]
    wins = f"{bot.win_rate:.0%} ({bot.low:.0%} to {bot.high:.0%}), margin {bot.margin:+.1f}"
    return f"{name}: forecast {forecast:.0f}, score {score:.0f}, train {train:.1f}; against a refit {wins}"


@click.command()
@click.option("--games", default=150, help="Against each refit. A fifth as many measure the forecast.")
@click.option("--work", default=10_000)
@click.option("--seed", default=20270101)
@click.option("--jobs", default=2)
def command(games, work, seed, jobs):
    with ProcessPoolExecutor(jobs) as pool:
        for line in pool.map(partial(measure, games, work, seed), boards()):
            print(line, flush=True)


if __name__ == "__main__":
    command()
