"""Identifying a user's bot class by content, as this process has loaded it.

Files alone would miss a class from a notebook or a factory, and a setting that was assigned at run time.
"""

import dis
import os
import random
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache
from pathlib import Path, PurePath
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from kingsolve.lab.bots.modules import code_digest, digest, file_digests, imports, is_users, nested

_SCALARS = (type(None), bool, int, float, complex, str, bytes)
_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)  # differ in every process
_DATA_FILES = (".json", ".toml", ".yaml", ".yml", ".npy", ".npz", ".pkl", ".pt", ".pth", ".onnx")
_MAX_DEPTH = 200  # an object's __reduce_ex__ may make new objects without end

# The digest of a bot's data after a match, with the one before it.
_before_match: dict[str, str] = {}


def code_fingerprint(bot: type) -> str:
    """Its functions, constants and module files: what must be equal in every process that plays it."""
    return _Walk(bot, variables=_Walk(bot, variables=set()).assigned).digest


def full_fingerprint(bot: type) -> str:
    """Also the variables, containers and objects that it refers to, and the data files that it names."""
    walk = _Walk(bot, variables=None)
    return digest((_before_match.get(walk.digest, walk.digest), sorted(walk.files)))


@contextmanager
def playing(bot: type) -> Iterator[None]:
    """What a bot changes as it plays, such as a cache or a counter, does not make it another bot."""
    before = _Walk(bot, variables=None).digest
    try:
        yield
    finally:
        _before_match[_Walk(bot, variables=None).digest] = _before_match.get(before, before)


class _Walk:
    """Visits what a class refers to, and stops at the libraries' functions and classes.

    With a set of ``variables`` it skips those names and all data but constants. With None it skips nothing.
    """

    def __init__(self, bot: type, variables: set[str] | None) -> None:
        self.assigned: set[str] = set()  # the names that the visited code assigns
        self._home, self._variables = bot.__module__, variables
        self._modules: set[str] = set()
        self.files: set[str] = set()  # digests of the data files that it names
        self._tokens: list[object] = []
        seen: dict[int, tuple[int, object]] = {}  # holds each object, so that its id is not reused
        waiting: deque[tuple[object, int]] = deque([(bot, 0)])
        while waiting:
            value, depth = waiting.popleft()
            if type(value) in _SCALARS:
                self._tokens.append(digest(value) if isinstance(value, bytes) else value)
                self._add_file(value, "")
            elif id(value) in seen:
                self._tokens.append(("seen", seen[id(value)][0]))
            elif depth < _MAX_DEPTH:
                if not isinstance(value, tuple | frozenset):
                    seen[id(value)] = len(seen), value
                parts = list(self._parts(value))
                self._tokens.append((len(parts),))
                waiting.extend((part, depth + 1) for part in parts)
        modules = file_digests(self._modules, self._home)
        self.digest = digest((self._tokens, sorted(modules.items())))

    def _parts(self, value: Any) -> Iterable[object]:
        if isinstance(value, ModuleType):
            self._modules.add(value.__name__)
            return [value.__name__]
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, type):
            return self._class(value)
        if wrapped := _wrapped(value):
            return wrapped
        if isinstance(value, PurePath):
            return [str(value)]
        if type(value) in (tuple, list):
            return list(value)
        if type(value) in (set, frozenset):
            return sorted(value, key=repr)
        if type(value) is dict:
            return sorted(value.items(), key=lambda item: repr(item[0]))
        if not isinstance(value, _GENERATORS):
            with suppress(Exception):  # a lock or an open file has no content to compare
                reduced = value.__reduce_ex__(4)
                parts = [reduced] if isinstance(reduced, str) else reduced
                return [list(part) if isinstance(part, Iterator) else part for part in parts]
        return [type(value)]

    def _class(self, kind: type) -> Iterator[object]:
        if not self._enter(kind.__module__):
            yield f"{kind.__module__}.{kind.__qualname__}"
            return
        yield from kind.__bases__
        for name, value in sorted(vars(kind).items()):
            if isinstance(value, FunctionType):
                # typing.Protocol copies an inherited __init__ into the class when it is first called.
                is_own = all(vars(base).get(name) is not value for base in kind.__mro__[1:])
            else:
                is_own = not name.startswith(("__", "_abc_"))
            if is_own:
                yield from self._named(name, value)

    def _function(self, function: FunctionType) -> Iterator[object]:
        scope, code = function.__globals__, function.__code__
        if not self._enter(scope.get("__name__") or self._home):
            yield f"{scope['__name__']}.{code.co_qualname}"
            yield from _wrapped(function)  # the user's function under a library's decorator
            return
        loaded, attributes, assigned = _names(code)
        self.assigned |= assigned
        self._modules.update(imports(code, scope.get("__package__")))
        yield code_digest(code)
        for constant in (constant for part in nested(code) for constant in part.co_consts):
            self._add_file(constant, "")
            self._add_file(constant, os.path.dirname(code.co_filename))
        values = [(name, scope[name]) for name in loaded if name in scope and not name.startswith("__")]
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # an empty cell
                values.append((name, cell.cell_contents))
        values += [(str(place), value) for place, value in enumerate(function.__defaults__ or ())]
        values += sorted((function.__kwdefaults__ or {}).items())
        opened = set()
        for name, value in values:  # it grows by the attributes that are read from the user's modules
            yield from self._named(name, value)
            if isinstance(value, ModuleType) and value not in opened and is_users(value.__name__, self._home):
                opened.add(value)
                values += [(key, vars(value)[key]) for key in attributes if key in vars(value)]

    def _add_file(self, name: object, folder: str) -> None:
        """Such as the weights that the bot loads when it is made."""
        if self._variables is None and isinstance(name, str) and name.endswith(_DATA_FILES):
            with suppress(OSError, ValueError):
                if (path := Path(folder, name)).is_file():
                    self.files.add(digest(path.read_bytes()))

    def _named(self, name: str, value: object) -> Iterator[object]:
        if self._variables is None or (name not in self._variables and _is_fixed(value)):
            yield from (name, value)

    def _enter(self, module: str) -> bool:
        self._modules.add(module)
        return is_users(module, self._home)


