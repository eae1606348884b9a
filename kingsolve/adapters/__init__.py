"""kingsolve inside other tools."""
