"""Strength against time, work or depth: ``ladder``."""

import math
import os
import secrets
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from kingsolve.bots.spec import BotSpec, GivenBot, parse_bot
from kingsolve.formats.errors import fault
from kingsolve.formats.read import Source, check_path
from kingsolve.formats.write import make_folder
from kingsolve.game.arguments import check_callback, seed_bits
from kingsolve.game.errors import BadInput
from kingsolve.game.text import align_columns, plain
from kingsolve.lab.arena.match import Match, elo, wilson
from kingsolve.lab.arena.run import arena
from kingsolve.lab.arena.storage import Journal
from kingsolve.lab.bench.engines import Effort, read_efforts
from kingsolve.lab.statistics import with_interval

FORMAT = "kingsolve-ladder/1"
TIMES = (0.01, 0.04, 0.16)
TURN_SHARE = 0.2  # a turn's time, over that of a planning


def ladder(
    bot: GivenBot,
    *,
    times: Sequence[float] | None = None,
    work: Sequence[int] | None = None,
    depths: Sequence[int] | None = None,
    games: int = 100,
    seed: int | None = None,
    standard: bool = False,
    map: Source | None = None,
    edition: Source | None = None,
    executor: Executor | None = None,
    journals: str | os.PathLike[str] | None = None,
    on_progress: Callable[[int, int], object] | None = None,
) -> dict[str, Any]:
    """Play a bot at each budget against itself at the one below, in two-player matches of a fixed length.

    Args:
        bot: Anything that ``arena`` takes as a bot.
        times: Seconds for a planning; a turn gets a fifth. By default 0.01, 0.04 and 0.16.
        work: Limits of work instead.
        depths: Depths in turns instead, each within the bot's own time limit.
        games: Games in each match.
        seed: The first match's seed; the others count on from it. By default the journals', or a new one.
        standard: Play the standard game.
        map: A bundled map's name, a path or a dict.
        edition: A bundled edition's name, a path or a dict.
        executor: Plays games in parallel.
        journals: A folder that keeps a journal for each match. The same call resumes from it.
        on_progress: Called with the number of games played and their total.

    Returns:
        ``steps`` has a row for each match, and ``overall`` pools all games. ``elo``, ``low`` and ``high``
        are for one doubling of the budget, or one turn of depth, with a 95% interval.
    """
    spec, efforts = parse_bot(bot), read_efforts(times, work, depths) or [Effort("seconds", t) for t in TIMES]
    if len(efforts) < 2:
        raise BadInput("a ladder needs at least two different budgets")
    if spec.has_limit and efforts[0].unit != "depth":
        raise BadInput(f"{spec.name}: the ladder sets the bot's time or work, so name neither")
    check_callback("on_progress", on_progress)
    rungs = [_rung(spec, effort) for effort in efforts]
    files: list[Path | None] = [None] * len(rungs)
    if journals is not None:
        check_path("journals", journals)
        make_folder(journals)
        files = [Path(journals, f"{effort.unit}-{effort.budget:g}.jsonl") for effort in efforts]
    if seed is None:
        seed = Journal(files[1]).seed if files[1] else None
    seed = secrets.randbits(32) if seed is None else seed_bits(seed)
    steps: list[dict[str, Any]] = []

    def report(match: Match) -> None:
        for forfeit in match.to_dict()["forfeits"]:
            if forfeit["cause"] != "overrun":  # such games would rate the fault, not the budget
                raise fault(spec.name, "", forfeit["reason"])
        if on_progress:
            on_progress(len(steps) * games + match.games, (len(rungs) - 1) * games)

    for number, (below, above) in enumerate(pairwise(efforts)):
        match = arena(
            [rungs[number + 1], rungs[number]],
            games,
            seed=seed + number,
            standard=standard,
            map=map,
            edition=edition,
            executor=executor,
            journal=files[number + 1],
            on_progress=report,
        )
        report(match)  # a finished journal reports no game
        steps.append(_step(match, below, above))
    wins, played, size = (sum(step[key] for step in steps) for key in ("wins", "games", "size"))
    overall = {"games": played, "wins": wins} | _elo(wins, played, size / len(steps))
    return {
        "format": FORMAT,
        "bot": spec.name,
        "unit": efforts[0].unit,
        "seed": seed,
        "steps": steps,
        "overall": overall,
    }


def _rung(spec: BotSpec, effort: Effort) -> BotSpec:
    spec = replace(spec, name=f"{spec.name} at {effort.unit} {effort.budget:g}")
    if effort.unit == "depth":
        return spec.with_depth(int(effort.budget))
    if effort.unit == "work":
        return replace(spec, time=None, turn=None, work=int(effort.budget))
    return replace(spec, time=effort.budget, turn=effort.budget * TURN_SHARE)


def _elo(wins: float, games: int, size: float) -> dict[str, float | None]:
    leads = (elo(rate, 2) for rate in (wins / games, *wilson(wins, games)))
    return dict(zip(("elo", "low", "high"), (lead and round(lead / size, 1) for lead in leads), strict=True))


def _step(match: Match, below: Effort, above: Effort) -> dict[str, Any]:
    """``size`` is the number of doublings, or of turns."""
    size = above.budget - below.budget if above.unit == "depth" else math.log2(above.budget / below.budget)
    stronger, weaker = match.bots
    row = {
        "budget": above.budget,
        "against": below.budget,
        "size": size,
        "games": match.games,
        "wins": stronger.wins,
    }
    figures = ("margin", "margin_low", "margin_high", "depth", "horizon", "cut_short")
    reached = {key: getattr(stronger, key) for key in figures}
    reached |= {"depth_against": weaker.depth, "forfeits": stronger.forfeits + weaker.forfeits}
    return row | _elo(stronger.wins, match.games, size) | reached


def ladder_text(result: dict[str, Any]) -> str:
    each = "a turn of depth" if result["unit"] == "depth" else "a doubling"

    def elo_text(row: dict[str, Any]) -> str:
        ends = (
            "-inf" if row["low"] is None else f"{row['low']:+.0f}",
            "+inf" if row["high"] is None else f"{row['high']:+.0f}",
        )
        mean = f"{row['elo']:+.0f}" if row["elo"] is not None else "+inf" if row["wins"] else "-inf"
        return f"{mean} ({' to '.join(ends)})"

    cells = [
        (result["unit"].title(), "Wins", f"Elo for {each} (95%)", "Margin (95%)", "Depth reached", "Forfeits")
    ]
    for row in result["steps"]:
        depths = "" if row["depth"] is None else f"{row['depth']:.1f} against {row['depth_against'] or 0:.1f}"
        margin = with_interval(row["margin"], row["margin_low"], row["margin_high"], "+.1f")
        budgets, wins = f"{row['budget']:g} against {row['against']:g}", f"{row['wins']:g} of {row['games']}"
        cells.append((budgets, wins, elo_text(row), margin, depths, str(row["forfeits"])))
    overall = result["overall"]
    cells.append(("All", f"{overall['wins']:g} of {overall['games']}", elo_text(overall), "", "", ""))
    return "\n".join([plain(f"{result['bot']}, seed {result['seed']}"), *align_columns(cells)])
