"""The largest inputs that are accepted. Within them no counter in a kernel can wrap."""

HEXES = 2048
CITIES = 64
FACTORIES = 64
LINKS = 128
CARDS = 20
TRACKS = 10  # links that Eva has laid, plus her tokens
TRACK_HEXES = 20  # their hexes, plus her tokens

SPEED = 12
ORDER = 250
DIAMONDS = 50  # on a card, and an airship's limit
HOLD = 100
DEMAND = 250
TILES = 50  # of one good, in each pile
PRICE_SPACES = 32
AMOUNT = 1000  # each price, sum of money and number of points in an edition

CASH = 1_000_000
STOCK = 10_000  # goods at one factory
GOODS = 10_000  # all of one player's goods
