"""The file formats: editions, maps, positions, puzzles, plans and steps."""
