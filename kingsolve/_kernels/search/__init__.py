"""The game searches."""
