"""A position as text, as one player sees it."""

import textwrap
from collections.abc import Iterable

from kingsolve.game.names import ROUNDS
from kingsolve.game.position import Goods, Player
from kingsolve.game.state import State
from kingsolve.game.text import plain

_WIDTH = 100
_GLUE = "\0"  # a space at which no line breaks


def row(label: str, items: Iterable[str]) -> str:
    """A labelled list that wraps between its items."""
    text = f"{_GLUE}| ".join(item.replace(" ", _GLUE) for item in items)
    lines = textwrap.wrap(text, _WIDTH - 12, break_long_words=False, break_on_hyphens=False)
    return (f"  {label:9} " + f"\n{'':12}".join(lines)).replace(_GLUE, " ").rstrip()


def goods_words(goods: Goods) -> str:
    return ", ".join(f"{count} {good}" for good, count in goods.items())


def overview(state: State, seat: int | None = None) -> list[str]:
    """As ``seat`` sees the position, or else the state's viewer."""
    view = state.view(seat)
    market = view.market
    prices = (f"{good} ${price}" for good, price in market.prices.items())
    factories = sorted(view.map.factories, key=lambda factory: factory.good)
    stocked = [f"{f.at} {view.factories[f.at]} {f.good}" for f in factories if view.factories[f.at]]
    cities = [
        f"{city.name} {city.at}: {demand.room} {demand.tile or city.wants}"
        for city in view.map.cities
        if (demand := view.cities[city.name]).room
    ]
    lines = [f"Round {view.round} of {ROUNDS}", row("Prices", prices)]
    lines += [row("Tiles", [goods_words(market.face_up)])] if market.face_up else []
    lines += [row("Factories", stocked or ["all empty"]), row("Cities", cities or ["all closed"])]
    for index, (player, score) in enumerate(zip(view.players, view.scores(), strict=True)):
        who = ["you"] * (index == view.viewer)
        who += [name.title() for name in [player.character or player.team] if name]
        title = plain(player.name) + f" ({', '.join(who)})" * bool(who)
        lines += [f"{title}: score {score}, ${player.cash}", *_figures(view, player)]
    return lines


def _figures(view: State, player: Player) -> list[str]:
    airship = [f"level {player.airship}", *([f"on {player.ship}"] if player.ship else [])]
    if ship := view.edition.ship(player.team):
        cargo = f": {goods_words(player.hold)}" if player.hold else ""
        airship.append(f"diamonds {player.diamonds} of {ship.diamonds[player.airship - 1]}")
        airship.append(f"hold {sum(player.hold.values())} of {ship.hold[player.airship - 1]}{cargo}")
    links = {at: link for link in (*view.map.links, *view.position.tracks) for at in link.hexes}
    depots = [
        f"{at} ({'-'.join(links[at].cities)})" + f": {goods_words(goods)}" * bool(goods)
        for at, goods in player.depots.items()
    ]
    rows = {
        "Airship": airship,
        "Train": [f"level {player.train}"],
        "Depots": depots,
        "Tokens": [str(player.tokens)] if player.tokens else [],
        "Cards": [" ".join(player.cards)] if player.cards else [],
    }
    return [row(label, items) for label, items in rows.items() if items]
