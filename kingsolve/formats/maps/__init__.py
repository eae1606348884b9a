"""Maps: as lists of hexes, as text grids and as layouts of boards."""
