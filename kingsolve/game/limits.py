"""The largest inputs that are accepted. Within them no counter in a kernel can wrap."""

from kingsolve._kernels.tables import LIMITS

FEWEST_PLAYERS, PLAYERS = 2, 7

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
TILES = 50  # of one good, in each pile
PRICE_SPACES = LIMITS["price_spaces"]
AMOUNT = 1000  # each price, sum of money and number of points in an edition

# No game from set-up can outgrow these: it makes at most 1,349 goods, and a good earns at most $2,000.
CASH = 5_000_000
STOCK = 10_000  # goods at one factory
GOODS = 10_000  # all of one player's goods

STEPS = LIMITS["steps"]  # that are listed at one decision
