"""Pictures of a position, with or without a plan: SVG, and characters for a terminal."""
