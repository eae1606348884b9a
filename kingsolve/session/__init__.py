"""A game in progress: following a real one, or playing against the bots."""
