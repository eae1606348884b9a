"""Builds kernels/*/*.pyx into the package kingsolve._kernels.

KINGSOLVE_SANITIZE=1 turns on bounds checks, AddressSanitizer and UndefinedBehaviorSanitizer.
KINGSOLVE_KEEP_KERNELS=1 compiles nothing, for an editable install whose kernels are built already.
"""

import filecmp
import multiprocessing
import os
import shutil
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext

SANITIZE = os.environ.get("KINGSOLVE_SANITIZE") == "1"
KEEP = os.environ.get("KINGSOLVE_KEEP_KERNELS") == "1"
BUILD = Path("build", "sanitize" if SANITIZE else "release")
HEADERS = BUILD / "pxd"
COLLECTION = "kingsolve.puzzles.data"  # where a wheel has puzzles/
# Without fused multiply-adds, every processor rounds alike, so searches count the same nodes.
PORTABLE = ["-fno-strict-aliasing", "-ffp-contract=off"]
# The evaluation's floats are finite. Saying so makes each max one instruction, and changes no result.
FINITE = [] if os.name == "nt" else ["-ffinite-math-only", "-fno-signed-zeros", "-fno-trapping-math"]


def stage_headers() -> None:
    """Cython finds a header by its module's name, so lay the headers out as the package."""
    for staged in HEADERS.glob("*/*/*/*.pxd"):
        if not Path("kernels", *staged.parts[-2:]).exists():
            staged.unlink()
    for header in Path("kernels").glob("*/*.pxd"):
        copy = HEADERS / "kingsolve" / "_kernels" / header.relative_to("kernels")
        copy.parent.mkdir(parents=True, exist_ok=True)
        for package in copy.parents[:3]:
            if not (package / "__init__.py").exists():
                (package / "__init__.py").touch()
        if not copy.exists() or not filecmp.cmp(header, copy, shallow=False):
            shutil.copyfile(header, copy)


def kernels() -> list[Extension]:
    if os.name == "nt":
        compile_args, link_args = ["/O2"], []
    elif SANITIZE:
        link_args = ["-fsanitize=address,undefined"]
        compile_args = [
            "-O1",
            "-g",
            *PORTABLE,
            "-fno-wrapv",
            "-fno-sanitize-recover=all",
            *link_args,
        ]
    else:
        compile_args, link_args = ["-O3", "-g0", *PORTABLE], []
    return [
        Extension(
            f"kingsolve._kernels.{source.parent.name}.{source.stem}",
            [source.as_posix()],
            extra_compile_args=compile_args + (FINITE if source.parent.name == "evaluation" else []),
            extra_link_args=link_args,
        )
        for source in sorted(Path("kernels").glob("*/*.pyx"))
    ]


class BuildKernels(build_ext):
    """Runs Cython only for a build, so that an sdist or the metadata is made at once."""

    def run(self) -> None:
        stage_headers()
        directives = {
            "language_level": 3,
            "boundscheck": SANITIZE,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
        }
        translated = cythonize(
            self.extensions,
            build_dir=str(BUILD),
            include_path=[str(HEADERS)],
            compiler_directives=directives,
            # Where processes are spawned, each would run this file again.
            nthreads=os.cpu_count() if multiprocessing.get_start_method() == "fork" else 0,
        )
        for extension, in_c in zip(self.extensions, translated, strict=True):
            extension.sources, extension.depends = in_c.sources, in_c.depends
        super().run()


setup(
    packages=[*find_packages(include=["kingsolve", "kingsolve.*"]), COLLECTION],
    package_dir={"kingsolve": "kingsolve", COLLECTION: "puzzles"},
    package_data={
        "kingsolve": ["py.typed", "_kernels/*/*.pyi", "game/data/*/*", "web/static/*"],
        COLLECTION: ["*.json"],
    },
    include_package_data=False,
    ext_modules=[] if KEEP else kernels(),
    cmdclass={"build_ext": BuildKernels},
    options={"build": {"build_base": str(BUILD)}, "build_ext": {"parallel": os.cpu_count()}},
)
