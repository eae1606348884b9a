"""The board, the state, and how a search is stopped."""
