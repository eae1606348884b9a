"""What the page shows of a position: the drawn map, each hex's place and words, and the players' figures."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace

from kingsolve.draw.board import HEX_HEIGHT, HEX_WIDTH, centre, draw_map, pixels
from kingsolve.draw.scene import Scene, seat_colours
from kingsolve.formats.maps.grid import Point
from kingsolve.game.names import FLIGHTS, GOODS, SPECIALS
from kingsolve.game.plan import Plan, Turn
from kingsolve.game.position import Position
from kingsolve.game.state import State, acting_seat, board_of
from kingsolve.game.step import describe_step
from kingsolve.notation.describe import goods_words
from kingsolve.puzzles import themes
from kingsolve.web.store import Json

ABILITIES = themes.ABILITIES | {
    "harvey": "Harvey places two opening depots",
    "reginald": "Reginald starts with more cash",
    "sebastian": "Sebastian may wager on a sale, for a higher price",
}

_MARGIN = 4


def picture(scene: Scene, outside: Iterable[Point] = ()) -> Json:
    """``outside`` are places beside the map that can be clicked too. They are named ``q,r``."""
    about, places = _descriptions(scene), {at: centre(at) for at in scene.map.hexes}
    hexes = [{"name": at, "x": x, "y": y, "about": "; ".join(about[at])} for at, (x, y) in places.items()]
    for q, r in outside:
        x, y = places[f"{q},{r}"] = pixels(q, r)
        hexes.append({"name": f"{q},{r}", "x": x, "y": y, "about": "off the edge", "outside": True})
    xs, ys = zip(*places.values(), strict=True)
    across, down = HEX_WIDTH / 2 + _MARGIN, HEX_HEIGHT / 2 + _MARGIN
    box = min(xs) - across, min(ys) - down, max(xs) - min(xs) + 2 * across, max(ys) - min(ys) + 2 * down
    return {"parts": draw_map(scene).parts, "box": box, "hexes": hexes}


def _descriptions(scene: Scene) -> dict[str, list[str]]:
    about: dict[str, list[str]] = defaultdict(list)
    names = {city.at: city.name for city in scene.map.cities}
    for city in scene.map.cities:
        demand = scene.demands[city.name]
        wants = f"wants {demand.room} {demand.tile or city.wants}" if demand.room else "is closed"
        about[city.at].append(f"{city.name} {wants}")
    for factory in scene.map.factories:
        stock = f" with {scene.stock[factory.at]}" if factory.at in scene.stock else ""
        about[factory.at].append(f"{factory.good} factory{stock}")
    for first, *hexes, last in scene.rails:
        for at in hexes:
            about[at].append(f"rail from {names[first]} to {names[last]}")
    for at in scene.rail_sides:
        about[at].append("rail")
    for player in scene.players:
        for at, goods in player.depots.items():
            about[at].append(f"{player.name}'s depot" + f" with {goods_words(goods)}" * bool(goods))
        about[player.ship or ""].append(f"{player.name}'s airship")
    return about


def table(position: Position, scores: Sequence[int] = (), acting: int | None = None) -> Json:
    """The position must be a view: every card in it is sent."""
    players, market = [], position.market
    for seat, (player, colours) in enumerate(
        zip(position.players, seat_colours(position.players), strict=True)
    ):
        ship = position.edition.ship(player.team)
        more = {
            "fill": colours.fill,
            "ink": colours.second,
            "score": scores[seat] if scores else None,
            "capacity": ship and ship.hold[player.airship - 1],
            "diamond_limit": ship and ship.diamonds[player.airship - 1],
            "is_acting": seat == acting,
            "ability": ABILITIES.get(player.character or ""),
            "special": player.team and SPECIALS[player.team].effect,
        }
        players.append(asdict(player) | more)
    goods = [{"good": g, "price": market.prices[g], "tiles": market.face_up.get(g, 0)} for g in GOODS]
    return {"round": position.round, "players": players, "market": goods}


def show_state(view: State, plan: Plan | None = None, start: State | None = None) -> Json:
    """The picture and the table. The plan may be partial; it was made in ``start``, by default the view."""
    scene, start = Scene(view.position), start or view
    if plan is not None:
        scene.plan = _with_paths(start, plan)
        scene.add_routes(scene.plan, start.players[plan.player].ship)
    acting = acting_seat(view) if plan is None else plan.player
    return {"picture": picture(scene), "table": table(view.position, view.scores(), acting)}


def _with_paths(state: State, plan: Plan) -> Plan:
    board, player, turns = board_of(state), state.players[plan.player], []
    at = player.ship or ""
    for turn in plan.turns:
        steps = []
        for step in turn.steps:
            if step.do in FLIGHTS and step.to:
                flight = player.character, step.card or turn.card, at
                is_flown = step.do != "adjust" and step.path is None and step.to in board.flights(*flight)
                at = step.to
                step = replace(step, path=board.path(*flight, at)) if is_flown else step
            steps.append(step)
        turns.append(Turn(turn.card, tuple(steps)))
    return Plan(plan.player, tuple(turns))


def turn_words(state: State, turns: Iterable[Turn]) -> list[Json]:
    return [
        {"card": turn.card, "steps": [describe_step(step, state.players) for step in turn.steps]}
        for turn in turns
    ]
