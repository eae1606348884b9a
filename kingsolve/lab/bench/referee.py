"""The referee: the points that a choice loses, exactly or by a far longer search of the advice."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import Field, ValidationError

from kingsolve.advice.choices import worth_of
from kingsolve.advice.planner import Planner, Request
from kingsolve.bots.fingerprint import build_digest, digest
from kingsolve.formats.errors import Strict
from kingsolve.formats.write import write_atomic
from kingsolve.game.errors import BadInput
from kingsolve.lab.bench.engines import Choice
from kingsolve.lab.bench.positions import Case, Row
from kingsolve.search.budget import Budget

LONGER = 8  # the referee's budget, over the largest that it judges
PROVED = "proved optimum"

_SEED = 2**63  # far from those of the engines
_OWN_CHOICES = 4

_Points = Annotated[float, Field(allow_inf_nan=False)]


class Verdicts(Strict):
    """One position's file in the cache: each choice's lead and error, and the lead of the referee's own."""

    reference: str
    best: _Points
    choices: dict[str, list[_Points]]


class Referee(NamedTuple):
    work: int
    cache: Path | None

    @property
    def name(self) -> str:
        return f"evaluate_plan with {self.work:,} work"

    def judge(self, case: Case, choices: Sequence[Choice]) -> list[Row]:
        """For each choice: the lead that it loses to the best of these and of the referee's own."""
        key = digest((build_digest(), self.work, case.to_dict()["digest"]))
        file = self.cache and self.cache / f"verdicts-{key}.json"
        verdicts = _read(file) if file else None
        if verdicts is None or not all(_key(choice) in verdicts.choices for choice in choices):
            verdicts = self._search(case, choices, verdicts.choices if verdicts else {})
            with suppress(OSError, BadInput):  # without a cache, the next run only takes longer
                if file:
                    file.parent.mkdir(parents=True, exist_ok=True)
                    write_atomic(verdicts.model_dump_json(), file)
        found = [verdicts.choices[_key(choice)] for choice in choices]
        best = max(verdicts.best, *(lead for lead, _ in found))
        return [
            {
                "points_lost": round(best - lead, 2),
                "points_lost_error": round(error, 2),
                "points_lost_to_referee": round(verdicts.best - lead, 2),
                "reference": verdicts.reference,
            }
            for lead, error in found
        ]

    def _search(self, case: Case, choices: Sequence[Choice], known: dict[str, list[float]]) -> Verdicts:
        """The search repeats exactly, so a verdict does not depend on which others were asked with it."""
        search = Planner().run(
            Request(case.state, case.seat, best=_OWN_CHOICES), Budget(None, self.work), _SEED
        )
        own = [search.decision.steps(each.line) for each in search.ranking.estimates]
        worths = dict(known)
        for choice in (*own, *choices):
            if _key(choice) not in worths:
                worths[_key(choice)] = [*map(float, worth_of(search, choice)[:2])]
        best = max(worths[_key(choice)][0] for choice in own)
        return Verdicts(reference=PROVED if search.ranking.exact else self.name, best=best, choices=worths)


def _key(choice: Choice) -> str:
    return json.dumps([step.to_dict() for step in choice], sort_keys=True)


def _read(file: Path) -> Verdicts | None:
    with suppress(OSError, ValidationError):
        verdicts = Verdicts.model_validate_json(file.read_bytes())
        return verdicts if all(len(pair) == 2 for pair in verdicts.choices.values()) else None
    return None
