"""Play seeded games on the kernels and the reference at once: python -m tests.rules.agreement --games 2000"""

import argparse
import tempfile
import time
from collections import Counter
from pathlib import Path

from tqdm import tqdm

from .lockstep import play_game
from .usage import EXPECTED


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    tally, started = Counter(), time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        for seed in tqdm(range(options.first_seed, options.first_seed + options.games), disable=None):
            play_game(seed, tally, Path(folder))
    for name in EXPECTED:
        print(f"{tally[name]:>9,}  {name}")
    steps = sum(count for name, count in tally.items() if name.startswith("step: "))
    print(f"{options.games:,} games and {steps:,} steps agree ({time.process_time() - started:.0f} s of CPU)")
    if unused := [name for name in EXPECTED if not tally[name]]:
        raise SystemExit(f"never used: {', '.join(unused)}")


if __name__ == "__main__":
    main()
