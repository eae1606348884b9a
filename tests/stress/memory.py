"""Many short calls in one process: python -m tests.stress.memory --calls 10000

It fails if the resident memory after all the calls is over that after half of them by 3%.
"""

import argparse
import ctypes
import gc
import os
import sys
from itertools import islice
from pathlib import Path

import kingsolve
from tests.rules.settings import setting

from .games import decisions


def resident_mib():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


class _Heap(ctypes.Structure):
    """glibc's mallinfo2."""

    _fields_ = [
        (name, ctypes.c_size_t) for name in ("a", "b", "c", "d", "mapped", "e", "f", "used", "g", "h")
    ]


def allocated_mib():
    """Unlike the resident memory, it has none of what is free but not given back to the system."""
    library = ctypes.CDLL(None)
    library.mallinfo2.restype = _Heap
    heap = library.mallinfo2()
    return (heap.used + heap.mapped) / 2**20


def positions():
    """More boards than the caches keep, as dicts, at planning and within turns."""
    found = []
    for seed in range(40):
        game = decisions(kingsolve.new_game(**setting(seed), seed=seed), seed)
        found += [state.view(state.to_move).to_dict() for state in islice(game, 0, 120, 40)]
    return found


def ask(calls, asked):
    """Yields each call's engines. One in eleven has enough work for CP-SAT, and one in seven two threads."""
    for call in range(calls):
        limit = {"work": 70_000} if call % 11 == 0 else {"work": 2000} if call % 2 else {"time_limit": 0.01}
        position = asked[call % len(asked)]
        yield kingsolve.suggest_plan(position, seed=call, threads=1 + (call % 7 == 0), **limit).engines


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=10_000)
    calls = parser.parse_args().calls
    sizes, with_cpsat = [], 0
    for done, engines in enumerate(ask(calls, positions()), 1):
        with_cpsat += "cpsat" in engines
        if done % (calls // 10) == 0:
            gc.collect()
            sizes.append(resident_mib())
            heap = f"{allocated_mib():.1f} MiB allocated, {sys.getallocatedblocks():,} Python blocks"
            print(f"{done:>7,} calls: {sizes[-1]:.1f} MiB resident, {heap}", flush=True)
    print(f"CP-SAT gave plans in {with_cpsat:,} of them.")
    raise SystemExit(sizes[-1] > 1.03 * sizes[4])
