"""Steps as a command's arguments give them."""

from collections.abc import Iterable
from itertools import groupby

from kingsolve.formats.parsing import table_from
from kingsolve.formats.plans import read_step
from kingsolve.formats.step_spelling import step_for
from kingsolve.formats.step_words import Phrase, read_phrases
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.game.text import show


def read_arguments(state: State, arguments: Iterable[str]) -> list[Phrase | Step]:
    """An argument that opens with a brace is one step in JSON. The others run together as words."""
    said: list[Phrase | Step] = []
    for is_json, texts in groupby(arguments, lambda text: text.lstrip().startswith("{")):
        if is_json:
            said += [step_for(state, read_step(table_from(text, show(text)))) for text in texts]
        else:
            said += read_phrases(state, " ".join(texts))
    return said
