"""A game in progress: following a real one, playing against the bots, or solving a puzzle."""
