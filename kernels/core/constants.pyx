"""The headers' enums and limits, for Python. An enum is a tuple of names, indexed by value."""

from kingsolve._kernels.core cimport board as b, state as s


def _names(**values):
    return tuple(sorted(values, key=values.get))


TEAMS = tuple(name.replace("_", "-") for name in _names(
    imperial=b.IMPERIAL, da_vinci=b.DA_VINCI, sphinx=b.SPHINX, rose_throne=b.ROSE_THRONE, ace=b.ACE,
    sky_castle=b.SKY_CASTLE, godfather=b.GODFATHER,
))
CHARACTERS = _names(
    harvey=b.HARVEY, reginald=b.REGINALD, aurelia=b.AURELIA, isaac=b.ISAAC, victor=b.VICTOR, eva=b.EVA,
    flora=b.FLORA, bishop=b.BISHOP, sebastian=b.SEBASTIAN, corey=b.COREY, clint=b.CLINT, eli=b.ELI,
    thaddeus=b.THADDEUS, ezekiel=b.EZEKIEL,
)
TOKEN_HOLDERS = tuple(name for i, name in enumerate(CHARACTERS) if b.has_tokens(i))
PHASES = _names(
    start=s.START, teams=s.TEAMS, characters=s.CHARACTERS, opening=s.OPENING, market=s.MARKET,
    planning=s.PLANNING, reveal=s.REVEAL, turn=s.TURN, upkeep=s.UPKEEP, over=s.OVER,
)
STAGES = _names(
    takeoff=s.TAKEOFF, flight=s.FLIGHT, layover=s.LAYOVER, second_flight=s.SECOND_FLIGHT, theft=s.THEFT,
    transfer=s.TRANSFER, action=s.ACTION, second_transfer=s.SECOND_TRANSFER, second_action=s.SECOND_ACTION,
    last_transfer=s.LAST_TRANSFER, done=s.DONE,
)
STEP_KINDS = _names(
    start=s.DO_START, deal=s.DO_DEAL, draw=s.DO_DRAW, reveal=s.DO_REVEAL, wager=s.DO_WAGER, pick=s.DO_PICK,
    place=s.DO_PLACE, plan=s.DO_PLAN, keep=s.DO_KEEP, give_up=s.DO_GIVE_UP, fly=s.DO_FLY, load=s.DO_LOAD,
    unload=s.DO_UNLOAD, steal=s.DO_STEAL, build=s.DO_BUILD, airship=s.DO_AIRSHIP, train=s.DO_TRAIN,
    ship=s.DO_SHIP, adjust=s.DO_ADJUST, funds=s.DO_FUNDS, transform=s.DO_TRANSFORM, track=s.DO_TRACK,
    refly=s.DO_REFLY, **{"pass": s.DO_PASS},
)

ROUNDS, TURNS, LEVELS, DEPOTS = b.ROUNDS, b.TURNS, b.TOP_LEVEL, b.MAX_DEPOTS
TOKENS, TILES_A_ROUND = b.TOKENS, b.TILES_A_ROUND
NONE, NO_HEX, UNKNOWN_CARD = b.NONE, b.NO_HEX, b.UNKNOWN

LIMITS = {
    "players": b.MAX_PLAYERS, "hexes": b.MAX_HEXES, "cities": b.MAX_CITIES, "factories": b.MAX_FACTORIES,
    "links": b.MAX_LINKS, "cards": b.MAX_CARDS - 1, "tracks": b.MAX_TRACKS, "track_hexes": b.MAX_TRACK_HEXES,
    "speed": b.MAX_SPEED, "price_spaces": b.MAX_PRICES, "steps": b.MAX_STEPS,
}
