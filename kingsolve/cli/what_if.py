"""The what-if options, which ``solve`` and ``suggest`` share."""

from collections.abc import Container
from dataclasses import fields
from typing import Any

import click

from kingsolve.best_round.what_if import Delivery, WhatIf
from kingsolve.cli import options
from kingsolve.cli.output import FALLS_SHORT, answer
from kingsolve.game.errors import NoPlan


def _what_if(flag: str, metavar: str, help: str, field: str = "", **more: Any) -> options.Decorator:
    """A repeatable option. It fills the field of ``WhatIf`` that is by default the plural of its name."""
    field = field or flag[2:].replace("-", "_") + "s"
    return click.option(flag, field, multiple=True, metavar=metavar, help=f"What-if: {help}", **more)


what_if_options = options.combine(
    _what_if(
        "--fix-card",
        "TURN=CARD",
        "play this card in turn 1 to 4.",
        callback=options.pairs(click.INT, click.STRING),
    ),
    _what_if("--require-card", "CARD", "lay this card, in any turn."),
    _what_if("--forbid-card", "CARD", "do not play this card, even as Eli's extra one."),
    _what_if("--require-delivery", "CITY[:GOOD]", "ship to this city.", "require_deliveries"),
    _what_if("--forbid-delivery", "CITY[:GOOD]", "do not ship to this city.", "forbid_deliveries"),
    _what_if("--require-stop", "HEX", "end a flight or an adjustment on this hex."),
    _what_if("--forbid-stop", "HEX", "end no flight or adjustment on this hex."),
    options.number(
        "--keep-cash", type=click.IntRange(min=0), default=0, help="What-if: end with at least $N."
    ),
    options.flag("--no-building", help="What-if: build no depot, and lay none of Eva's links."),
)


def pop_what_if(settings: dict[str, Any], cities: Container[str]) -> WhatIf:
    def delivery(text: str) -> Delivery:
        city, colon, good = text.rpartition(":")
        return (city, good) if colon and text not in cities else text  # a city's name may have a colon

    for key in ("require_deliveries", "forbid_deliveries"):
        settings[key] = tuple(map(delivery, settings[key]))
    return WhatIf(**{field.name: settings.pop(field.name) for field in fields(WhatIf)})


def answer_no_plan(as_json: bool, error: NoPlan) -> int:
    status = "impossible" if error.impossible else "unknown"
    answer(as_json, {"status": status, "reason": str(error)}, f"{status.title()}: {error}")
    return FALLS_SHORT
