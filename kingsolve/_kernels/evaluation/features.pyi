NAMES: tuple[str, ...]
PLACE_NAMES: tuple[str, ...]
