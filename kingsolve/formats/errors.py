"""Errors in users' input, each with its file, field and cause, and the limits on an input's size."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from numbers import Integral
from typing import TYPE_CHECKING, Any, TypeVar, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError

from kingsolve.game import limits
from kingsolve.game.errors import BadInput, Fault
from kingsolve.game.text import LONGEST_VALUE, hint, plain, show, unknown

TOO_DEEP = f"is nested too deeply, or contains itself; tables and lists may go {limits.DEPTH} deep"
TOO_MANY = f"has more than {limits.VALUES:,} values"
TOO_LARGE = f"has a number of more than {limits.DIGITS} digits"

_NESTED = (dict, list, tuple, Mapping)
_LEAST_TOO_LARGE = 10**limits.DIGITS
_JSON_TEXTS = re.compile(r'"(?:[^"\\]++|\\.)*+"?|(?://|#)[^\r\n]*+|/\*.*?(?:\*/|\Z)', re.DOTALL)
_TOML_TEXTS = re.compile(
    r'"""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'''(?:[^']++|'(?!''))*+'{0,5}|'[^'\n]*+'?|#[^\n]*+",
    re.DOTALL,
)
_DEEP_KEY = re.compile(rf"[\n=,](?:[^.\n=,]*+\.){{{limits.DEPTH}}}")


def excess(data: object) -> tuple[str, str] | None:
    """The field and the cause, if the data is past a limit. It looks at no more values than are allowed."""
    left = limits.VALUES

    def within(whole: Any, depth: int) -> tuple[str, str] | None:
        nonlocal left
        if depth > limits.DEPTH:
            return "", TOO_DEEP
        if (left := left - len(whole)) < 0:
            return "", TOO_MANY
        is_list = isinstance(whole, list | tuple)
        for key, item in enumerate(whole) if is_list else whole.items():
            if type(item) is str or (isinstance(item, int) and abs(item) < _LEAST_TOO_LARGE):
                continue
            found = within(item, depth + 1) if isinstance(item, _NESTED) else None
            if found := ("", TOO_LARGE) if isinstance(item, int) else found:
                step = f".{key[:LONGEST_VALUE]}" if isinstance(key, str) else f"[{show(key)}]"
                return (step + found[0], TOO_LARGE) if found[1] == TOO_LARGE else found
        return None

    found = within(data, 1) if isinstance(data, _NESTED) else None
    return found and (found[0].removeprefix("."), found[1])


def text_excess(text: str, is_json: bool) -> str | None:
    """What can be told from the punctuation, so that a parser is spared what would take it many seconds."""
    if not is_json and len(text.encode(errors="replace")) > limits.TOML_BYTES:
        return f"is larger than {limits.TOML_BYTES >> 20} MiB, which is the most for TOML; use JSON"
    most = 3 * limits.VALUES  # a key, a text and a comment for each
    bare, texts = (_JSON_TEXTS if is_json else _TOML_TEXTS).subn("x", text, most + 1)
    if texts > most:
        return f"{TOO_MANY} or comments"
    # tomli takes quadratic time over the parts of a dotted key.
    if not is_json and _DEEP_KEY.search(f"\n{bare}"):
        return TOO_DEEP
    if max(map(bare.count, ",{=")) > limits.VALUES + 1 or max(map(bare.count, "[.")) > 2 * limits.VALUES:
        return TOO_MANY if any(map(bare.count, "]},=")) else TOO_DEEP
    return None


if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

_MOST_FAULTS = 20
_ENOUGH_FAULTS = 100  # to stop looking for more
_FORMAT = re.compile(r"(kingsolve-[a-z]+)/([0-9]{1,9})")
_MARKS = ("[key]", "[name]", "[table]")  # parts of pydantic's locations that are no key of the user's

_WANTED = {
    "int_type": "a whole number",
    "float_type": "a number",
    "string_type": "text",
    "bool_type": "true or false",
    "list_type": "a list",
    "tuple_type": "a list",
    "dict_type": "a table of keys",
    "model_type": "a table of keys",
}


class Strict(BaseModel):
    """The base of every definition: no unknown keys, and no value coerced from another type."""

    # Building a validator takes milliseconds, so each waits for its first use.
    model_config = ConfigDict(strict=True, extra="forbid", defer_build=True)


Model = TypeVar("Model", bound=BaseModel)
Part = TypeVar("Part")


class Faults:
    """Gathers the faults of one input, so that they can all be reported at once."""

    def __init__(self, origin: str) -> None:
        self.origin = origin
        self.found: list[Fault] = []
        self._only: tuple[BadInput, int] | None = None  # another reader's error, and its number of faults

    def add(self, field: str, cause: str) -> None:
        """It raises the error once there are too many, since finding and wording each takes time."""
        self.found.append(Fault(self.origin, field, plain(cause)))
        if len(self.found) > _ENOUGH_FAULTS:
            raise self.error()

    def within(self, field: str, value: object, least: int, most: int, why: str = "") -> bool:
        """Whether the value is a whole number in this range; if not, that is a fault."""
        if type(value) is int and least <= value <= most:
            return True
        wanted = str(least) if least == most else f"a whole number from {least:,} to {most:,}"
        self.add(field, f"must be {wanted}{f' ({why})' if why else ''}, not {show(value)}")
        return False

    def among(self, field: str, name: object, what: str, choices: Iterable[str]) -> bool:
        """Whether the name is one of the choices; if not, that is a fault."""
        if isinstance(name, str) and name in choices:
            return True
        self.add(field, unknown(name, what, choices))
        return False

    def read(self, model: type[Model], data: object, field: str = "") -> Model | None:
        """The data as an instance of the model, or None if it has faults."""
        with suppress(ValidationError):
            return model.model_validate(data)
        check_extent(data, self.origin)
        # Data made in code may hold tuples, mappings and NumPy integers. Little does, so convert only now.
        try:
            return model.model_validate(json_types(data))
        except ValidationError as error:
            for detail in error.errors(include_url=False):
                self.add(_field(field, detail["loc"]), _cause(model, detail))
        return None

    def attempt(self, read: Callable[[], Part]) -> Part | None:
        """What another reader gives, or None once its faults have joined these."""
        try:
            return read()
        except BadInput as error:
            self._only = None if self.found else (error, len(error._faults))
            self.found += error._faults
        return None

    def error(self) -> BadInput:
        if self._only and self._only[1] == len(self.found):
            return self._only[0]
        found = list(dict.fromkeys(self.found))
        origin = plain(self.origin)
        return BadInput(
            self._listing(origin, [plain(str(f)).removeprefix(f"{origin}: ") for f in found]), found
        )

    def _listing(self, origin: str, found: list[str]) -> str:
        if len(found) == 1:
            return f"{origin}: {found[0]}"
        lines = found[:_MOST_FAULTS]
        if len(self.found) > _ENOUGH_FAULTS:
            return "\n  ".join([f"{origin}: over {_ENOUGH_FAULTS} faults", *lines, "and more"])
        if len(found) > _MOST_FAULTS:
            lines.append(f"and {len(found) - _MOST_FAULTS} more")
        return "\n  ".join([f"{origin}: {len(found)} faults", *lines])

    def raise_any(self) -> None:
        if self.found:
            raise self.error()


def fault(origin: str, field: str, cause: str) -> BadInput:
    """The error for one fault, after which nothing more can be read."""
    found = Fault(origin, field, plain(cause))
    return BadInput(plain(str(found)), [found])


def check_extent(data: object, origin: str) -> None:
    if found := excess(data):
        raise fault(origin, *found)


def reason_for(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def validate(model: type[Model], data: object, origin: str) -> Model:
    """The data as an instance of the model, or ``BadInput`` with every fault in it."""
    check_version(model, data, origin)
    faults = Faults(origin)
    parsed = faults.read(model, data)
    if parsed is None:
        raise faults.error()
    return parsed


def check_version(model: type[BaseModel], data: object, origin: str) -> None:
    """In a file of another format or a later version, every other fault would be beside the point."""
    stated = data.get("format") if isinstance(data, Mapping) else None
    known = get_args(model.model_fields["format"].annotation) if "format" in model.model_fields else ()
    if known and isinstance(stated, str) and stated not in known and (found := _FORMAT.fullmatch(stated)):
        kind, _, version = known[-1].partition("/")
        is_newer = found[1] == kind and int(found[2]) > int(version)
        advice = "; that is a newer version, so upgrade kingsolve" if is_newer else ""
        raise fault(origin, "format", f"must be {show(known[-1])}, not {show(stated)}{advice}")


def json_types(value: Any) -> Any:
    """The value in the types that JSON has, as far as it has equivalents there."""
    if isinstance(value, Mapping):
        return {key: json_types(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [json_types(item) for item in value]
    return int(value) if isinstance(value, Integral) and not isinstance(value, bool) else value


def _field(outer: str, location: tuple[int | str, ...]) -> str:
    parts = (f"[{p}]" if isinstance(p, int) else f".{p[:LONGEST_VALUE]}" for p in location if p not in _MARKS)
    return (outer + "".join(parts)).removeprefix(".")


def _cause(model: type[BaseModel], detail: "ErrorDetails") -> str:
    kind, value, context = detail["type"], detail["input"], detail.get("ctx", {})
    if kind in _WANTED:
        return f"must be {_WANTED[kind]}, not {show(value)}"
    match kind:
        case "missing":
            return "is missing"
        case "extra_forbidden":
            key = detail["loc"][-1]
            near = hint(key, keys_at(model, detail["loc"][:-1]))
            if homes := [home or "the top level" for home in _homes(model, key, "")]:
                near = near if near.endswith("?") else ""
                return f"unknown key here (it belongs in {' or '.join(homes)}){near}"
            return "unknown key" + near
        case "literal_error" if choices := re.findall(r"'([^']*)'", context["expected"]):
            if len(choices) == 1:
                return f"must be {show(choices[0])}, not {show(value)}"
            return unknown(value, "known here", choices)
        case "greater_than_equal":
            return f"must be at least {context['ge']:,}, not {show(value)}"
        case "less_than_equal":
            return f"must be at most {context['le']:,}, not {show(value)}"
        case "too_short":
            return f"must list at least {context['min_length']}, not {len(value)}"
        case "too_long":
            return f"may list at most {context['max_length']:,}, not {len(value):,}"
        case "value_error":
            return str(context["error"])
    return detail["msg"][:1].lower() + detail["msg"][1:]


def _homes(annotation: Any, key: object, field: str) -> Iterator[str]:
    """The tables that do have this key."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        for name, info in annotation.model_fields.items():
            if name == key:
                yield field
            yield from _homes(info.annotation, key, f"{field}.{name}".removeprefix("."))
    else:
        step = {list: "[N]", dict: ".NAME"}.get(get_origin(annotation), "")
        for inner in get_args(annotation):
            yield from _homes(inner, key, field + step)


def keys_at(annotation: Any, location: tuple[int | str, ...]) -> list[str]:
    """The keys of the model that stands at this place within another."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        fields = {info.alias or name: info.annotation for name, info in annotation.model_fields.items()}
        return keys_at(fields.get(str(location[0])), location[1:]) if location else list(fields)
    inner = get_args(annotation)
    if get_origin(annotation) in (list, dict):
        return keys_at(inner[-1], location[1:])
    return [key for option in inner for key in keys_at(option, location)]
