"""What the manual of a release showed, as pinned in interface.txt, and what the code offers now.

A line has a name, its positional words, a star, and its keywords or members. ``word=value`` is optional with
that default, and ``word=`` is optional with any default. Add lines when a release is made.
"""

import inspect
import json
import re
from importlib import import_module
from pathlib import Path

import click

from kingsolve.cli import main

HERE = Path(__file__).parent


def released(*kinds):
    """The pinned lines whose names start with one of these words."""
    lines = (line.partition(": ") for line in (HERE / "interface.txt").read_text("utf-8").splitlines())
    return {name: words.split() for name, _, words in lines if name.startswith(kinds)}


def current():
    return dict([*_python(), *_commands("kingsolve", main), *_results()])


def breaks(old, new):
    """Each way in which a program that was written against the old interface could fail with the new."""
    for name, words in old.items():
        if name not in new:
            yield f"{name} is gone"
            continue
        offered = new[name]
        positional = words[: words.index("*")]
        if not all(map(_meets, offered, positional)):
            yield f"{name} no longer starts with {' '.join(positional)}"
        for word in words:
            if not any(_meets(offer, word) for offer in offered):
                yield f"{name} has lost {word}"
        if name.endswith("()") or name.startswith("command"):
            yield from (
                f"{name} now needs {word}" for word in offered if "=" not in word and word not in words
            )


def _meets(offer, word):
    """A required word may gain a default, and one that ends in "=" may have any."""
    bare = word.removesuffix("=")
    return offer == word or ("=" not in bare and offer.startswith(bare + "="))


def _python():
    for suffix in (
        "",
        ".typing",
        ".puzzles",
        ".lab",
        ".adapters.batch",
        ".adapters.openspiel",
        ".adapters.pettingzoo",
    ):
        module = import_module(f"kingsolve{suffix}")
        yield module.__name__, ["*", *module.__all__]
        for name in module.__all__:
            item, path = getattr(module, name), f"{module.__name__}.{name}"
            if f"{path}()" in released(path):
                # env() hands its keywords to Environment.
                yield f"{path}()", _parameters(module.Environment if name == "env" else item)
            if inspect.isclass(item):
                members = {
                    name for base in item.__mro__ for name in (*vars(base), *inspect.get_annotations(base))
                }
                yield path, ["*", *members]
                for member in members:
                    if inspect.isfunction(method := getattr(item, member, None)):
                        yield f"{path}.{member}()", _parameters(method)


def _parameters(function):
    words = {False: [], True: []}
    for each in inspect.signature(function).parameters.values():
        default = "" if each.default is each.empty else f"={_word(each.default)}"
        if each.name != "self":
            words[each.kind > each.POSITIONAL_OR_KEYWORD].append(each.name + default)
    return [*words[False], "*", *words[True]]


def _word(value):
    return re.sub(r"\s", "", repr(value))


def _commands(path, group):
    placed, named = [], []
    for each in group.params:
        default = each.to_info_dict()["default"]
        suffix = "" if each.required else f"={'' if default is None else _word(default)}"
        if isinstance(each, click.Argument):
            placed.append(f"argument{len(placed) + 1}{suffix}")
        else:
            named += [flag + suffix for flag in (*each.opts, *each.secondary_opts)]
            named += [f"{each.opts[0]}={choice}" for choice in getattr(each.type, "choices", ())]
    yield f"command {path}", [*placed, "*", *named]
    for name, inner in getattr(group, "commands", {}).items():
        yield from _commands(f"{path} {name}", inner)


def _results():
    schema = json.loads((HERE.parents[1] / "docs" / "schemas" / "result.json").read_text("utf-8"))
    for name, result in schema["$defs"].items():
        yield f"result {name}", ["*", *result.get("properties", ())]
