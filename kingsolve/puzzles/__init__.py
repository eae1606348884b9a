"""Best-round puzzles: the collection, a user's own positions, and the mining of more."""

from kingsolve.puzzles.attempt import Attempt, Review
from kingsolve.puzzles.collection import Listing, list_puzzles, load_puzzle
from kingsolve.puzzles.course import Lesson, course
from kingsolve.puzzles.mining import generate_puzzles
from kingsolve.puzzles.proving import prove_puzzles
from kingsolve.puzzles.puzzle import Grade, Puzzle
from kingsolve.puzzles.themes import THEMES

__all__ = [
    "THEMES",
    "Attempt",
    "Grade",
    "Lesson",
    "Listing",
    "Puzzle",
    "Review",
    "course",
    "generate_puzzles",
    "list_puzzles",
    "load_puzzle",
    "prove_puzzles",
]
