"""The position that is bundled for trying kingsolve out."""

from pathlib import Path

EXAMPLE = Path(__file__).parents[1] / "game" / "data" / "examples" / "four-players.toml"
