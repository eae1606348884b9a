"""Best-round puzzles: the collection, a user's own positions, and the mining of more."""

from kingsolve.puzzles.attempt import Attempt, Review
from kingsolve.puzzles.collection import Listing, list_puzzles, load_puzzle
from kingsolve.puzzles.mining import generate_puzzles, prove_puzzles
from kingsolve.puzzles.puzzle import Grade, Puzzle
from kingsolve.puzzles.themes import THEMES

__all__ = [
    "THEMES",
    "Attempt",
    "Grade",
    "Listing",
    "Puzzle",
    "Review",
    "generate_puzzles",
    "list_puzzles",
    "load_puzzle",
    "prove_puzzles",
]
