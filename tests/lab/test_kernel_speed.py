import pytest

from kingsolve.formats.editions import read_edition
from kingsolve.lab.bench import kernels
from kingsolve.lab.bench.kernels import Lap, best_laps

BRIEF = {"laps": 2, "lap_seconds": 0.001}


def test_loops_take_turns_and_each_keeps_its_best_lap():
    calls = []

    def loop(name, cost):
        def run(repeats):
            calls.append(name)
            slowdown = 1 if len(calls) % 3 == 0 else 5
            return Lap(cost * repeats * slowdown, repeats, moves=10 * repeats)

        return run

    best = best_laps({"quick": loop("quick", 1e-6), "slow": loop("slow", 1e-3)}, laps=4, lap_seconds=0.1)
    assert calls[-8:] == ["quick", "slow"] * 4
    assert (best["quick"].nanoseconds, best["slow"].moves_per_s) == pytest.approx((1000, 10_000))
    assert [lap.seconds for lap in best.values()] == pytest.approx([0.1, 0.1])


def test_hearts_is_timed_in_the_same_run():
    pytest.importorskip("pyspiel")
    figures = kernels.measure_kernels(**BRIEF)
    for name in ("playout", "standard_playout"):
        ratio = figures[f"{name}_moves_per_s"] / figures["hearts_moves_per_s"]
        assert figures[f"{name}_vs_hearts"] == pytest.approx(ratio, abs=0.01)


def test_what_cannot_be_measured_is_left_out(monkeypatch):
    monkeypatch.setattr(kernels, "has_hearts", lambda: False)
    edition = read_edition("reconstructed-1").to_dict()
    edition["ships"] = {"basic": edition["ships"]["basic"]}
    figures = kernels.measure_kernels(2, edition=edition, **BRIEF)
    assert "playout_moves_per_s" in figures
    assert [key for key in figures if "hearts" in key or "standard" in key] == []
