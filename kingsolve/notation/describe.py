"""Positions and plans as text for people to read. Nothing here is parsed back."""

import textwrap
from collections.abc import Iterable

from kingsolve.game.edition import Card
from kingsolve.game.map import Link
from kingsolve.game.names import ROUNDS, SPECIAL, SPECIALS
from kingsolve.game.position import Goods, Player
from kingsolve.game.round_problem import Outcome, RoundProblem
from kingsolve.game.state import State
from kingsolve.game.step import Step, describe_step
from kingsolve.game.text import align_columns, plain

_WIDTH = 100
_GLUE = "\0"  # stands in for a space at which textwrap must not break


def row(label: str, items: Iterable[str]) -> str:
    """Format a labelled list that wraps only between its items."""
    text = f"{_GLUE}| ".join(item.replace(" ", _GLUE) for item in items)
    lines = textwrap.wrap(text, _WIDTH - 12, break_long_words=False, break_on_hyphens=False)
    return (f"  {label:9} " + f"\n{'':12}".join(lines)).replace(_GLUE, " ").rstrip()


def goods_words(goods: Goods) -> str:
    return ", ".join(f"{count} {good}" for good, count in goods.items())


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count > 1)}"


def rail_links(state: State) -> tuple[Link, ...]:
    """Return the map's links and those that Eva has laid."""
    return (*state.map.links, *state.position.tracks)


def links_row(state: State) -> str:
    return row("Links", (f"{k.cities[0]} {' '.join(k.hexes)} {k.cities[1]}" for k in rail_links(state)))


def overview(state: State, seat: int | None = None) -> list[str]:
    """Summarise the position as ``seat`` sees it; by default, as the state's viewer does."""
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
        lines += [f"{title}: score {score}, ${player.cash}", *_player_rows(view, player)]
    return lines


def _player_rows(view: State, player: Player) -> list[str]:
    airship = [f"level {player.airship}", *([f"on {player.ship}"] if player.ship else [])]
    if ship := view.edition.ship(player.team):
        cargo = f": {goods_words(player.hold)}" if player.hold else ""
        airship.append(f"diamonds {player.diamonds} of {ship.diamonds[player.airship - 1]}")
        airship.append(f"hold {sum(player.hold.values())} of {ship.hold[player.airship - 1]}{cargo}")
    links = {at: link for link in rail_links(view) for at in link.hexes}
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


def plan_sheet(problem: RoundProblem, outcome: Outcome) -> str:
    """Format a plan for use at the table: one row for each step, with the cash after it."""
    player, round = problem.player, problem.position.round
    cards = {card.id: card for card in problem.board.hand(player.team)}
    who = player.name + (f" ({player.character.title()})" if player.character else "")
    rows: list[tuple[str, int | None]] = [(f"{who}, round {round}, from {player.ship}", player.cash)]
    for index, (turn, cash_by_step) in enumerate(zip(outcome.plan.turns, outcome.cash_by_step, strict=True)):
        rows.append((f"{index + 1}. {_card_heading(cards[turn.card], player.team)}", None))
        for step, cash in zip(turn.steps, cash_by_step, strict=True):
            rows.append((f"     {_step_row(problem, step)}", cash))
        if not turn.steps:
            begun = index < problem.turn or (index == problem.turn and problem.stage is not None)
            reason = "(nothing left to play)" if begun else "forfeited: too many diamonds"
            rows.append((f"     {reason}", None))
    end = "upkeep and the final delivery" if round == ROUNDS else "upkeep"
    rows.append((f"After {end}: score {outcome.score}", outcome.cash))
    cells = ((plain(text), "" if cash is None else f"${cash}".rjust(4)) for text, cash in rows)
    return "\n".join(align_columns(cells, right=[1]))


def _card_heading(card: Card, team: str | None) -> str:
    speed = (SPECIALS[team].speed if team and card.id == SPECIAL else None) or card.speed
    diamonds = counted(card.diamonds, "diamond") if card.diamonds else "no diamonds"
    return f"Card {card.id}: speed {speed}, order {card.order}, {diamonds}"


def _step_row(problem: RoundProblem, step: Step) -> str:
    if step.path is not None and len(step.path) > 1:
        return f"{step} over {' '.join(step.path[:-1])}"
    if step.do == "fly" and step.path == ():
        return f"stay on {step.to}"
    return describe_step(step, problem.position.players)
