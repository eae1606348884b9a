"""Digests of source files: kingsolve's own, and the user's modules with all that they import."""

import dis
import hashlib
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from importlib import metadata
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec
from importlib.util import find_spec, resolve_name
from pathlib import Path
from pkgutil import get_importer
from types import CodeType
from typing import Any, NamedTuple

MAIN = ("__main__", "__mp_main__")  # a script or notebook, and its name in a spawned process

_PACKAGE = Path(__file__).parents[2]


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
    kernels = sorted(_PACKAGE.glob(f"_kernels/*{EXTENSION_SUFFIXES[0]}"))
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
