"""Where the bundled data is."""

from pathlib import Path

DATA = Path(__file__).parents[1] / "game" / "data"
EXAMPLE = DATA / "examples" / "four-players.toml"  # for trying kingsolve out
