"""Finds the one legal step that a parsed step means, or explains why there is none."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, TypeVar

from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.names import FLIGHTS, GOODS, UNKNOWN
from kingsolve.game.state import State, after, filtered_moves
from kingsolve.game.step import Step
from kingsolve.game.text import plain
from kingsolve.notation.places import Place, describe_hex
from kingsolve.notation.syntax import ALL, StepText, write_step

_OPT_IN_FIELDS = ("disguise", "withhold", "wager")
_MOST_LISTED, _MOST_CHOICES = 12, 150  # in a message, and to pick from

_Option = TypeVar("_Option")


class Ambiguous(IllegalMove):
    """The text fits several things, which the message lists. A pick is an index in ``choices``."""

    def __init__(self, message: str, choices: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.choices = choices


def choose(text: str, options: Sequence[_Option], words: Iterable[str], picks: Iterator[int]) -> _Option:
    """The only option, or the one that the next pick names. ``words`` describe them."""
    pick = 0 if len(options) == 1 else next(picks, None)
    if pick is not None and 0 <= pick < len(options):
        return options[pick]
    choices = [plain(each) for each in islice(words, _MOST_CHOICES)]
    lines = [plain(f"{text}: this could be"), *choices[:_MOST_LISTED]]
    lines += [f"and {len(options) - _MOST_LISTED} more"] * (len(options) > _MOST_LISTED)
    raise Ambiguous("\n  ".join(lines), choices)


def match_step(
    state: State, phrase: StepText, solo: bool = False, picks: Iterator[int] | None = None
) -> Step:
    """Return the legal step, or raise IllegalMove, naming the broken rule if the text says enough.

    ``solo`` is for a best round, in which it does not matter which rival gets a toll.
    """
    if phrase.verb == "market" and state.phase != "market":
        raise IllegalMove(plain(f"{phrase.text}: no market tile is due"))
    if phrase.do == "plan" and state.phase == "planning" and phrase.fields.get("card") == UNKNOWN:
        return Step("plan", card=UNKNOWN)
    takes_all = phrase.fields.get("count") == ALL
    few_counts = takes_all and not {"via", "wager"} & set(phrase.fields)  # these may need a lower count
    one_way = takes_all and phrase.do == "load" and "jettison" not in phrase.fields
    steps = filtered_moves(state, phrase.do, _exact_fields(phrase), few_counts=few_counts, one_way=one_way)
    steps = [step for step in steps if _fits(step, phrase)]
    if takes_all:
        steps = _largest([step for step in steps if bool(step.jettison) <= ("jettison" in phrase.fields)])
    steps = cheapest_routes(
        state, [step for step in steps if step.via == phrase.fields.get("via", ...)] or steps
    )
    if solo:
        steps = list({replace(step, via=None): step for step in reversed(steps)}.values())[::-1]
    if not steps:
        raise IllegalMove(plain(_refusal(state, phrase)))
    if isinstance(to := phrase.fields.get("to"), Place) and to.is_link:
        depots = state.players[state.to_move or 0].depots
        steps = [step for step in steps if step.to in depots] or steps  # a link stands for one's depot on it
    words = (_with_place(state, step, phrase) for step in steps)
    return choose(phrase.text, steps, words, picks or iter(()))


def _exact_fields(phrase: StepText) -> dict[str, Any]:
    """Those that name no place, which may be several hexes."""
    return {
        key: value
        for key, value in phrase.fields.items()
        if not any(isinstance(each, Place) for each in (value if isinstance(value, tuple) else [value]))
    }


def _with_place(state: State, step: Step, phrase: StepText) -> str:
    """The step in notation, and where its hex is, unless that was typed."""
    key = "to" if step.do in FLIGHTS else "at" if step.do in ("build", "place", "track") else None
    if key is None or key in _exact_fields(phrase):
        return write_step(state, step)
    return f"{write_step(state, step)} ({describe_hex(state, getattr(step, key))})"


def rival_stops(state: State, step: Step) -> int:
    """Count the stops of a shipment at rivals' depots, even for Thaddeus, who pays no toll there."""
    own = state.players[state.to_move or 0].depots
    return sum(at not in own for at in step.via or ())


