"""The kernel figures of ``kingsolve bench``. Time them with: pytest tests/benchmarks --benchmark-enable

Within a group every round does the same amount of work, so the table's ratios are ratios of speed.
"""

import pytest

import kingsolve
from kingsolve._kernels.rules import speed
from kingsolve.game.state import kernel_of
from kingsolve.lab.bench.kernels import time_hearts

TIMES = 1_000_000
MOVES = 100_000

on_a_state = pytest.mark.benchmark(group="a million times, 4 players: 1 ms here is 1 ns each")
playing = pytest.mark.benchmark(group="100,000 moves of random games, 4 players")


@pytest.fixture
def game():
    return kernel_of(kingsolve.new_game(4, seed=1))


def report(benchmark, games, moves):
    assert moves == pytest.approx(MOVES, rel=0.05)
    if benchmark.stats:
        seconds = benchmark.stats["min"]
        benchmark.extra_info |= {"moves_per_s": moves / seconds, "games_per_s": games / seconds}


@on_a_state
def test_copy(benchmark, game):
    benchmark.extra_info["state_bytes"] = game.size
    assert game.same_as(benchmark(speed.copy_states, game, TIMES))
    assert not game.same_as(speed.copy_states(game, 0))


@on_a_state
def test_memcpy_of_the_same_size(benchmark, game):
    benchmark(speed.copy_bytes, game.size, TIMES)
    assert game.size <= 1536


@on_a_state
def test_hash(benchmark, game):
    assert benchmark(speed.hash_states, game, TIMES) == game.key * TIMES % 2**64


@playing
@pytest.mark.parametrize("standard", [False, True], ids=["basic", "standard"])
def test_playouts(benchmark, standard):
    start = kernel_of(kingsolve.new_game(4, standard=standard, setup=False))
    games = MOVES * 200 // speed.playouts(start, 200, 1)[0]
    moves, _ = benchmark(speed.playouts, start, games, 1)
    report(benchmark, games, moves)


@playing
def test_openspiel_hearts(benchmark):
    pytest.importorskip("pyspiel")
    games = MOVES * 200 // time_hearts(200).moves
    timing = benchmark(time_hearts, games)
    report(benchmark, games, timing.moves)
    # The table's time includes making and counting the games. This figure, like kingsolve bench, does not.
    benchmark.extra_info["playing_moves_per_s"] = timing.moves / timing.seconds
