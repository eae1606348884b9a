"""Each part of the package imports only from the floors below it."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "kingsolve"

# From the ground up. "" is the package's own __init__.py, which hands out the public names.
FLOORS = (
    ("_kernels",),
    ("game",),
    ("formats",),
    ("notation",),
    ("draw",),
    ("search",),
    ("best_round",),
    ("advice",),
    ("bots", "puzzles"),
    ("lab", "session"),
    ("adapters", "web", "typing"),
    ("public",),
    ("",),
    ("cli",),
    ("__main__",),
)
FLOOR_OF = {part: height for height, parts in enumerate(FLOORS) for part in parts}


def part_of(module):
    name = [*module.split("."), ""][1]
    return name if (PACKAGE / name).is_dir() or (PACKAGE / f"{name}.py").is_file() else ""


def imports(path):
    """Every module of the package that a file imports, inside functions too, but for Jupyter's hook."""
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    hooks = [node for node in nodes if isinstance(node, ast.FunctionDef) and node.name == "_repr_svg_"]
    allowed = [
        node for hook in hooks for node in hook.body if getattr(node, "module", "") == "kingsolve.draw.svg"
    ]
    for node in (node for node in nodes if node not in allowed):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        yield from (name for name in names if name.split(".")[0] == "kingsolve")


@pytest.mark.parametrize(
    "path", sorted(PACKAGE.rglob("*.py")), ids=lambda p: p.relative_to(PACKAGE).as_posix()
)
def test_imports_run_downward(path):
    own = path.relative_to(PACKAGE).parts[0].removesuffix(".py").replace("__init__", "")
    assert own in FLOOR_OF, f"give {own} its floor"
    others = {name for name in imports(path) if part_of(name) != own}
    assert [name for name in others if FLOOR_OF[part_of(name)] >= FLOOR_OF[own]] == []


def test_the_command_starts_without_the_heavy_libraries():
    code = "import sys, kingsolve.cli; kingsolve.cli.main.commands; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"networkx", "ortools", "pyspiel", "tqdm"} & set(loaded) == set()


def test_an_adapter_is_reached_from_the_package_alone():
    pytest.importorskip("pettingzoo")
    code = "import kingsolve; print(len(kingsolve.adapters.pettingzoo.env(players=3).possible_agents))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "3\n"
