"""The one legal step that a phrase means."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.names import GOODS, UNKNOWN
from kingsolve.game.state import State, some_moves
from kingsolve.game.step import Step
from kingsolve.game.text import plain
from kingsolve.notation.steps import ALL, Phrase, write_words

_ONLY_IF_SAID = ("disguise", "withhold", "wager")
_MOST_LISTED = 12


class Ambiguous(IllegalMove):
    """The words fit several legal steps, which the message lists."""


def match_step(state: State, phrase: Phrase, alone: bool = False) -> Step:
    """Raises IllegalMove, with the rule that is broken where the words say enough to tell.

    ``alone`` is for a best round, in which it does not matter which rival gets a toll.
    """
    if phrase.verb == "market" and state.phase != "market":
        raise IllegalMove(plain(f"{phrase.text}: no market tile is due"))
    if phrase.do == "plan" and state.phase == "planning" and phrase.fields.get("card") == UNKNOWN:
        return Step("plan", card=UNKNOWN)
    takes_all = phrase.fields.get("count") == ALL
    few_counts = takes_all and not {"via", "wager"} & set(phrase.fields)  # these may not suit the most goods
    one_way = takes_all and phrase.do == "load" and "jettison" not in phrase.fields
    steps = some_moves(state, phrase.do, phrase.fields, few_counts=few_counts, one_way=one_way)
    steps = [step for step in steps if _fits(step, phrase)]
    if takes_all:
        steps = _largest([step for step in steps if bool(step.jettison) <= ("jettison" in phrase.fields)])
    steps = cheapest(state, [step for step in steps if step.via == phrase.fields.get("via", ...)] or steps)
    if alone:
        steps = list({replace(step, via=None): step for step in reversed(steps)}.values())[::-1]
    if not steps:
        raise IllegalMove(plain(_refusal(state, phrase)))
    if len(steps) > 1:
        lines = [f"{phrase.text}: this could be", *(write_words(state, s) for s in steps[:_MOST_LISTED])]
        if len(steps) > _MOST_LISTED:
            lines.append(f"and {len(steps) - _MOST_LISTED} more")
        raise Ambiguous("\n  ".join(map(plain, lines)))
    return steps[0]


def rival_stops(state: State, step: Step) -> int:
    own = state.players[state.to_move or 0].depots
    return sum(at not in own for at in step.via or ())


def cheapest(state: State, steps: Iterable[Step]) -> list[Step]:
    """Each shipment by its cheapest route, or by several if they pay different rivals."""
    routes: dict[Step, list[Step]] = {}
    for step in steps:
        routes.setdefault(replace(step, via=None), []).append(step)
    kept: list[Step] = []
    for group in routes.values():
        least = min(rival_stops(state, step) for step in group)
        tied = sorted((s for s in group if rival_stops(state, s) == least), key=lambda s: len(s.via or ()))
        results: dict[int, Step] = {}
        for step in tied:
            results.setdefault(_result(state, step) if len(tied) > 1 else 0, step)
        kept += results.values()
    return kept


def _result(state: State, step: Step) -> int:
    after = state.copy()
    after.apply(step)
    return after.key


def _fits(step: Step, phrase: Phrase) -> bool:
    return (
        step.do == phrase.do
        and all(_agrees(key, said, getattr(step, key)) for key, said in phrase.fields.items())
        and not any(getattr(step, key) and key not in phrase.fields for key in _ONLY_IF_SAID)
    )


def _agrees(key: str, said: Any, value: Any) -> bool:
    if key == "jettison":
        # Counts may be left out, so what was said is a part of "2 food 1 textiles", in any order of goods.
        thrown = dict(value or ())
        return isinstance(said[-1], str) and all(
            word in thrown and (not isinstance(count, int) or thrown[word] == count)
            for count, word in zip((None, *said), said, strict=False)
            if isinstance(word, str)
        )
    if isinstance(said, tuple):
        return set(said) <= set(value or ())
    return bool(said == value or (key == "count" and said == ALL))


def _largest(steps: Sequence[Step]) -> list[Step]:
    most: dict[tuple[str | None, ...], int] = {}
    for step in steps:
        lot = (step.good, step.source, step.to)
        most[lot] = max(most.get(lot, 0), step.count or 0)
    return [step for step in steps if step.count == most[step.good, step.source, step.to]]


def _likeliest(state: State, do: str, said: Mapping[str, Any]) -> dict[str, Any]:
    """What a transfer or a shipment most likely meant by the parts left out, so that its rule can be told."""
    player = state.players[state.position.to_move or 0]
    if do != "ship":
        made = [factory.good for factory in state.map.factories if factory.at == player.ship]
        there = (
            list(player.hold) if do == "unload" else made or list(player.depots.get(player.ship or "", {}))
        )
        return {"count": 1, "good": next(iter(there), GOODS[0])}
    wants = [state.cities[c.name].tile or c.wants for c in state.map.cities if c.name == said.get("to")]
    lots = [(at, good) for at, goods in player.depots.items() for good in goods or wants or GOODS[:1]]

    def fit(lot: tuple[str, str]) -> tuple[bool, ...]:
        at, good = lot
        is_stored = good in player.depots[at]
        return (
            at == said.get("source"),
            is_stored,
            good == said.get("good"),
            at != said.get("to"),
            good in wants,
        )

    return {"count": 1} | dict(zip(("source", "good"), max(lots, key=fit, default=()), strict=False))


def _refusal(state: State, phrase: Phrase) -> str:
    fields = {key: value for key, value in phrase.fields.items() if key != "jettison"}
    if phrase.do in ("load", "unload", "ship") and state.phase == "turn":
        fields = _likeliest(state, phrase.do, fields) | fields
        fields["count"] = 1 if fields["count"] == ALL else fields["count"]
    if phrase.do == "ship" and "via" not in fields:
        # With a route that is open, the rule that the rest breaks can be told.
        ways = some_moves(state, "ship", few_counts=True, one_way=True)
        routes = [step for step in ways if (step.source, step.to) == (fields.get("source"), fields.get("to"))]
        fields["via"] = routes[0].via if routes else ()
    try:
        state.copy().apply(Step(phrase.do, **fields))
    except IllegalMove as error:
        if "good" in fields and "good" not in phrase.fields:  # a guess must not be told as what was said
            rule = str(error).partition(": ")[2].replace(f"no {fields['good']}", "nothing")
            return f"cannot {phrase.text}: {rule}"
        return str(error)
    except BadInput:
        pass  # too little was said to make a whole step
    return f"{phrase.text}: no legal step fits these words"