def cheapest_routes(state: State, steps: Iterable[Step]) -> list[Step]:
    """Keep each shipment's cheapest route, or several if they pay different rivals."""
    routes: dict[Step, list[Step]] = {}
    for step in steps:
        routes.setdefault(replace(step, via=None), []).append(step)
    kept: list[Step] = []
    for group in routes.values():
        least = min(rival_stops(state, step) for step in group)
        tied = sorted((s for s in group if rival_stops(state, s) == least), key=lambda s: len(s.via or ()))
        results: dict[int, Step] = {}
        for step in tied:
            played = after(state, step) if len(tied) > 1 else None
            results.setdefault(played.key if played else 0, step)
        kept += results.values()
    return kept


def _fits(step: Step, phrase: StepText) -> bool:
    return (
        step.do == phrase.do
        and all(_agrees(key, given, getattr(step, key)) for key, given in phrase.fields.items())
        and not any(getattr(step, key) and key not in phrase.fields for key in _OPT_IN_FIELDS)
    )


def _agrees(key: str, given: Any, value: Any) -> bool:
    if key == "jettison":
        # The text is a part of "2 food 1 textiles": counts may be left out, and goods come in any order.
        thrown = dict(value or ())
        return isinstance(given[-1], str) and all(
            word in thrown and (not isinstance(count, int) or thrown[word] == count)
            for count, word in zip((None, *given), given, strict=False)
            if isinstance(word, str)
        )
    if isinstance(given, tuple):
        return all(any(_agrees(key, part, each) for each in value or ()) for part in given)
    if isinstance(given, Place):
        return value in given.hexes
    return bool(given == value or (key == "count" and given == ALL))


def _largest(steps: Sequence[Step]) -> list[Step]:
    """Keep the largest count of each transfer or shipment."""
    most: dict[tuple[str | None, ...], int] = {}
    for step in steps:
        lot = (step.good, step.source, step.to)
        most[lot] = max(most.get(lot, 0), step.count or 0)
    return [step for step in steps if step.count == most[step.good, step.source, step.to]]


def _guess_fields(state: State, do: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """Guess the fields that a transfer or shipment left out, so that a broken rule can be named."""
    player = state.players[state.position.to_move or 0]
    if do != "ship":
        made = [factory.good for factory in state.map.factories if factory.at == player.ship]
        there = player.hold if do == "unload" else made or player.depots.get(player.ship or "", {})
        return {"count": 1, "good": next(iter(there), GOODS[0])}
    wants = [state.cities[c.name].tile or c.wants for c in state.map.cities if c.name == given.get("to")]
    lots = [(at, good) for at, goods in player.depots.items() for good in goods or wants or GOODS[:1]]

    def fit(lot: tuple[str, str]) -> tuple[bool, ...]:
        at, good = lot
        is_source, is_stored = at == given.get("source"), good in player.depots[at]
        return is_source, is_stored, good == given.get("good"), at != given.get("to"), good in wants

    return {"count": 1} | dict(zip(("source", "good"), max(lots, key=fit, default=()), strict=False))


def _refusal(state: State, phrase: StepText) -> str:
    """Explain why no legal step fits, by letting the rules refuse the most likely one."""
    if _exact_fields(phrase) != phrase.fields:
        return f"{phrase.text}: no legal step goes there"
    fields = {key: value for key, value in phrase.fields.items() if key != "jettison"}
    if phrase.do in ("load", "unload", "ship") and state.phase == "turn":
        fields = _guess_fields(state, phrase.do, fields) | fields
        fields["count"] = 1 if fields["count"] == ALL else fields["count"]
    if phrase.do == "ship" and "via" not in fields:
        # Supply an open route, so that the refusal is about the rest of the shipment.
        ways = filtered_moves(state, "ship", few_counts=True, one_way=True)
        routes = [step for step in ways if (step.source, step.to) == (fields.get("source"), fields.get("to"))]
        fields["via"] = routes[0].via if routes else ()
    try:
        state.copy().apply(Step(phrase.do, **fields))
    except IllegalMove as error:
        if "good" in fields and "good" not in phrase.fields:  # do not quote a guess as the user's
            rule = str(error).partition(": ")[2].replace(f"no {fields['good']}", "nothing")
            return f"cannot {phrase.text}: {rule}"
        return str(error)
    except BadInput:
        pass  # too few fields for a whole step
    return f"{phrase.text}: no legal step fits these words"
