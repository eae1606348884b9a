"""Digests of a bot's code and data, so that a journal or a worker never mixes two versions of one bot.

A user's bot is identified by its source files and by the class as it is loaded. The files alone would miss
a class from a notebook, and a setting assigned at run time. A pickle would differ between processes.
"""

import ast
import dis
import hashlib
import os
import random
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property, lru_cache
from importlib import metadata
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path, PurePath
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_PACKAGE = Path(__file__).parents[1]
_LIBRARIES = tuple(
    os.path.realpath(folder) + os.sep
    for folder in (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
)
_MAIN = ("__main__", "__mp_main__")  # a script or notebook, and its name in a spawned process
_SCALARS = (type(None), bool, int, float, complex, str, bytes)
_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)  # differ in every process
_DATA_FILES = (".json", ".toml", ".yaml", ".yml", ".npy", ".npz", ".pkl", ".pt", ".pth", ".onnx")
_MAX_DEPTH = 200  # __reduce_ex__ may make new objects without end

_before_match: dict[str, str] = {}  # a bot's digest after a match -> its digest before that match
_sources: dict[str, tuple[ModuleSpec, str, list[str]]] = {}  # module name -> spec, digest, imports


def digest(value: object) -> str:
    return hashlib.sha256(value if isinstance(value, bytes) else ascii(value).encode()).hexdigest()[:16]


@cache
def package_digest() -> str:
    """Digest of kingsolve's Python code and bundled data, which are the same on every platform."""
    paths = [*_PACKAGE.rglob("*.py"), *_PACKAGE.glob("game/data/*/*")]
    texts = {path.relative_to(_PACKAGE).as_posix(): path.read_bytes() for path in paths}
    return digest(sorted((name, digest(text.replace(b"\r\n", b"\n"))) for name, text in texts.items()))


@cache
def build_digest() -> str:
    """Digest of the package, its compiled kernels and OR-Tools' version. It may differ between machines."""
    kernels = sorted(_PACKAGE.glob(f"_kernels/*/*{EXTENSION_SUFFIXES[0]}"))
    return digest([package_digest(), metadata.version("ortools"), *(digest(k.read_bytes()) for k in kernels)])


def code_fingerprint(bot: type) -> str:
    """Digest of a bot's functions, constants and source files, which every worker must share."""
    return _Walk(bot, skip=_Walk(bot, skip=set()).assigned).digest


def full_fingerprint(bot: object) -> str:
    """Digest of a bot's code, the variables and objects that it refers to, and the data files it names."""
    walk = _Walk(bot)
    paths = {Path(folder, name) for folder in walk.folders for name in walk.data_files}
    files = {digest(path.read_bytes()) for path in paths if os.path.isfile(path) and os.access(path, os.R_OK)}
    return digest((_before_match.get(walk.digest, walk.digest), sorted(files)))


@contextmanager
def ignoring_changes(bot: object) -> Iterator[None]:
    """Keep what a bot changes inside the block, such as a cache or a counter, out of its fingerprint."""
    before = _Walk(bot).digest
    try:
        yield
    finally:
        _before_match[_Walk(bot).digest] = _before_match.get(before, before)


class _Walk:
    """A breadth-first walk over what a class refers to. It stops at libraries' functions and classes.

    If ``skip`` is given, the walk follows only code and constants, and not under those names.
    """

    def __init__(self, bot: object, skip: set[str] | None = None) -> None:
        self._home, self._skip = bot.__module__, skip
        self._modules: list[str] = []
        self.assigned: set[str] = set()  # the globals and attributes that the visited code assigns
        self.data_files: set[str] = set()
        self.folders = {""}  # a data file is looked for in the working folder and beside the code
        tokens: list[object] = []
        seen: dict[int, int] = {}
        queue: list[tuple[object, int]] = [(bot, 0)]  # keeps every object alive, so that no id is reused
        for value, depth in queue:
            if type(value) in _SCALARS:
                tokens.append(digest(value) if isinstance(value, bytes) else value)
                if isinstance(value, str) and value.endswith(_DATA_FILES):
                    self.data_files.add(value)
            elif id(value) in seen:
                tokens.append(("seen", seen[id(value)]))
            elif depth < _MAX_DEPTH:
                if not isinstance(value, tuple | frozenset | CodeType):  # equal constants may be shared
                    seen[id(value)] = len(seen)
                children = list(self._children(value))
                tokens.append((len(children),))
                queue += [(child, depth + 1) for child in children]
        self.digest = digest((tokens, _source_digests(self._modules, self._home)))

    def _children(self, value: Any) -> Iterable[object]:
        if isinstance(value, ModuleType):
            self._modules.append(value.__name__)
            return [value.__name__]
        if isinstance(value, FunctionType | type):
            # A function's __module__ is no guide: functools.wraps copies it onto a library's wrapper.
            module = value.__module__ if isinstance(value, type) else value.__globals__.get("__name__")
            module = module or self._home
            if not _is_user_module(module, self._home):
                return [f"{module}.{value.__qualname__}", _unwrapped(value)]
            self._modules.append(module)
            return self._class(value) if isinstance(value, type) else self._function(value)
        if inner := _unwrapped(value):
            return [inner]
        if isinstance(value, CodeType):
            return value.co_code, value.co_exceptiontable, value.co_names, value.co_varnames, value.co_consts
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
                return [list(part) if isinstance(part, Iterator) else part for part in value.__reduce_ex__(4)]
        return [type(value)]

    def _class(self, cls: type) -> list[object]:
        def is_own(name: str, value: object) -> bool:
            if isinstance(value, FunctionType):  # typing.Protocol copies an inherited __init__ on first use
                return all(vars(base).get(name) is not value for base in cls.__mro__[1:])
            return not name.startswith(("__", "_abc_"))

        return [*cls.__bases__, *self._followed(item for item in sorted(vars(cls).items()) if is_own(*item))]

    def _function(self, function: FunctionType) -> list[object]:
        scope, code = function.__globals__, function.__code__
        self.folders.add(os.path.dirname(code.co_filename))
        for module in filter(None, _names(code, "IMPORT_NAME")):  # a notebook has no file to find these in
            self._modules += [module, *(f"{module}.{name}" for name in _names(code, "IMPORT_FROM"))]
        self.assigned.update(_names(code, "STORE_GLOBAL", "STORE_ATTR"))
        self.assigned.update(set(_names(code, "STORE_DEREF")) & set(code.co_freevars))
        named = [(name, scope[name]) for name in _names(code, "LOAD_GLOBAL", "LOAD_NAME") if name in scope]
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # an empty cell
                named.append((name, cell.cell_contents))
        named += [(str(index), value) for index, value in enumerate(function.__defaults__ or ())]
        named += sorted((function.__kwdefaults__ or {}).items())
        opened = set()
        for _, value in named:  # grows by the attributes that the code reads from the user's modules
            if isinstance(value, ModuleType) and value not in opened:
                opened.add(value)
                members = vars(value) if _is_user_module(value.__name__, self._home) else {}
                named += [(n, members[n]) for n in _names(code, "LOAD_ATTR", "LOAD_METHOD") if n in members]
        return [code, *self._followed(named)]

    def _followed(self, named: Iterable[tuple[str, object]]) -> list[object]:
        skip = self._skip
        return [item for item in named if skip is None or (item[0] not in skip and _is_constant(item[1]))]


