TEAMS: tuple[str, ...]
CHARACTERS: tuple[str, ...]
TOKEN_HOLDERS: tuple[str, ...]
PHASES: tuple[str, ...]
STAGES: tuple[str, ...]
STEP_KINDS: tuple[str, ...]
ROUNDS: int
TURNS: int
LEVELS: int
DEPOTS: int
TOKENS: int
TILES_A_ROUND: int
NONE: int
NO_HEX: int
UNKNOWN_CARD: int
LIMITS: dict[str, int]
