"""The bundled edition and the known cases as plain dicts, read without kingsolve."""

import json
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
CASES = ROOT / "tests" / "cases"
EDITION = tomllib.loads((ROOT / "kingsolve/game/data/editions/reconstructed-1.toml").read_text())
ANSWERS = json.loads((CASES / "answers.json").read_text())


def read_case(name):
    text = (CASES / name).read_text()
    position = tomllib.loads(text) if name.endswith(".toml") else json.loads(text)
    return position | {"edition": EDITION} if position["edition"] == EDITION["name"] else position
