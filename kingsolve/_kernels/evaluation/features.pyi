NAMES: tuple[str, ...]
MOMENT_COUNT: int
