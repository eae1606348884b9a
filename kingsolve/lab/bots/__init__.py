"""The players of the arena."""
