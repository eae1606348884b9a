"""Steps as a command's arguments give them."""

import json
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from kingsolve.formats.faults import fault
from kingsolve.formats.plans import read_step
from kingsolve.formats.step_words import Phrase, read_phrases
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.game.text import show


def read_arguments(state: State, arguments: Iterable[str]) -> list[Phrase | Step]:
    """An argument that opens with a brace is one step in JSON. The others run together as words."""
    said: list[Phrase | Step] = []
    for is_json, texts in groupby(arguments, lambda text: text.lstrip().startswith("{")):
        if is_json:
            said += [read_step(json_table(text, show(text))) for text in texts]
        else:
            said += read_phrases(state, " ".join(texts))
    return said


def json_table(text: str | bytes, origin: str) -> dict[str, Any]:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise fault(origin, "", f"not valid JSON: {error}") from None
    if not isinstance(data, dict):
        raise fault(origin, "", f"must hold a table of keys, not {show(data)}")
    return data