def _unwrapped(value: object) -> FunctionType | None:
    """The function inside a property or a decorator."""
    if isinstance(value, property | cached_property):
        inner = value.fget if isinstance(value, property) else value.func
    elif isinstance(value, staticmethod | classmethod):
        inner = value.__func__
    else:
        inner = getattr(value, "__dict__", {}).get("__wrapped__") if callable(value) else None
    return inner if isinstance(inner, FunctionType) else None


def _is_constant(value: object) -> bool:
    """Whether it is code or an immutable value. An absolute path is not: it differs between machines."""
    if isinstance(value, tuple | frozenset):
        return all(map(_is_constant, value))
    if isinstance(value, str):
        return not os.path.isabs(value)
    return isinstance(value, (*_SCALARS, np.number, FunctionType, ModuleType, type)) or bool(
        _unwrapped(value)
    )


@lru_cache(maxsize=8192)
def _names(code: CodeType, *opcodes: str) -> list[str]:
    """The names that these instructions use in the code, nested functions included."""
    names = {each.argval for each in dis.get_instructions(code) if each.opname in opcodes}
    names.update(*(_names(inner, *opcodes) for inner in code.co_consts if isinstance(inner, CodeType)))
    return sorted(name for name in names if not name.startswith("__"))


def _is_user_module(module: str, home: str) -> bool:
    """Whether it is not a library. The package of the bot's own module, ``home``, is the user's anywhere."""
    top = module.partition(".")[0]
    if top == "kingsolve":
        return False
    if top in (*_MAIN, home.partition(".")[0]) or (spec := _find(top)) is None:
        return True
    paths = [spec.origin] if spec.has_location and spec.origin else spec.submodule_search_locations or ()
    return not all(os.path.realpath(path).startswith(_LIBRARIES) for path in paths)


def _source_digests(modules: Iterable[str], home: str) -> list[tuple[str, str]]:
    """A digest for each of the user's modules among these and their imports. Nothing is imported."""
    digests, seen, queue = [], {"", *_MAIN}, list(modules)
    for name in queue:
        if name in seen:
            continue
        seen.add(name)
        queue.append(name.rpartition(".")[0])
        if _is_user_module(name, home) and (spec := _find(name)) and spec.has_location:
            # A loaded module keeps running its old code after an edit, until a reload replaces its spec.
            if name not in _sources or _sources[name][0] is not spec:
                _sources[name] = spec, *_read_source(spec)
            digests.append((name, _sources[name][1]))
            queue += _sources[name][2]
    return sorted(digests)


def _read_source(spec: Any) -> tuple[str, list[str]]:
    """The digest of a module's syntax tree, which has no comments, and the modules that it may import."""
    content = b""
    try:
        tree = ast.parse(content := spec.loader.get_data(spec.origin))
    except (OSError, AttributeError, SyntaxError, ValueError):  # such as an extension module
        return digest(content), []
    imports = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):  # a relative import outside a package
                module = resolve_name("." * node.level + (node.module or ""), spec.parent)
                imports += [f"{module}.{alias.name}" for alias in node.names]
    return digest(ast.dump(tree)), imports


def _find(name: str) -> ModuleSpec | None:
    """Like ``importlib.util.find_spec``, but without importing the parent packages."""
    if name in sys.modules:
        return getattr(sys.modules[name], "__spec__", None)
    parent, _, last = name.rpartition(".")
    if not parent:
        return find_spec(name)
    # Search by the last name alone: given its full name, a namespace package needs its parent imported.
    if spec := PathFinder.find_spec(last, getattr(_find(parent), "submodule_search_locations", None) or []):
        spec.name = name
    return spec
