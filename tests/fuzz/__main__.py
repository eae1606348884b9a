"""Run one target under atheris, and keep an input for each different finding."""

import argparse
import hashlib
import os
import sys
import time
import traceback
from collections import Counter
from contextlib import ExitStack, nullcontext
from importlib import import_module
from pathlib import Path

from . import TARGETS
from .provider import DataProvider

_UNWATCHED = ["kingsolve.draw", "kingsolve.game.packing", "kingsolve.planner"]  # busy, and no readers
_SLOW = 5  # seconds of processor time, with the instrumentation
_HUNG = 60  # seconds on the clock, after which libFuzzer ends the run


class Campaign:
    def __init__(self, target, folder):
        self.target, self.folder = target, folder
        self.tried, self.accepted, self.findings, self.slowest = Counter(), Counter(), set(), 0.0

    def try_one(self, data):
        fdp, started = DataProvider(data), time.process_time()
        mode = "raw" if fdp.is_raw else "structured"
        self.tried[mode] += 1
        try:
            self.accepted[mode] += self.target.run(fdp)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
            self._keep((type(error), *places[-2:], _frames(error)), data, traceback.format_exc(-6))
        seconds = time.process_time() - started
        if seconds > max(_SLOW, self.slowest):
            self._keep("slow" * int(seconds), data, f"It took {seconds:.1f} s.")
        self.slowest = max(self.slowest, seconds)

    def _keep(self, kind, data, words):
        if kind not in self.findings:
            self.findings.add(kind)
            (path := self.folder / f"finding-{hashlib.sha1(data).hexdigest()[:10]}").write_bytes(data)
            print(f"Finding: {path}", *(ascii(line[:200])[1:-1] for line in words.split("\n")), sep="\n")

    def report(self):
        for mode, count in sorted(self.tried.items()):
            print(f"{mode}: {count:,} inputs, {self.accepted[mode] / count:.1%} accepted")
        print(f"slowest: {self.slowest:.2f} s\nfindings: {len(self.findings)}", flush=True)
        return int(bool(self.findings))


def _frames(error):
    """The engine's findings hold a traceback of their own."""
    return tuple(line for line in str(error).split("\n") if line.startswith("  File"))[-1:]


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--keep", type=Path, default=Path("build/fuzz"), help="for the corpus and findings")
    parser.add_argument(
        "--replay", type=Path, nargs="+", metavar="FILE", help="try only these, without atheris"
    )
    asked = parser.parse_args()
    inputs = [path.read_bytes() for path in asked.replay or ()]
    folder = asked.keep.resolve() / asked.target
    (corpus := folder / "corpus").mkdir(parents=True, exist_ok=True)
    sys.path.insert(0, os.getcwd())  # the targets run in another folder
    atheris = None if inputs else import_module("atheris")
    with atheris.instrument_imports(["kingsolve"], _UNWATCHED) if atheris else nullcontext():
        import_module("kingsolve.public")  # now, as the package would put it off
        target, sandbox = (import_module(f"{__package__}.{name}") for name in (asked.target, "sandbox"))
    campaign = Campaign(target, folder)
    with ExitStack() as stack:
        stack.enter_context(sandbox.confined())
        if not atheris:
            for data in inputs:
                campaign.try_one(data)
            return campaign.report()
        for number, seed in enumerate(target.seeds()):
            (corpus / f"seed-{number}").write_bytes(seed)
        deadline = time.monotonic() + asked.seconds

        def try_one(data):
            campaign.try_one(data)
            if time.monotonic() > deadline:  # libFuzzer's own limit would end the process with no report
                stack.close()
                os._exit(campaign.report())

        options = [f"-timeout={_HUNG}", f"-artifact_prefix={folder}{os.sep}", "-max_len=32768"]
        atheris.Setup([sys.argv[0], *options, str(corpus)], try_one)
        return atheris.Fuzz()


if __name__ == "__main__":
    sys.exit(main())
