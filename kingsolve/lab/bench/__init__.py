"""The benchmark of the searches: depth, bounds and quality against time."""
