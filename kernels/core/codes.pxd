# Action codes. A step is a sequence of choices, and every choice has a fixed code.
# Hexes come last, so a map with n hexes has C_HEX + n codes.

cdef enum:
    C_PASS = 0          # also "no", and "the train has arrived"
    C_YES = 1
    C_FUNDS = 2
    C_BUILD = 3
    C_AIRSHIP = 4
    C_TRAIN = 5
    C_SHIP = 6
    C_ADJUST = 7
    C_TRANSFORM = 8
    C_TRACK = 9
    C_REFLY = 10
    C_STEAL = 11
    C_HOLD = 12
    C_MORE = 13         # adds COUNTS to the count, and asks again
    C_LOAD = 14         # + good
    C_UNLOAD = 19       # + good
    C_GOOD = 24
    C_SEAT = 29
    C_TEAM = 36
    C_CHARACTER = 43
    C_CARD = 57         # + card; UNKNOWN is never offered
    C_COUNT = 89        # + count - 1
    C_CITY = 121
    C_LINK = 185
    C_HEX = 323

    COUNTS = 32
    MAX_CHOICES = 2064  # legal at one question; the worst case is every hex of one link
