"""A random player that leans towards carrying and shipping goods, which a uniform one hardly ever does."""

from collections import defaultdict

from tests.reference.choices import special_in_play

KIND_WEIGHTS = {
    "load": 25,
    "unload": 40,
    "steal": 60,
    "ship": 30,
    "fly": 4,
    "build": 4,
    "upgrade": 3,
    "adjust": 3,
    "funds": 2,
    "transform": 3,
    "track": 20,
    "refly": 5,
}


def steer(game, steps, rng):
    if game.phase == "planning":
        return rng.choices(steps, [4 if step["card"] == "special" else 1 for step in steps])[0]
    if game.phase != "turn" or game.pending:
        return rng.choice(steps)
    me = game.players[game.seat]
    by_kind = defaultdict(list)
    for step in steps:
        by_kind[step["do"]].append(step)
    kind = rng.choices(list(by_kind), [_kind_weight(game, me, kind, by_kind[kind]) for kind in by_kind])[0]
    return rng.choices(by_kind[kind], [_weight(game, me, step) for step in by_kind[kind]])[0]


def _kind_weight(game, me, kind, steps):
    if kind == "load" and me.ship in me.depots:
        return 1
    if kind == "ship" and not any(step["to"] in game.room for step in steps):
        return 3
    if kind == "build" and len(me.depots) > 4:
        return 40  # on to the limit of ten
    if kind == "upgrade" and me.airship > 3:
        return 15
    return KIND_WEIGHTS.get(kind, 3)


def _weight(game, me, step):
    do = step["do"]
    if do in ("fly", "refly", "adjust"):
        at = step["to"]
        weight = 1
        if game.factories.get(at):
            weight += 15 if me.hold else 60
        if at in me.depots and me.hold:
            weight += 80
        if me.character == "ezekiel" or special_in_play(game) == "godfather":
            weight += 40 * any(p is not me and (p.ship == at or p.depots.get(at)) for p in game.players)
        return weight
    if do == "build":
        return 30 if step["at"] == me.ship else 1
    if do == "upgrade":
        return 2 if step["what"] == "train" and me.train < 3 else 1
    if do == "ship":
        return (1 + 2 * len(step["via"])) * (6 if step["to"] in game.room else 1) * step["count"]
    return step.get("count", 1)
