"""Converts between a ``Step`` and the fields of the kernels' step struct."""

from collections.abc import Iterable, Mapping
from typing import Any

from kingsolve._kernels.core.constants import STEP_KINDS
from kingsolve.game.board import Board
from kingsolve.game.errors import IllegalMove
from kingsolve.game.map import is_label
from kingsolve.game.names import CHARACTERS, GOODS, HOLD, LEVELS, TEAMS, UNKNOWN
from kingsolve.game.packing import NO_HEX, UNKNOWN_CARD, by_name, card_name
from kingsolve.game.step import Step, check_shape
from kingsolve.game.text import nearest

_KIND = {name: i for i, name in enumerate(STEP_KINDS)}  # "upgrade" is two kinds: "airship" and "train"
_GOOD = {good: i for i, good in enumerate(GOODS)}
_BYTE, _WORD = 255, 65535


def _find(numbers: Mapping[str, int], name: str | None, what: str, others: Iterable[str] = ()) -> int:
    if name is None or name not in numbers:
        near = nearest(name, (*numbers, *others))
        advice = f"; did you mean {near!r}?" if near and not is_label(name or "") else ""
        raise IllegalMove(f"this game has no {what} {name!r}{advice}")
    return numbers[name]


def _amount(value: int, what: str, least: int, most: int) -> int:
    """Clamp to the size of the kernels' field: the largest value that fits is just as illegal."""
    if value < least:
        raise IllegalMove(f"the {what} must be at least {least}")
    return min(value, most)


def kinds_of(do: str) -> list[int]:
    return [_KIND[kind] for kind in (("airship", "train") if do == "upgrade" else (do,))]


def encode_part(board: Board, given: Mapping[str, Any]) -> dict[str, int]:
    """The fields of a partial load or shipment by which the kernels can filter the legal steps."""
    numbers = {
        "at": board.hex_number.get(given.get("source", "")),
        "good": _GOOD.get(given.get("good", "")),
        "to": board.hex_number.get(to := given.get("to", "")),
        "city": board.city_number[to] + 1 if to in board.city_number else None,
        "count": max(0, min(count, _WORD)) if isinstance(count := given.get("count"), int) else None,
    }
    return {key: number for key, number in numbers.items() if number is not None}


def encode(board: Board, ship: int, step: Step, *, checked: bool = False) -> dict[str, Any]:
    """``ship`` is the mover's hex, which a theft from a depot implies. ``checked`` skips ``check_shape``."""
    if not checked:
        check_shape(step)
    fields: dict[str, Any] = {"kind": _KIND[step.what or step.do]}
    if step.good is not None:
        fields["good"] = _GOOD[step.good]
    if other := step.into or step.disguise:
        fields["other_good"] = _GOOD[other] + 1
    if step.count is not None:
        fields["count"] = _amount(step.count, "count", 1, _WORD)
    if step.at is not None:
        in_hold = step.at == HOLD and step.do in ("give_up", "transform")
        fields["at"] = NO_HEX if in_hold else _find(board.hex_number, step.at, "hex")
    if step.do == "ship":
        return fields | _encode_shipment(board, step)
    if step.do == "track":
        return fields | _encode_track(board, step)
    if step.to is not None:
        fields["to"] = _find(board.hex_number, step.to, "hex")
    if step.jettison:
        counts = dict(step.jettison)
        fields["jettison"] = [_amount(counts.get(good, 0), "number jettisoned", 0, _BYTE) for good in GOODS]
    if step.do == "steal":
        fields["at"] = NO_HEX if step.source == HOLD else ship
    return fields | {"which": _which(board, step)}


def _which(board: Board, step: Step) -> int:
    if step.card is not None:
        return UNKNOWN_CARD if step.card == UNKNOWN else _find(board.card_number, step.card, "card")
    if step.team is not None:
        return TEAMS.index(step.team)
    if step.character is not None:
        return CHARACTERS.index(step.character)
    return _amount(step.seat or step.rival or int(step.won or 0), "seat", 0, _BYTE)


def _encode_shipment(board: Board, step: Step) -> dict[str, Any]:
    via = [_find(board.hex_number, at, "hex") for at in step.via or ()]
    if len(via) >= LEVELS:
        raise IllegalMove(f"stops + 1 may not exceed the train's level, and this route has {len(via)} stops")
    fields: dict[str, Any] = {"at": _find(board.hex_number, step.source, "hex"), "via": via}
    if step.to in board.city_number:
        fields["city"] = board.city_number[step.to] + 1
    else:
        fields["to"] = _find(board.hex_number, step.to, "city or hex", board.cities)
    if step.new_demand is not None:
        fields["new_demand"] = _GOOD[step.new_demand] + 1
    return fields | {"withhold": bool(step.withhold), "wager": _amount(step.wager or 0, "wager", 0, _BYTE)}


def _encode_track(board: Board, step: Step) -> dict[str, Any]:
    one, other = (_find(board.city_number, city, "city") for city in step.cities or ())
    hexes = [_find(board.hex_number, at, "hex") for at in step.hexes or ()]
    if len(hexes) >= LEVELS:
        raise IllegalMove(f"a new link takes a token for each hex, and nobody has {len(hexes)} tokens")
    return {"which": min(one, other), "city": max(one, other) + 1, "via": hexes[:: 1 if one < other else -1]}


def decode(board: Board, fields: Mapping[str, Any]) -> Step:
    do, which, good = STEP_KINDS[fields["kind"]], fields["which"], GOODS[fields["good"]]
    at = HOLD if fields["at"] == NO_HEX else board.hexes[fields["at"]]
    to = board.hexes[fields["to"]]
    match do:
        case "fly" | "adjust":
            return Step(do, to=to)
        case "plan" | "reveal":
            return Step(do, card=card_name(board, which))
        case "build" | "place":
            return Step(do, at=at)
        case "airship" | "train":
            return Step("upgrade", what=do)
        case "load" | "unload":
            jettison = tuple(by_name(fields["jettison"]).items())
            return Step(do, good=good, count=fields["count"], jettison=jettison or None)
        case "ship":
            return Step(
                do,
                source=at,
                good=good,
                count=fields["count"],
                via=tuple(board.hexes[stop] for stop in fields["via"]),
                to=board.cities[fields["city"] - 1] if fields["city"] else to,
                disguise=(None, *GOODS)[fields["other_good"]],
                withhold=bool(fields["withhold"]) or None,
                new_demand=(None, *GOODS)[fields["new_demand"]],
                wager=fields["wager"] or None,
            )
        case "refly":
            return Step(do, card=board.cards[which], to=to)
        case "steal":
            return Step(do, good=good, rival=which, source=HOLD if at == HOLD else "depot")
        case "transform":
            return Step(do, at=at, good=good, into=GOODS[fields["other_good"] - 1])
        case "track":
            cities = (board.cities[which], board.cities[fields["city"] - 1])
            return Step(do, cities=cities, hexes=tuple(board.hexes[i] for i in fields["via"]), at=at)
        case "give_up":
            return Step(do, at=at, good=good)
        case "draw" | "keep":
            return Step(do, good=good)
        case "start":
            return Step(do, seat=which)
        case "deal":
            return Step(do, team=TEAMS[which])
        case "pick":
            return Step(do, character=CHARACTERS[which])
        case "wager":
            return Step(do, won=bool(which))
    return Step(do)
