"""A run of the benchmark: ``benchmark``."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from numbers import Real

from kingsolve.formats.read import Source
from kingsolve.game.arguments import check_callback, check_players
from kingsolve.game.errors import BadInput
from kingsolve.game.state import State
from kingsolve.game.text import show, unknown
from kingsolve.lab.bench.bounds import measure_bounds
from kingsolve.lab.bench.depths import measure_depths
from kingsolve.lab.bench.earlier import compare_runs, read_run
from kingsolve.lab.bench.kernels import measure_kernels
from kingsolve.lab.bench.machine import describe_machine
from kingsolve.lab.bench.searches import measure_simulations, signatures
from kingsolve.lab.bench.suite import SUITE, Case, Row, Suite

FORMAT = "kingsolve-bench/1"
PARTS = ("kernels", "threads", "signature", "expectimax", "mcts", "search", "cpsat")
SECONDS = 0.25
MAX_SECONDS = 3600

_LAP_SHARE = 0.06  # of the seconds, for a lap of a kernel's loop


def benchmark(
    positions: Sequence[State | Source] = (),
    *,
    seconds: float = SECONDS,
    only: Collection[str] = PARTS,
    players: int = 4,
    map: Source | None = None,
    edition: Source | None = None,
    compare: Source | None = None,
    on_progress: Callable[[int, int], None] | None = None,
) -> Row:
    """The figures of ``kingsolve bench``, as its JSON has them.

    ``positions`` are names in the suite, or the user's own; by default the whole suite. ``seconds`` is the
    time of one search. ``on_progress`` is called with the measurements done and their total.
    """
    seconds, players = _check_seconds(seconds), check_players(players)
    _check_parts(only)
    check_callback("on_progress", on_progress)
    earlier = None if compare is None else read_run(compare)
    suite = Suite(map, edition)
    first = suite.case(next(iter(SUITE)))
    games = [engine for engine in ("expectimax", "mcts") if engine in only]
    rounds = [engine for engine in ("search", "cpsat") if engine in only]
    cases = suite.chosen(positions) if positions or games or rounds else []
    lap = min(seconds, SECONDS) * _LAP_SHARE
    singles: dict[str, Callable[[], Row]] = {
        "kernels": lambda: measure_kernels(players, map, edition, lap_seconds=lap),
        "threads": lambda: measure_simulations(first, seconds),
        "signature": lambda: signatures(suite.cases()),
    }
    figures: Row = {"format": FORMAT, **describe_machine(), "seconds": seconds}
    depths: list[Row] = []
    bounds: list[Row] = []

    def measure_single(part: str) -> None:
        figures.update(singles[part]())

    def measure_case(case: Case) -> None:
        depths.extend(measure_depths(case, games, seconds) if games else ())
        bounds.extend(measure_bounds(case, rounds, seconds) if rounds else ())

    tasks = [partial(measure_single, part) for part in singles if part in only]
    tasks += [partial(measure_case, case) for case in cases]
    for done, task in enumerate(tasks):
        if on_progress:
            on_progress(done, len(tasks))
        task()
    if on_progress:
        on_progress(len(tasks), len(tasks))
    figures |= {
        "suite_digest": first.to_dict()["digest"],
        "positions": [case.to_dict() for case in cases],
        "skipped": suite.skipped,
        "depth_vs_time": depths,
        "bound_vs_time": bounds,
    }
    return figures | ({"comparison": compare_runs(earlier, figures)} if earlier else {})


def _check_seconds(seconds: object) -> float:
    if (
        isinstance(seconds, bool)
        or not isinstance(seconds, Real)
        or seconds <= 0
        or not seconds <= MAX_SECONDS
    ):
        raise BadInput(f"seconds: {show(seconds)} is not a number above 0 and at most {MAX_SECONDS:,}")
    return float(seconds)


def _check_parts(only: Collection[str]) -> None:
    if isinstance(only, str) or not isinstance(only, Collection) or not len(only):
        raise BadInput(f"only: must list at least one of {', '.join(PARTS)}")
    for part in only:
        if part not in PARTS:
            raise BadInput(f"only: {unknown(part, 'a part of the benchmark', PARTS)}")
