"""Digests of a bot's code and data, which tie a journal to the bot that played it."""

import dis
import hashlib
import os
import random
import site
import sys
import sysconfig
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property, lru_cache
from importlib import metadata
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec
from importlib.util import find_spec, resolve_name
from pathlib import Path, PurePath
from pkgutil import get_importer
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

MAIN = ("__main__", "__mp_main__")  # a script or notebook, and its name in a spawned process

_PACKAGE = Path(__file__).parents[1]


class _File(NamedTuple):
    digest: str
    imports: tuple[str, ...] = ()


# An imported module keeps running its old code after its file is edited. A reload gives it a new spec.
_imported: dict[str, tuple[ModuleSpec, _File]] = {}


def digest(value: object) -> str:
    return hashlib.sha256(value if isinstance(value, bytes) else ascii(value).encode()).hexdigest()[:16]


@cache
def package_digest() -> str:
    """kingsolve's Python code and bundled data, which are the same on every platform."""
    paths = [*_PACKAGE.rglob("*.py"), *_PACKAGE.glob("game/data/*/*")]
    texts = {path.relative_to(_PACKAGE).as_posix(): path.read_bytes() for path in paths}
    return digest(sorted((name, digest(text.replace(b"\r\n", b"\n"))) for name, text in texts.items()))


@cache
def build_digest() -> str:
    """The package with its compiled kernels and its solver, which may differ from machine to machine."""
    kernels = sorted(_PACKAGE.glob(f"_kernels/*/*{EXTENSION_SUFFIXES[0]}"))
    return digest([package_digest(), metadata.version("ortools"), *(digest(k.read_bytes()) for k in kernels)])


def nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


def code_digest(code: object) -> str:
    """Of compiled code or one of its constants. Paths, line numbers and comments do not count."""
    if isinstance(code, CodeType):
        names = (code.co_names, code.co_varnames, code.co_freevars)
        return digest((code.co_code, code.co_exceptiontable, names, code_digest(code.co_consts)))
    if isinstance(code, frozenset):
        return digest(sorted(map(code_digest, code)))
    return digest(tuple(map(code_digest, code)) if isinstance(code, tuple) else code)


def imports(code: CodeType, package: str | None) -> Iterator[str]:
    """What its import statements may load, inside functions too."""
    for part in nested(code):
        steps = [step for step in dis.get_instructions(part) if step.opname != "EXTENDED_ARG"]
        for level, names, step in zip(steps, steps[1:], steps[2:], strict=False):
            if step.opname == "IMPORT_NAME":
                with suppress(ImportError):  # a relative import outside a package
                    yield (module := resolve_name("." * level.argval + step.argval, package))
                    yield from (f"{module}.{name}" for name in names.argval or ())


def is_users(module: str, home: str) -> bool:
    """Whether it is no library. The package of the bot's own module, ``home``, counts even if installed."""
    top = module.partition(".")[0]
    if top in MAIN:
        return True
    if top == "kingsolve":
        return False
    if top == home.partition(".")[0] or (spec := _find(top)) is None:
        return True
    places = [spec.origin] if spec.has_location and spec.origin else spec.submodule_search_locations or ()
    return not all(map(_is_installed, places))


def file_digests(modules: Iterable[str], home: str) -> dict[str, str]:
    """Of the user's modules among these, and among all that those import. Nothing is imported."""
    found, seen, waiting = {}, {"", *MAIN}, list(modules)
    while waiting:
        if (name := waiting.pop()) in seen:
            continue
        seen.add(name)
        waiting.append(name.rpartition(".")[0])
        if is_users(name, home) and (spec := _find(name)) and spec.has_location:
            kept, file = _imported.get(name, (None, None))
            if file is None or kept is not spec:
                file = _read(spec)
                _imported[name] = spec, file
            found[name] = file.digest
            waiting += file.imports
    return found


@lru_cache(maxsize=1024)
def _is_installed(path: str) -> bool:
    folders = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
    return any(Path(path).resolve().is_relative_to(Path(folder).resolve()) for folder in folders)


def _find(name: str) -> ModuleSpec | None:
    """Unlike ``importlib.util.find_spec``, it does not import the parent packages."""
    if name in sys.modules:
        return getattr(sys.modules[name], "__spec__", None)
    parent, _, last = name.rpartition(".")
    if not parent:
        return find_spec(name)
    # By its last name alone, since a namespace package would look for its parent among the imported.
    folders = getattr(_find(parent), "submodule_search_locations", None) or ()
    found = (finder.find_spec(last) for folder in folders if (finder := get_importer(folder)))
    if spec := next(filter(None, found), None):
        spec.name = name
    return spec


def _read(spec: ModuleSpec) -> _File:
    loader: Any = spec.loader
    try:
        content = loader.get_data(spec.origin)
    except (OSError, AttributeError):
        return _File("unreadable")
    return _compiled(content, spec.parent)


@lru_cache(maxsize=256)
def _compiled(content: bytes, package: str | None) -> _File:
    try:
        code = compile(content, "<module>", "exec", dont_inherit=True)
    except (SyntaxError, ValueError):  # such as an extension module
        return _File(digest(content))
    return _File(code_digest(code), tuple(imports(code, package)))


# Identifying a user's bot class by content, as this process has loaded it.
#
# Files alone would miss a class from a notebook or a factory, and a setting that was assigned at run time.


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
