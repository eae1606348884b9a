"""What a run was measured on."""

import os
import platform
from contextlib import suppress
from pathlib import Path

from kingsolve.lab.bench.suite import Row


def describe_machine() -> Row:
    from importlib.metadata import version

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    system = f"{platform.system()} {platform.machine()}"
    libraries = {name: version(name) for name in ("kingsolve", "ortools", "numpy")}
    return {
        "machine": {"cpu": _processor(), "cores": cores, "system": system},
        "versions": libraries | {"python": platform.python_version()},
    }


def _processor() -> str:
    with suppress(OSError):  # on Linux, platform.processor() gives no model
        for line in Path("/proc/cpuinfo").read_text(errors="replace").splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or "unknown"
