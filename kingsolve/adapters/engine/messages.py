"""JSON-RPC 2.0's messages, one to a line. They do not depend on the game."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO, NoReturn

from kingsolve.formats.errors import TOO_DEEP, TOO_LARGE, excess
from kingsolve.formats.read import MAX_BYTES, unique_keys
from kingsolve.game import limits
from kingsolve.game.errors import BadInput
from kingsolve.game.text import readable, show

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603

Id = str | int | float | None
Message = dict[str, Any]


class RpcError(Exception):
    """An error response."""

    def __init__(self, code: int, message: str, data: Message | None = None) -> None:
        super().__init__(message)
        self.error = {"code": code, "message": readable(message)} | ({"data": data} if data else {})


def invalid_params(error: BadInput, **data: object) -> RpcError:
    return RpcError(INVALID_PARAMS, str(error), {"faults": [f.to_dict() for f in error.faults], **data})


@dataclass(frozen=True)
class Request:
    method: str
    params: Message | list[Any]
    id: Id
    is_notification: bool  # it has no id, which is not the same as the id null


def lines(stream: BinaryIO) -> Iterator[bytes]:
    """The lines that are not blank. Of one that is too long only enough is kept for ``parse`` to tell."""
    while line := stream.readline(MAX_BYTES + 1):
        line = line.removesuffix(b"\n")
        too_long = len(line) > MAX_BYTES
        while too_long and (rest := stream.readline(MAX_BYTES)) and not rest.endswith(b"\n"):
            pass
        if too_long or line.strip():
            yield line


def parse(line: bytes) -> object:
    if len(line) > MAX_BYTES:
        raise RpcError(PARSE_ERROR, f"the line is longer than {MAX_BYTES >> 20} MiB")
    try:
        text = line.decode("utf-8-sig")  # some languages' writers open with a byte order mark
        return json.loads(text, object_pairs_hook=unique_keys, parse_float=_number, parse_constant=_not_json)
    except UnicodeDecodeError:
        raise RpcError(PARSE_ERROR, "the line is not UTF-8 text") from None
    except RecursionError:
        raise RpcError(INVALID_REQUEST, f"the line {TOO_DEEP}") from None
    except ValueError as error:
        if "; use sys." in str(error):  # Python's own limit on the digits of an int
            raise RpcError(INVALID_REQUEST, f"the line {TOO_LARGE}") from None
        raise RpcError(PARSE_ERROR, f"not valid JSON: {error}") from None


def is_id(value: object) -> bool:
    return value is None or type(value) in (str, int, float)


def id_of(data: object) -> Id:
    """The id to answer to, even if the request is otherwise invalid."""
    return data.get("id") if isinstance(data, dict) and is_id(data.get("id")) else None


def read_request(data: object) -> Request:
    if not isinstance(data, dict):
        raise RpcError(INVALID_REQUEST, f"a request must be an object, not {show(data)}")
    for key, fits, wanted in (
        ("jsonrpc", data.get("jsonrpc") == "2.0", '"2.0"'),
        ("method", isinstance(data.get("method"), str), "text"),
        ("params", isinstance(data.get("params", {}), dict | list), "an object or a list"),
        ("id", is_id(data.get("id")), "text, a number or null"),
    ):
        if not fits:
            found = f"not {show(data[key])}" if key in data else "and is missing"
            raise RpcError(INVALID_REQUEST, f"{key}: must be {wanted}, {found}")
    if fault := excess(data):
        raise RpcError(INVALID_REQUEST, f"{fault[0] or 'the request'}: {fault[1]}")
    return Request(data["method"], data.get("params", {}), data.get("id"), "id" not in data)


def success(id: Id, result: object) -> str:
    return _text(id=id, result=result)


def failure(id: Id, rpc_error: RpcError) -> str:
    return _text(id=id, error=rpc_error.error)


def notification(method: str, params: Message) -> str:
    return _text(method=method, params=params)


def _text(**members: object) -> str:
    """Only ASCII, so that the client's encoding and line-break rules do not matter."""
    return json.dumps({"jsonrpc": "2.0", **members}, separators=(",", ":"), allow_nan=False)


def _number(text: str) -> int | float:
    """JSON has one type of number, so 2.0 and 1e6 are integers."""
    if not math.isfinite(number := float(text)):
        raise RpcError(INVALID_REQUEST, f"the line {TOO_LARGE}")
    return int(number) if number.is_integer() and abs(number) < 10**limits.DIGITS else number


def _not_json(text: str) -> NoReturn:
    raise ValueError(f"{show(text)} is not a finite number")
