"""People at the table: following a real game, and playing against the bots."""
