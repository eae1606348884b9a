"""The generated reference is current, and covers every public name, parameter and option."""

import inspect
import re

import click
import pytest

from docs import generate
from kingsolve.cli import main

from .pages import section

PAGES = generate.pages()
PUBLIC = [(name, item) for module in generate.MODULES for name, item in generate.public_names(module).items()]


def unlisted_members(text, name, cls):
    """The members that have neither a row nor a heading in the class's own entry."""
    entry = section(text, f"### {name}")
    listed = re.findall(r"^\| `(\w+)` \|", entry.partition("\n#### ")[0], re.MULTILINE)
    listed += re.findall(rf"^#### {name}\.(\w+)$", entry, re.MULTILINE)
    return [f"{name}.{member}" for member in generate.members(cls) if member not in listed]


def undocumented_parameters(function):
    return [
        each.name for each in generate.parameters(function) if each.name not in generate.described(function)
    ]


def public_calls():
    for name, item in PUBLIC:
        if inspect.isfunction(item) or name in generate.CONSTRUCTED:
            yield name, item
        if inspect.isclass(item):
            for member in generate.members(item):
                if callable(method := getattr(item, member, None)):
                    yield f"{name}.{member}", method


def commands(command):
    yield command
    for inner in getattr(command, "commands", {}).values():
        yield from commands(inner)


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_the_page_is_current(path):
    assert path.read_text(encoding="utf-8") == PAGES[path], "run python docs/generate.py"


def test_every_public_name_is_in_the_manual():
    text = PAGES[generate.FOLDER / "python.md"]
    missing = [name for name, item in PUBLIC if callable(item) and not generate.summary(item)]
    for name, item in PUBLIC:
        missing += unlisted_members(text, name, item) if inspect.isclass(item) else []
    assert missing == []


def test_every_parameter_is_documented():
    assert [
        f"{name}({each})" for name, call in public_calls() for each in undocumented_parameters(call)
    ] == []


def test_every_option_has_help():
    options = [(command.name, each) for command in commands(main) for each in command.params]
    assert [
        (name, each.name) for name, each in options if isinstance(each, click.Option) and not each.help
    ] == []


def test_a_name_that_is_only_mentioned_does_not_count():
    class Sample:
        __module__ = "kingsolve"
        cash: int
        score: int

        def play(self, card, hex):
            """Fly to `hex`.

            Args:
                card: The card.
            """

    text = "\n### Sample\n| `cash` | `a` score `b` |\n#### Sample.play\n### Other\n| `score` | Points |\n"
    assert unlisted_members(text, "Sample", Sample) == ["Sample.score"]
    assert undocumented_parameters(Sample.play) == ["hex"]
