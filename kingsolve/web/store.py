"""The folder in which the page's drafts, games and progress outlive a reload or a restart."""

import hashlib
import os
import re
import secrets
import threading
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, TypeVar

from kingsolve.formats.errors import reporting
from kingsolve.formats.read import read_file
from kingsolve.formats.write import make_folder, write_file
from kingsolve.game.errors import BadInput
from kingsolve.game.text import show

Json = dict[str, Any]
Kind = Literal["drafts", "games", "progress"]
Item = TypeVar("Item")

_ID = re.compile("[0-9a-f]{8}")
_CACHED = 32


def new_id(*content: object) -> str:
    """Random or, given content, the same for the same content."""
    return hashlib.sha256(ascii(content).encode()).hexdigest()[:8] if content else secrets.token_hex(4)


class Store:
    """A file for each item. What was read from it is kept in memory until the file changes."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._linked: dict[tuple[Kind, str], Path] = {}
        self._cache: dict[Path, tuple[object, Any]] = {}
        self._locks: dict[Path, threading.RLock] = defaultdict(threading.RLock)
        self._own_lock = threading.Lock()
        for kind in ("drafts", "games", "progress"):
            make_folder(folder / kind)

    def link(self, kind: Kind, file: str) -> str:
        """Give an id to a file outside the folder, which is then read and written in place."""
        path = Path(os.path.realpath(file))
        self._linked[kind, new_id(path)] = path
        return new_id(path)

    def path(self, kind: Kind, id: str) -> Path:
        if not _ID.fullmatch(id):
            raise BadInput(f"{show(id)} is not an id")
        return self._linked.get((kind, id), self.folder / kind / f"{id}.json")

    def lock(self, kind: Kind, id: str) -> threading.RLock:
        """Hold it from ``load`` to ``save``."""
        with self._own_lock:
            return self._locks[self._existing(kind, id) if kind != "progress" else self.path(kind, id)]

    def _existing(self, kind: Kind, id: str) -> Path:
        if not (path := self.path(kind, id)).is_file():
            raise BadInput("Nothing is stored at this address. If it was your own file, open that again.")
        return path

    def ids(self, kind: Kind) -> list[tuple[str, float]]:
        """With the time of the last change, the latest first."""
        stored = (path.stem for path in (self.folder / kind).glob("*.json") if _ID.fullmatch(path.stem))
        paths = {id: self.path(kind, id) for id in (*stored, *(i for k, i in self._linked if k == kind))}
        times = [(id, path.stat().st_mtime) for id, path in paths.items() if path.is_file()]
        return sorted(times, key=lambda pair: -pair[1])

    def load(self, kind: Kind, id: str, read: Callable[[Json], Item]) -> Item:
        path = self._existing(kind, id)
        stamp = _stamp(path)
        cached_stamp, item = self._cache.get(path, (None, None))
        if cached_stamp != stamp:
            self._remember(path, stamp, item := read(read_file(path)))
        return item  # type: ignore[no-any-return]

    def save(self, kind: Kind, id: str, keys: Json, item: object) -> None:
        """``item`` is what ``load`` is to return for these keys."""
        path = self.path(kind, id)
        seen, _ = self._cache.pop(path, (None, None))  # after a failed write, the file is the truth
        if seen and path.exists() and seen != _stamp(path):
            raise BadInput("Another program has changed the file meanwhile, so this step was not stored.")
        write_file(keys, path)
        self._remember(path, _stamp(path), item)

    def delete(self, kind: Kind, id: str) -> None:
        """A linked file is the user's own, so it is only forgotten."""
        with self.lock(kind, id), reporting(path := self.path(kind, id), "deleted"):
            if self._linked.pop((kind, id), None) is None:
                path.unlink()

    def _remember(self, path: Path, stamp: object, item: object) -> None:
        with self._own_lock:
            self._cache[path] = stamp, item
            if len(self._cache) > _CACHED:
                self._cache.pop(next(iter(self._cache)))


def _stamp(path: Path) -> object:
    status = path.stat()
    return status.st_ino, status.st_mtime_ns, status.st_size
