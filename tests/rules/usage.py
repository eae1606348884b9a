"""Which rules a step really used, so that agreement about a rule is never vacuous."""

from tests.reference import to_move
from tests.reference.choices import DEPOTS, landings, special_in_play
from tests.reference.position import TEAM_OF, TEAMS, UNKNOWN
from tests.reference.rail import toll_takers
from tests.reference.table import card_order

STEPS = (
    "start deal pick place draw plan reveal wager keep give_up pass "
    "fly load unload build upgrade ship adjust funds steal transform track refly"
)
STAGES = (
    "takeoff flight layover second_flight theft transfer action second_transfer second_action last_transfer"
)
EXPECTED = [
    *(f"step: {do}" for do in STEPS.split()),
    *(f"stage: {stage}" for stage in STAGES.split()),
    *(f"special card: {team}" for team in TEAMS),
    *(f"character: {character}" for character in TEAM_OF),
    *(f"table: {players} players, {mode}" for players in range(2, 8) for mode in ("basic", "standard")),
    *(f"table: {what}" for what in ("bundled map", "holes", "parallel links", "house rules")),
    *(
        f"check: {what}"
        for what in ("copies", "views", "play from a view", "refusal", "good path", "bad path")
    ),
    "turn: forfeited",
    "turn: equal orders",
    "flight: none exists",
    "load: from a factory",
    "load: from a depot",
    "load: with jettison",
    "build: first on the link",
    "build: beside a rival",
    "build: all ten depots",
    "upgrade: airship 6",
    "upgrade: train 6",
    "ship: to a city",
    "ship: to a depot",
    "ship: toll paid",
    "ship: own stop",
    "ship: two or more stops",
    "city: tile drawn",
    "city: tile filled",
    "city: no tile to draw",
    "market: price already at the top",
    "final delivery: goods sold",
    "final delivery: goods left",
    "steal: hold",
    "steal: depot",
    "sphinx: free shipment",
    "harvey: second depot",
    "reginald: starting cash",
    "aurelia: in the hold",
    "aurelia: in a depot",
    "isaac: second action",
    "victor: discount",
    "eva: link used",
    "flora: own pick",
    "flora: keeps one of two",
    "bishop: withholds",
    "sebastian: wins",
    "sebastian: loses",
    "corey: disguise",
    "clint: sharp bend",
    "clint: early transfer",
    "eli: with unknown cards",
    "thaddeus: no toll",
    "ezekiel: takes money",
    "ezekiel: the bank makes up",
]


def table_usage(game, keywords):
    ends = [frozenset(link.cities) for link in game.board.links]
    mode = "standard" if "standard" in keywords or "characters" in keywords else "basic"
    return _those(
        {
            f"table: {len(game.players)} players, {mode}": True,
            "table: bundled map": "map" not in keywords,
            "table: holes": game.board.written.get("holes"),
            "table: parallel links": len(set(ends)) < len(ends),
            "table: house rules": "edition" in keywords,
        }
        | {f"character: {player.character}": player.character for player in game.players}
    )


def usage_before(game, step):
    """The rules that the step is about to use."""
    do = step["do"]
    used = [f"step: {do}"]
    if game.phase == "turn" and not game.pending:
        used += _turn_usage(game, game.players[game.seat], step)
    elif do == "draw" and game.phase == "turn":
        used.append("city: tile drawn")
    elif do == "draw" and game.prices[step["good"]] == game.edition.market["track"][-1]:
        used.append("market: price already at the top")
    elif do == "pick":
        used.append(f"character: {step['character']}")
        used += _those({"reginald: starting cash": step["character"] == "reginald"})
    elif do == "place" and game.players[to_move(game)].depots:
        used.append("harvey: second depot")
    elif do == "wager":
        used.append("sebastian: wins" if step["won"] else "sebastian: loses")
    elif do == "keep" and len(set(game.pending["drawn"])) == 2:
        used.append("flora: keeps one of two")
    return used


