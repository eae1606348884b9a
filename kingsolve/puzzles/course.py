"""The course: bundled puzzles, in order, that teach one idea each."""

from dataclasses import dataclass

from kingsolve.formats.read import DATA, read_file


@dataclass(frozen=True)
class Lesson:
    """One entry of ``course``.

    Attributes:
        id: The puzzle's id, for ``load_puzzle``.
        title: The idea's name.
        text: The idea, in a sentence or two.
    """

    id: str
    title: str
    text: str


def course() -> list[Lesson]:
    """The lessons, in the order in which to take them."""
    return [Lesson(**lesson) for lesson in read_file(DATA / "puzzles" / "course.toml")["lessons"]]
