"""Reading the manual's pages."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def section(text, heading):
    """The text under a heading such as "## Puzzles", up to the next heading of that level or above."""
    level = heading.index(" ")
    return re.split(rf"\n#{{2,{level}}} ", text.split(f"\n{heading}\n")[1])[0]


def examples(text, language):
    found = re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)
    assert found, f"no {language} example"
    return found
