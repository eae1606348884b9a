"""The what-if options of ``solve``."""

from collections.abc import Container
from typing import Any

import click

from kingsolve.best_round.what_if import Delivery, WhatIf
from kingsolve.cli.options import pairs, together


def _repeatable(flag: str, name: str, metavar: str, help: str, **more: Any) -> Any:
    return click.option(flag, name, multiple=True, metavar=metavar, help=f"What-if: {help}", **more)


# Each option is named after its field of WhatIf.
what_if_options = together(
    _repeatable(
        "--fix-card",
        "fix_cards",
        "TURN=CARD",
        "play this card in this turn, 1 to 4.",
        callback=pairs(click.INT, click.STRING),
    ),
    _repeatable("--require-card", "require_cards", "CARD", "lay this card, in any turn."),
    _repeatable("--forbid-card", "forbid_cards", "CARD", "do not play this card."),
    _repeatable("--require-delivery", "require_deliveries", "CITY[:GOOD]", "ship to this city."),
    _repeatable("--forbid-delivery", "forbid_deliveries", "CITY[:GOOD]", "do not ship to this city."),
    _repeatable("--require-stop", "require_stops", "HEX", "end a flight or an adjustment here."),
    _repeatable("--forbid-stop", "forbid_stops", "HEX", "end no flight or adjustment here."),
    click.option(
        "--keep-cash",
        type=click.IntRange(min=0),
        default=0,
        metavar="N",
        help="What-if: end the round with at least $N.",
    ),
    click.option("--no-building", is_flag=True, help="What-if: build no depot and lay no link."),
)


def given_what_if(wishes: dict[str, Any], cities: Container[str]) -> WhatIf:
    deliveries: dict[str, Any] = {
        key: tuple(_delivery(text, cities) for text in wishes[key])
        for key in ("require_deliveries", "forbid_deliveries")
    }
    return WhatIf(**wishes | deliveries)


def _delivery(text: str, cities: Container[str]) -> Delivery:
    city, colon, good = text.rpartition(":")
    return (city, good) if colon and text not in cities else text  # a city's name may have a colon
