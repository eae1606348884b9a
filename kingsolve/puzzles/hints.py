"""The words of a puzzle: graded hints, and the solution explained."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from kingsolve.game.text import plain
from kingsolve.puzzles.line import Delivery, Line, Move
from kingsolve.puzzles.themes import shown_themes

_NUDGES = 2


class Lesser(NamedTuple):
    """A plan that the solution is compared with."""

    value: int
    deliveries: tuple[Delivery, ...]


def hints(line: Line, themes: Sequence[str]) -> tuple[str, ...]:
    """From the gentlest: the idea, the deliveries, the stops and purchases, the cards."""
    nudges = [theme.nudge for _, theme in shown_themes(line, themes).values()][:_NUDGES]
    transfers = dict.fromkeys(move.at for move in line.doing("load", "unload", "steal"))
    stops = f"moves goods at {_listed(list(transfers))}" if transfers else "neither loads nor unloads"
    counts = Counter(map(_purchase, line.doing("build", "upgrade", "track")))
    bought = [what.replace("a level", f"{n} levels") if n > 1 else what for what, n in counts.items()]
    ends = {move.turn: move.at for move in line.doing("fly")}
    cards = line.outcome.plan.cards
    flights = [f"{card} to {ends[n]}" if n in ends else card for n, card in enumerate(cards, 1)]
    lines = (
        " ".join(nudges) or "There is no trick: it is a matter of which goods, and in what order.",
        f"A best plan {_sells(line.deliveries)}.",
        f"It {stops}, and buys {_listed(bought) or 'nothing'}.",
        f"Its cards are {_listed(flights)}.",
    )
    return tuple(map(plain, lines))


def explanation(line: Line, themes: Sequence[str], obvious: Lesser, runner_up: Lesser | None) -> str:
    """What the solution earns, the moves that matter, and how the other plans fall short."""
    value = line.outcome.value
    sales = [f"${m.gain} for {m.step.count} {m.step.good} in {m.step.to}" for m in line.sales]
    lines = [f"The sales bring {_listed(sales)}." if sales else "The plan ships nothing to a city."]
    shown = shown_themes(line, themes)
    ending = shown.pop("final-delivery", None)
    for move in line.moves:
        if points := [theme.point for shown_by, theme in shown.values() if shown_by is move]:
            lines.append(f"Turn {move.turn}, {_named(line, move)}: {'; '.join(points)}.")
    if ending:
        lines.append(f"After upkeep, {ending[1].point}.")
    if obvious.value < value:
        same = obvious.deliveries == line.deliveries
        does = "sells to the same cities, but" if same and sales else f"{_sells(obvious.deliveries)}, and"
        lines.append(f"The obvious plan {does} reaches only {obvious.value}.")
    if runner_up is not None:
        lines.append(
            f"The best plan with other deliveries {_sells(runner_up.deliveries)}, "
            f"and reaches {runner_up.value}, which is {value - runner_up.value} less."
        )
    return "\n".join(map(plain, lines))


def _named(line: Line, move: Move) -> str:
    step = move.step
    if step.rival is None:
        return str(step)
    return f"steal 1 {step.good} from {line.problem.position.players[step.rival].name}"


def _sells(deliveries: Sequence[Delivery]) -> str:
    sales = [f"{good} to {city}" for city, good in deliveries]
    return f"ships {_listed(sales)}" if sales else "ships nothing to a city"


def _purchase(move: Move) -> str:
    step = move.step
    if step.do == "track":
        return f"a link from {' to '.join(step.cities or ())}"
    return f"a depot at {step.at}" if step.do == "build" else f"a level for the {step.what}"


def _listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))
