import pytest

from kingsolve.formats.editions import read_edition
from kingsolve.lab.bench import kernels
from kingsolve.lab.bench.kernels import Timing, best_timings, speed_figures, time_hearts


def test_timers_alternate_and_each_keeps_its_best_trial():
    calls = []

    def timer(name, cost):
        def run(repeats):
            calls.append(name)
            slowdown = 1 if len(calls) % 3 == 0 else 5
            return Timing(cost * repeats * slowdown, repeats)

        return run

    best = best_timings({"quick": timer("quick", 1e-6), "slow": timer("slow", 1e-3)}, trials=4, seconds=0.1)
    assert calls[-8:] == ["quick", "slow"] * 4
    assert [timing.repeats for timing in best.values()] == [100_000, 100]
    assert [timing.seconds for timing in best.values()] == pytest.approx([0.1, 0.1])


def test_the_figures_of_known_timings():
    timings = {
        "copy": Timing(0.03, 1_000_000),
        "memcpy": Timing(0.04, 2_000_000),
        "hash": Timing(0.5, 1_000_000),
        "playout": Timing(2, 100, 30_000),
        "standard_playout": Timing(4, 100, 10_000),
        "hearts": Timing(0.5, 20, 2500),
    }
    assert speed_figures(timings) == {
        "copy_ns": 30,
        "memcpy_ns": 20,
        "hash_ns": 500,
        "copy_vs_memcpy": 1.5,
        "playout_moves_per_s": 15_000,
        "playout_games_per_s": 50,
        "playout_vs_hearts": 3,
        "standard_playout_moves_per_s": 2500,
        "standard_playout_games_per_s": 25,
        "standard_playout_vs_hearts": 0.5,
        "hearts_moves_per_s": 5000,
    }


def test_hearts_counts_every_action_of_whole_games():
    """A game draws the direction of passing, deals 52 cards, passes 12 or none, and plays 52."""
    pytest.importorskip("pyspiel")
    assert time_hearts(1).moves in (105, 117)
    assert time_hearts(20).moves in range(20 * 105, 20 * 117 + 1, 12)
    assert "standard_playout_vs_hearts" in kernels.measure_kernels(4, None, None, 0.001, trials=1)


def test_what_cannot_be_measured_is_left_out(monkeypatch):
    monkeypatch.setattr(kernels, "find_spec", lambda name: None)
    edition = read_edition("reconstructed-1").to_dict()
    edition["ships"] = {"basic": edition["ships"]["basic"]}
    figures = kernels.measure_kernels(2, None, edition, 0.001, trials=2)
    assert "playout_moves_per_s" in figures
    assert [key for key in figures if "hearts" in key or "standard" in key] == []