def usage_after(before, game):
    """The rules that ran by themselves between two decisions."""
    if game.phase == "over":
        stored = [
            sum(sum(goods.values()) for p in g.players for goods in p.depots.values()) for g in (before, game)
        ]
        return _those(
            {"final delivery: goods sold": stored[1] < stored[0] - 1, "final delivery: goods left": stored[1]}
        )
    if game.phase == before.phase == "turn" and game.turn == before.turn and game.seat != before.seat:
        order = card_order(game)
        a, b = (game.hand(p)[p.cards[game.turn - 1]] for p in (game.players[g.seat] for g in (before, game)))
        skipped = order.index(game.seat) > order.index(before.seat) + 1
        return _those({"turn: forfeited": skipped, "turn: equal orders": a.order == b.order})
    return []


def _turn_usage(game, me, step):
    do, who, special = step["do"], me.character, special_in_play(game)
    second = game.stage in ("second_transfer", "second_action") and do not in ("load", "unload", "pass")
    used = {
        f"stage: {game.stage}": True,
        "isaac: second action": second and who == "isaac",
        "sphinx: free shipment": second and special == "sphinx",
        "clint: early transfer": game.stage == "takeoff" and do != "fly",
    }
    if do == "fly":
        card = me.cards[game.turn - 1]
        speed = game.hand(me)[card].speeds[0]
        used[f"special card: {special}"] = special
        used["flight: none exists"] = not landings(game, me, card)
        used["clint: sharp bend"] = who == "clint" and step["to"] in (
            landings(game, me, card) - game.board.landings(me.ship, speed, 1)
        )
    if do in ("fly", "adjust") and who == "ezekiel":
        purses = [p.cash for p in game.players if p is not me and p.ship == step["to"]]
        used["ezekiel: takes money"] = purses
        used["ezekiel: the bank makes up"] = any(cash < game.edition.money["ezekiel"] for cash in purses)
    elif do == "load":
        used["load: from a depot" if me.ship in me.depots else "load: from a factory"] = True
        used["load: with jettison"] = "jettison" in step
    elif do == "build":
        shared = not game.depot_owners().keys().isdisjoint(game.network.link_at[step["at"]].hexes)
        used["build: beside a rival" if shared else "build: first on the link"] = True
        used["build: all ten depots"] = len(me.depots) == DEPOTS - 1
        used["victor: discount"] = who == "victor" and game.edition.money["victor_discount"]
    elif do == "upgrade":
        used[f"upgrade: {step['what']} 6"] = getattr(me, step["what"]) == 5
    elif do == "steal":
        used[f"steal: {step['from']}"] = True
    elif do == "transform":
        used["aurelia: in the hold" if step["at"] == "hold" else "aurelia: in a depot"] = True
    elif do == "refly":
        used["eli: with unknown cards"] = UNKNOWN in me.cards
    elif do == "ship":
        used |= _shipment_usage(game, me, step)
    return _those(used)


def _shipment_usage(game, me, step):
    to, stops = step["to"], step["via"]
    fills = game.room.get(to) == step["count"] and "withhold" not in step
    laid = {at for track in game.tracks for at in track.hexes}
    return {
        "ship: to a city" if to in game.room else "ship: to a depot": True,
        "ship: toll paid": toll_takers(game, game.seat, stops),
        "ship: own stop": any(at in me.depots for at in stops),
        "ship: two or more stops": len(stops) > 1,
        "city: tile filled": fills and to in game.tiles,
        "city: no tile to draw": fills and to not in game.tiles and not game.discard,
        "eva: link used": laid & {step["from"], *stops},
        "flora: own pick": "new_demand" in step,
        "bishop: withholds": "withhold" in step,
        "corey: disguise": "disguise" in step,
        "thaddeus: no toll": me.character == "thaddeus" and any(at not in me.depots for at in stops),
    }


def _those(conditions):
    return [name for name, holds in conditions.items() if holds]
