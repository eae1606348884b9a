"""The largest inputs that are accepted. Within them no counter in a kernel can overflow."""

from kingsolve._kernels.core.constants import LIMITS

FEWEST_PLAYERS, MOST_PLAYERS = 2, LIMITS["players"]

HEXES = LIMITS["hexes"]
CITIES = LIMITS["cities"]
FACTORIES = LIMITS["factories"]
LINKS = LIMITS["links"]
CARDS = LIMITS["cards"]
TRACKS = LIMITS["tracks"]  # links that Eva has laid, plus her tokens
TRACK_HEXES = LIMITS["track_hexes"]  # their hexes, plus her tokens

SPEED = LIMITS["speed"]
ORDER = 250
DIAMONDS = 50  # on a card, and an airship's limit
HOLD = 100
DEMAND = 250
TILES = 50  # of one good, in an edition and in the deck
ALL_TILES = 100  # of one good, anywhere in a position; all may end up in the discard pile
PRICE_SPACES = LIMITS["price_spaces"]
AMOUNT = 1000  # each price, sum of money and number of points in an edition

# No game from set-up can outgrow these: it makes under 1,400 goods, and a sale pays at most $2,000 each.
CASH = 5_000_000
STOCK = 10_000  # goods at one factory
GOODS = 10_000  # all of one player's goods

LISTED_STEPS = LIMITS["steps"]  # the legal steps of one decision, where all are asked for

# These keep reading quick, and are far above what the largest position and the longest game need.
DEPTH = 32  # tables and lists within each other
VALUES = 50_000  # in one file, dict or request; a table or a list counts as one besides its contents
DIGITS = 100  # of a whole number
TOML_BYTES = 1024 * 1024
HOLES = 10_000
STEPS = 100  # in one turn of a plan
WORDS = 20_000  # the characters of a plan in notation, or of steps in words
READINGS = 2000  # the turns tried in choosing the cards that a plan in notation leaves out
BATCH = 1000  # requests in one of the engine's batches
