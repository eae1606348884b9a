"""A program that was written against a release keeps working."""

import re
from pathlib import Path

import pytest

from .interface import breaks, current, released

MANUAL = "\n".join(
    page.read_text(encoding="utf-8") for page in (Path(__file__).parents[2] / "docs").glob("*.md")
)


def test_nothing_that_was_released_has_changed():
    assert list(breaks(released(), current())) == []


def test_what_is_new_is_in_the_list():
    assert released() == current(), "run python -m tests.released.interface"


def test_every_public_name_is_in_the_manual():
    listed = [(name, words) for name, words in released().items() if re.fullmatch(r"kingsolve[\w.]*", name)]
    # The members of the adapters' classes are those of the interfaces that they implement.
    listed = [(name, words) for name, words in listed if not re.search(r"(openspiel|pettingzoo)\.", name)]
    missing = [f"{name}.{word}" for name, words in listed for word in words[1:] if not is_told(word)]
    assert len(listed) > 40
    assert missing == []


def is_told(word):
    return re.search(rf"`[^`\n]*\b{word}\b[^`\n]*`", MANUAL)


@pytest.mark.parametrize(
    ("new", "fault"),
    [
        ({}, "is gone"),
        ({"f()": "b=1 a * c=2"}, "no longer starts with"),
        ({"f()": "a * b=1 c=2"}, "no longer starts with"),
        ({"f()": "a b=1 * c=3"}, "has lost c=2"),
        ({"f()": "a b=1 * c=2 d"}, "now needs d"),
        ({"f()": "a b=1 e=0 * c=2 d=4", "g()": "* x"}, None),
    ],
)
def test_a_break_is_told_from_an_addition(new, fault):
    found = list(
        breaks({"f()": ["a", "b=1", "*", "c=2"]}, {name: text.split() for name, text in new.items()})
    )
    assert found == [] if fault is None else fault in found[0]
