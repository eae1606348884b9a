"""A dict that refuses changes. Unlike a mapping proxy, it can be pickled, compared and written as JSON."""

from typing import Any, NoReturn, TypeVar

Item = TypeVar("Item")


class ReadOnly(dict[str, Item]):
    def _refuse(self, *args: Any, **keywords: Any) -> NoReturn:
        raise TypeError(
            "a state's fields are read-only; change a position with kingsolve.edit or edit_player"
        )

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[type, tuple[dict[str, Item]]]:
        return ReadOnly, (dict(self),)
