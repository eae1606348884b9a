"""What the steps of one player's turn do. Every step given here is legal."""

from .board import Link
from .choices import depot_price, special_in_play, transfers
from .position import add
from .rail import toll_takers


def begin_turn(game, seat):
    """Start the seat's turn, or return False if it is forfeited."""
    me = game.players[seat]
    diamonds = me.diamonds + game.hand(me)[me.cards[game.turn - 1]].diamonds
    if diamonds > game.diamond_limit(me):
        return False
    me.diamonds = diamonds
    game.seat, game.stage = seat, "takeoff" if me.character == "clint" else "flight"
    return True


def take_step(game, step):
    me = game.players[game.seat]
    stage = next_stage(game, me, step["do"])
    if game.stage in ("second_transfer", "second_action") and me.character == "isaac":
        me.tokens -= step["do"] not in ("load", "unload", "pass")
    EFFECTS[step["do"]](game, me, step)
    game.stage = "done" if stage == "last_transfer" and not transfers(game, me) else stage


def next_stage(game, me, do):
    special = special_in_play(game)
    if do == "pass":
        return "done"
    if do == "steal":
        return "transfer"
    if do == "fly":
        if game.stage in ("layover", "second_flight"):
            return "transfer"
        return {"rose-throne": "layover", "godfather": "theft"}.get(special, "transfer")
    if do in ("load", "unload"):
        return {
            "takeoff": "flight",
            "layover": "second_flight",
            "theft": "action",
            "transfer": "action",
            "second_transfer": "second_action",
            "last_transfer": "done",
        }[game.stage]
    first = game.stage in ("theft", "transfer", "action")
    another = (
        special == "imperial"
        or (special == "sphinx" and do == "ship")
        or (me.character == "isaac" and me.tokens > 0)
    )
    if first and another:
        return "second_transfer" if do == "adjust" else "second_action"
    return "last_transfer" if do in ("adjust", "refly") else "done"


def move(game, me, step):
    me.ship = step["to"]
    if me.character == "ezekiel":
        for rival in game.players:
            if rival is not me and rival.ship == me.ship:
                rival.cash = max(0, rival.cash - game.edition.money["ezekiel"])
                me.cash += game.edition.money["ezekiel"]


def refly(game, me, step):
    me.diamonds += game.hand(me)[step["card"]].diamonds
    me.extra_cards = [card for card in game.hand(me) if card in [*me.extra_cards, step["card"]]]
    move(game, me, step)


def load(game, me, step):
    if me.ship in me.depots:
        add(me.depots[me.ship], step["good"], -step["count"])
    else:
        game.factories[me.ship] -= step["count"]
    add(me.hold, step["good"], step["count"])
    for good, count in step.get("jettison", {}).items():
        add(me.hold, good, -count)


def unload(game, me, step):
    add(me.hold, step["good"], -step["count"])
    add(me.depots[me.ship], step["good"], step["count"])


def steal(game, me, step):
    rival = game.players[step["rival"]]
    add(rival.hold if step["from"] == "hold" else rival.depots[me.ship], step["good"], -1)
    add(me.hold, step["good"], 1)


def build(game, me, step):
    taken = game.depot_owners()
    me.cash -= depot_price(game, me, any(at in taken for at in game.network.link_at[step["at"]].hexes))
    me.depots[step["at"]] = {}


def upgrade(game, me, step):
    level = getattr(me, step["what"])
    me.cash -= game.edition.upgrades[step["what"]][level - 1]
    setattr(me, step["what"], level + 1)


def funds(game, me, step):
    me.cash += game.edition.money["funds"]


def transform(game, me, step):
    me.tokens -= 1
    add(me.store(step["at"]), step["good"], -1)
    add(me.store(step["at"]), step["into"], 2)


def track(game, me, step):
    me.tokens -= len(step["hexes"])
    me.cash -= len(step["hexes"]) * game.edition.money["track_hex"]
    game.tracks = (*game.tracks, Link.read(step))
    me.depots[step["at"]] = {}


def ship(game, me, step):
    good, count, source = step["good"], step["count"], me.depots[step["from"]]
    if "disguise" in step:
        me.tokens -= 1
        add(source, step["disguise"], -1)
        add(source, good, 1)
    add(source, good, -count)
    for rival in toll_takers(game, game.seat, step["via"]):
        me.cash -= count * game.edition.money["toll"]
        game.players[rival].cash += count * game.edition.money["toll"]
    if step["to"] in me.depots:
        add(me.depots[step["to"]], good, count)
    else:
        sell(game, me, step)


def sell(game, me, step):
    city, count, money = step["to"], step["count"], game.edition.money
    me.cash += count * game.prices[step["good"]]
    game.room[city] -= count - 1 if "withhold" in step else count
    if "wager" in step:
        me.cash -= step["wager"] * money["wager"]
        game.pending |= {"wager": step["wager"], "winnings": count * money["wager_bonus"]}
    if "new_demand" in step:
        add(game.discard, step["new_demand"], -1)
        put_tile(game, city, step["new_demand"])
    elif game.room[city] == 0 and city not in game.tiles and game.discard:
        game.pending["city"] = city


def put_tile(game, city, good):
    game.tiles[city] = good
    game.room[city] = game.edition.market["tile_demand"]


EFFECTS = {
    "fly": move,
    "adjust": move,
    "refly": refly,
    "load": load,
    "unload": unload,
    "steal": steal,
    "build": build,
    "upgrade": upgrade,
    "funds": funds,
    "transform": transform,
    "track": track,
    "ship": ship,
    "pass": lambda game, me, step: None,
}
