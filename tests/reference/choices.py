"""The steps open to the player whose turn it is."""

from collections import Counter
from itertools import combinations

from .position import GOODS, UNKNOWN
from .rail import routes, toll_takers

DEPOTS = 10
TOP_LEVEL = 6


def turn_steps(game):
    me = game.players[game.seat]
    kinds = {
        "takeoff": [transfers, flights],
        "flight": [flights],
        "layover": [transfers, flights],
        "second_flight": [flights],
        "theft": [thefts, transfers, actions],
        "transfer": [transfers, actions],
        "action": [actions],
        "second_transfer": [transfers, actions],
        "second_action": [actions],
        "last_transfer": [transfers],
    }[game.stage]
    steps = [step for kind in kinds for step in kind(game, me)]
    second = game.stage in ("second_transfer", "second_action")
    if game.stage == "last_transfer" or (second and special_in_play(game) != "imperial"):
        steps.append({"do": "pass"})
    return steps


def special_in_play(game):
    """The team whose special card is being played, if one is."""
    me = game.players[game.seat]
    return me.team if me.cards[game.turn - 1] == "special" else None


def bend(me, card):
    if card == "special" and me.team == "da-vinci":
        return 0
    return 2 if me.character == "clint" else 1


def landings(game, me, card):
    speeds = game.hand(me)[card].speeds
    return {at for speed in speeds for at in game.board.landings(me.ship, speed, bend(me, card))}


def path_fits(game, step):
    """Whether the path written with a legal flight is one that its card can fly."""
    me = game.players[game.seat]
    card, path = step.get("card", me.cards[game.turn - 1]), step["path"]
    if not landings(game, me, card):
        return not path
    return (
        len(path) in game.hand(me)[card].speeds
        and [me.ship, *path][-1] == step["to"]
        and game.board.can_follow(me.ship, path, bend(me, card))
    )


def flights(game, me):
    return [
        {"do": "fly", "to": at} for at in sorted(landings(game, me, me.cards[game.turn - 1])) or [me.ship]
    ]


def transfers(game, me):
    steps = []
    if me.ship in me.depots:
        waiting = me.depots[me.ship]
        for good, held in me.hold.items():
            steps += [{"do": "unload", "good": good, "count": count} for count in range(1, held + 1)]
    elif me.ship in game.factories:
        waiting = {game.board.factories[me.ship]: game.factories[me.ship]}
    else:
        return []
    for good, available in waiting.items():
        others = [other for other, held in me.hold.items() if other != good for _ in range(held)]
        for count in range(1, available + 1):
            load = {"do": "load", "good": good, "count": count}
            excess = sum(me.hold.values()) + count - game.capacity(me)
            if excess <= 0:
                steps.append(load)
            else:
                thrown = sorted(set(combinations(others, excess)))
                steps += [load | {"jettison": dict(Counter(goods))} for goods in thrown]
    return steps


def thefts(game, me):
    if sum(me.hold.values()) >= game.capacity(me):
        return []
    steps = []
    for seat, rival in enumerate(game.players):
        if rival is not me:
            within_reach = {
                "hold": rival.hold if rival.ship == me.ship else {},
                "depot": rival.depots.get(me.ship, {}),
            }
            for place, goods in within_reach.items():
                steps += [{"do": "steal", "good": good, "rival": seat, "from": place} for good in goods]
    return steps


def actions(game, me):
    steps = [{"do": "funds"}, *builds(game, me), *upgrades(game, me), *shipments(game, me)]
    steps += [
        {"do": "adjust", "to": at} for at in game.board.neighbours(me.ship) if at not in game.board.city_hexes
    ]
    ability = {"aurelia": transforms, "eva": tracks, "eli": reflights}.get(me.character)
    return steps + ability(game, me) if ability else steps


def depot_price(game, me, shared):
    money = game.edition.money
    price = money["shared_depot"] if shared else money["depot"]
    return max(0, price - money["victor_discount"]) if me.character == "victor" else price


def builds(game, me):
    if len(me.depots) >= DEPOTS:
        return []
    taken = game.depot_owners().keys()
    affordable = {shared: depot_price(game, me, shared) <= me.cash for shared in (False, True)}
    return [
        {"do": "build", "at": at}
        for link in game.network.links
        if affordable[not taken.isdisjoint(link.hexes)] and me.depots.keys().isdisjoint(link.hexes)
        for at in link.hexes
        if at not in taken
    ]


def upgrades(game, me):
    return [
        {"do": "upgrade", "what": what}
        for what, level in (("airship", me.airship), ("train", me.train))
        if level < TOP_LEVEL and game.edition.upgrades[what][level - 1] <= me.cash
    ]


def shipments(game, me):
    steps = []
    for source, goods in me.depots.items():
        if not goods:
            continue
        # Parallel links let a train run the same stops in both directions; that is one shipment.
        seen = set()
        for stops, city, used in routes(game, game.seat, source):
            toll = game.edition.money["toll"] * len(toll_takers(game, game.seat, stops))
            onward = [link for link in game.network.links_from[city] if link not in used]
            for to in [city, *(at for link in onward for at in link.hexes if at in me.depots)]:
                if (stops, to) not in seen:
                    seen.add((stops, to))
                    loads = sales(game, me, goods, city, toll) if to == city else hauls(me, goods, toll)
                    steps += [{"do": "ship", "from": source, "via": list(stops), "to": to} | x for x in loads]
    return steps


def hauls(me, goods, toll):
    return [
        {"good": good, "count": count}
        for good, stored in goods.items()
        for count in range(1, stored + 1)
        if toll * count <= me.cash
    ]


def sales(game, me, goods, city, toll):
    good, room = game.wants(city), game.room[city]
    found = []
    for count in range(1, room + 1):
        cash = me.cash + count * (game.prices[good] - toll)
        if cash < 0:
            continue
        sale = {"good": good, "count": count}
        ways = [sale] if count <= goods.get(good, 0) else []
        if me.character == "corey" and me.tokens and count - 1 <= goods.get(good, 0):
            ways += [sale | {"disguise": other} for other in goods if other != good]
        if me.character == "bishop" and ways:
            ways.append(sale | {"withhold": True})
        if me.character == "sebastian" and ways:
            ways += [sale | {"wager": n} for n in (1, 2, 3) if n * game.edition.money["wager"] <= cash]
        if me.character == "flora" and ways and count == room and city not in game.tiles and game.discard:
            ways = [sale | {"new_demand": tile} for tile in game.discard]
        found += ways
    return found


def transforms(game, me):
    return [
        {"do": "transform", "at": at, "good": good, "into": into}
        for at, goods in me.stores().items()
        if me.tokens and (at != "hold" or sum(goods.values()) < game.capacity(me))
        for good in goods
        for into in GOODS
        if into != good
    ]


def tracks(game, me):
    if len(me.depots) >= DEPOTS:
        return []
    return [
        {"do": "track", **link.write(), "at": at}
        for link in game.network.new_links(me.tokens)
        if len(link.hexes) * game.edition.money["track_hex"] <= me.cash
        for at in link.hexes
    ]


def reflights(game, me):
    unused = game.unused_cards(me)
    if len(unused) <= me.cards.count(UNKNOWN):
        return []
    return [
        {"do": "refly", "card": card, "to": at}
        for card in unused
        if me.diamonds + game.hand(me)[card].diamonds <= game.diamond_limit(me)
        for at in sorted(landings(game, me, card)) or [me.ship]
    ]