@lru_cache(maxsize=1024)
def _names(code: CodeType) -> tuple[list[str], list[str], set[str]]:
    """The globals that a function reads, the attributes that it reads, and the non-locals that it assigns."""
    steps = [step for part in nested(code) for step in dis.get_instructions(part)]

    def used_by(*operations: str) -> set[str]:
        return {step.argval for step in steps if step.opname in operations}

    assigned = used_by("STORE_GLOBAL", "STORE_ATTR") | (used_by("STORE_DEREF") & set(code.co_freevars))
    attributes = [name for name in sorted(used_by("LOAD_ATTR", "LOAD_METHOD")) if not name.startswith("__")]
    return sorted(used_by("LOAD_GLOBAL", "LOAD_NAME")), attributes, assigned


def _wrapped(value: object) -> list[object]:
    """The functions inside a property or a decorator."""
    if isinstance(value, property):
        return [value.fget, value.fset]
    if isinstance(value, cached_property):
        return [value.func]
    if isinstance(value, staticmethod | classmethod):
        return [value.__func__]
    inner = getattr(value, "__dict__", {}).get("__wrapped__") if callable(value) else None
    return [inner] if isinstance(inner, FunctionType) else []


def _is_fixed(value: object) -> bool:
    """Code or a constant. An absolute path is neither, since it differs from machine to machine."""
    if isinstance(value, tuple | frozenset):
        return all(map(_is_fixed, value))
    if isinstance(value, str):
        return not os.path.isabs(value)
    return isinstance(value, (*_SCALARS, np.number, FunctionType, ModuleType, type)) or bool(_wrapped(value))
