"""The public interface, a line for each name. `python -m tests.released.interface` lists it anew.

A line has the words that go by place, a star, and the words that go by name. A parameter has its default.
"""

import inspect
import re
from importlib import import_module
from pathlib import Path

import click

from kingsolve.adapters.engine import params
from kingsolve.adapters.engine.methods import METHODS
from kingsolve.adapters.schemas import schema
from kingsolve.bots.catalogue import KINDS, LIMITS
from kingsolve.cli import main

LIST = Path(__file__).with_name("interface.txt")
MODULES = (
    "",
    ".typing",
    ".puzzles",
    ".lab",
    ".adapters.batch",
    ".adapters.openspiel",
    ".adapters.pettingzoo",
)
# The classes that users make themselves.
MADE = {"Attempt", "Batch", "Expectimax", "Guest", "IsMcts", "KingsolveBot", "Limits", "Mcts", "Plan", "Step"}
MADE |= {"Turn", "WhatIf"}


def current():
    return dict([*_python(), *_commands("kingsolve", main), *_bots(), *_engine()])


def released():
    lines = (line.partition(": ") for line in LIST.read_text(encoding="utf-8").splitlines())
    return {name: words.split() for name, _, words in lines}


def breaks(old, new):
    """Each way in which a program that was written against the old interface could fail with the new."""
    for name, words in old.items():
        if name not in new:
            yield f"{name} is gone"
            continue
        placed = words[: words.index("*")]
        # A required parameter may gain a default.
        now = [bare if (bare := word.partition("=")[0]) in words else word for word in new[name]]
        if now[: len(placed)] != placed:
            yield f"{name} no longer starts with {' '.join(placed)}"
        yield from (f"{name} has lost {word}" for word in words if word not in (*now, *new[name]))
        if name.endswith("()") or name.startswith(("command", "method")):
            added = (word for word in new[name] if word not in words)
            yield from (f"{name} now needs {word}" for word in added if "=" not in word)


def _python():
    for suffix in MODULES:
        module = import_module(f"kingsolve{suffix}")
        yield module.__name__, ["*", *module.__all__]
        for name in module.__all__:
            thing, path = getattr(module, name), f"{module.__name__}.{name}"
            if inspect.isfunction(thing) or name in MADE:
                yield f"{path}()", _parameters(thing)
            if inspect.isclass(thing):
                members = _members(thing)
                yield path, ["*", *members]
                for member in members:
                    if callable(method := getattr(thing, member, None)):
                        yield f"{path}.{member}()", _parameters(method)


def _members(kind):
    own = [base for base in kind.__mro__ if base.__module__.startswith("kingsolve")]
    names = {name for base in own for name in (*vars(base), *vars(base).get("__annotations__", ()))}
    return sorted(name for name in names if not name.startswith("_"))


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


def _bots():
    for name, kind in KINDS.items():
        yield f"bot {name}", ["*", *LIMITS, *kind.options]


def _engine():
    yield "engine", ["*", *METHODS]
    for name, model in vars(params).items():
        if inspect.isclass(model) and issubclass(model, params.Params):
            fields = model.model_fields.items()
            yield (
                f"method parameters {name}",
                ["*", *(key + "=" * (not f.is_required()) for key, f in fields)],
            )
    for name, result in schema("result")["$defs"].items():
        yield f"result {name}", ["*", *result["properties"]]


if __name__ == "__main__":
    if faults := list(breaks(released() if LIST.exists() else {}, now := current())):
        raise SystemExit("\n".join(["The list is unchanged, since released programs would break:", *faults]))
    LIST.write_text("".join(f"{name}: {' '.join(words)}\n" for name, words in now.items()), encoding="utf-8")
