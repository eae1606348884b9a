"""The answers of the advice."""

import base64
import html
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Self, get_type_hints

from pydantic import create_model

from kingsolve.best_round.results import MeasuredPlan
from kingsolve.formats.errors import fault, validate
from kingsolve.formats.plans import read_turns
from kingsolve.game.plan import MadeFor, Plan, Turn
from kingsolve.game.step import Step
from kingsolve.game.text import show


@dataclass(frozen=True)
class Risk:
    """How rivals can spoil a plan, and the steps that the same cards then allow.

    Attributes:
        words: What a rival can do.
        chance: The share of the rollouts in which it happened.
        turn: The turn, from 1, from which the plan then changes.
        fallback: The turns from there on, in one such rollout.
    """

    words: str
    chance: float
    turn: int
    fallback: tuple[Turn, ...]

    def __str__(self) -> str:
        turns = (f"{turn.card}: {', '.join(map(str, turn.steps)) or 'nothing'}" for turn in self.fallback)
        return "\n  ".join([f"{self.words} ({self.chance:.0%}). Then, from turn {self.turn}:", *turns])

    def to_dict(self) -> dict[str, Any]:
        """The same as JSON's types."""
        return vars(self) | {"fallback": Plan(0, self.fallback).to_dict()["turns"]}


@dataclass(frozen=True)
class Forecast:
    """What a rival is most likely to do in the rest of the round, judged from what is open to all.

    Attributes:
        player: The rival's seat.
        cards: The cards that it has revealed, and then a guess at the rest.
        words: Its loads and sales.
        chance: The share of the rollouts in which it plans these loads and sales.
    """

    player: int
    cards: tuple[str, ...]
    words: str
    chance: float

    def __str__(self) -> str:
        return f"{self.words} ({self.chance:.0%})"


@dataclass(frozen=True)
class RankedMove:
    """One way to decide, from ``rank_moves``.

    Attributes:
        steps: The steps to play in a row: the cards, the rest of the turn, or one step.
        win_chance: The chance of winning, from 0 to 1.
        win_error: The standard error of that chance.
        expected_score: The mean of the final score.
        lead: The expected final lead over the best rival, in points.
        simulations: The rollouts behind these figures. 0 if they are exact.
    """

    steps: tuple[Step, ...]
    win_chance: float
    win_error: float
    expected_score: float
    lead: float
    simulations: int

    def __str__(self) -> str:
        figures = f"final score {self.expected_score:.0f}, lead {self.lead:+.1f}, {_chance(self)}"
        return f"{', '.join(map(str, self.steps))}: {figures}"

    def to_dict(self) -> dict[str, Any]:
        """The same as JSON's types."""
        return vars(self) | {"steps": [step.to_dict() for step in self.steps]}


@dataclass(frozen=True, kw_only=True)
class Suggestion(MeasuredPlan):
    """A plan for the rest of the round, with what the search expects of it.

    Attributes:
        notation: The plan in notation, a line for each turn.
        found_by: The last of ``proposed_by``.
        proposed_by: Where these very steps came from: ``beam``, ``search`` (an exact search of the round or
            of the last turn), ``cpsat``, or ``given`` for a plan that was asked about.
        expected_score: The mean of the final score.
        score_deviation: The standard deviation of the final score.
        lead: The expected final lead over the best rival, in points.
        win_chance: The chance of winning, from 0 to 1. A shared win counts as a share.
        win_chances: Every seat's chance, if this plan is played. They sum to 1.
        win_error: The standard error of ``win_chance``.
        simulations: The rollouts behind these figures, the same for every alternative. 0 in a solved turn.
        reasons: Two to four sentences: what the plan earns, prepares and spends, and how it compares.
        exact: Every legal step was searched to the end of the game: no plan wins more often than the
            best, among those that meet the what-if.
        seconds: The time taken, with the first import of OR-Tools.
        work: The work done, as the ``work`` limit counts it.
        engines: Those that had time to give a result: ``beam``, ``search``, ``cpsat``, and ``mcts`` for
            the rollouts.
        risk: None if no rollout spoiled the plan, and for an alternative.
        rivals: What each rival with a turn left is expected to do. Empty for an alternative.
        alternatives: The next best plans with other factories or sales, the best first.
    """

    notation: str = field(repr=False)
    found_by: str
    proposed_by: tuple[str, ...]
    expected_score: float
    score_deviation: float
    lead: float
    win_chance: float
    win_chances: tuple[float, ...]
    win_error: float
    simulations: int
    reasons: tuple[str, ...]
    seconds: float = field(compare=False)
    work: int = field(compare=False)
    engines: tuple[str, ...]
    exact: bool = False
    risk: Risk | None = None
    rivals: tuple[Forecast, ...] = ()
    alternatives: tuple["Suggestion", ...] = ()
    _made_for: MadeFor | None = field(default=None, repr=False, compare=False)  # of one that was loaded

    @property
    def made_for(self) -> MadeFor | None:
        """Identifies the position and player that the plan is for."""
        return self._made_for or super().made_for

    @property
    def prospects(self) -> str:
        """The expected score and the chance of winning, in words."""
        return f"final score {self.expected_score:.0f} +/- {self.score_deviation:.0f}, {_chance(self)}"

    def _remarks(self) -> list[str]:
        return [
            f"Expected {self.prospects}{' (exact)' * self.exact}.",
            *self.reasons,
            *(f"Forecast: {rival}." for rival in self.rivals),
            *([f"Main risk: {self.risk}"] if self.risk else []),
        ]

    def __str__(self) -> str:
        return "\n".join([self._sheet, "", *self._remarks()])

    def _compared(self) -> tuple["Suggestion", ...]:
        return self, *self.alternatives

    def _repr_html_(self) -> str:
        rows = "".join(
            f"<tr><td><pre style='text-align:left'>{html.escape(plan.notation)}</pre></td>"
            f"<td>{plan.win_chance:.0%} ± {plan.win_error:.0%}</td><td>{plan.lead:+.1f}</td>"
            f"<td>{plan.expected_score:.0f} ± {plan.score_deviation:.0f}</td></tr>"
            for plan in self._compared()
        )
        table = f"<table><tr><th>Plan</th><th>Wins</th><th>Lead</th><th>Final score</th></tr>{rows}</table>"
        remarks = "".join(
            f"<p style='white-space:pre-wrap'>{html.escape(line)}</p>" for line in self._remarks()
        )
        picture = ""
        if svg := self._repr_svg_():
            source = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
            picture = f"<img alt='The board with the plan' style='flex:1 1 28em;min-width:0' src='{source}'>"
        layout = "display:flex;flex-wrap:wrap;gap:1em;align-items:flex-start"
        return f"<div style='{layout}'>{picture}<div style='flex:1 1 24em'>{table}{remarks}</div></div>"

    def to_dict(self) -> dict[str, Any]:
        """The same as JSON's types, as the command prints it. ``from_dict`` reads it again."""
        own = {each.name: _written(getattr(self, each.name)) for each in fields(self) if each.name[0] != "_"}
        return super().to_dict() | {key: own[key] for key in own if key != "turns"} | {"sheet": self._sheet}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """The answer that ``to_dict`` wrote. It has no position, so in Jupyter it draws no board.

        Args:
            data: The result of ``to_dict``, or the same from JSON.

        Raises:
            BadInput: A key is missing or has the wrong type.
        """
        if not isinstance(data, Mapping):
            raise fault("suggestion", "", f"must be a table of keys, not {show(data)}")
        _, turns, made_for = read_turns(data)
        nested = {"risk": Risk | None, "alternatives": list[dict[str, Any]], "best": dict[str, Any]}
        hints = {name: nested.get(name, hint) for name, hint in get_type_hints(cls).items() if name[0] != "_"}
        model: dict[str, Any] = {
            name: (hint, ...) for name, hint in (hints | {"sheet": str}).items() if name != "turns"
        }
        model["risk"] = (_StoredRisk | None, ...)
        keys = dict(validate(create_model("Suggestion", **model), dict(data), "suggestion"))
        if risk := keys["risk"]:
            fallback = (Turn(turn.card, tuple(map(Step.from_dict, turn.steps))) for turn in risk.fallback)
            keys["risk"] = Risk(risk.words, risk.chance, risk.turn, tuple(fallback))
        keys["alternatives"] = tuple(map(Suggestion.from_dict, keys["alternatives"]))
        if "best" in keys:
            keys["best"] = Suggestion.from_dict(keys["best"])
        return cls(turns=turns, _sheet=keys.pop("sheet"), _made_for=made_for, **keys)


@dataclass(frozen=True, kw_only=True)
class Evaluation(Suggestion):
    """The answer of ``evaluate_plan``: a ``Suggestion``'s figures for the given plan, and what it loses.

    Attributes:
        points_lost: The points of expected final lead that it loses to ``best``; never below 0.
        points_lost_error: The standard error of that.
        best: The best plan that was found, which may be the given one.
    """

    points_lost: float
    points_lost_error: float
    best: Suggestion

    def _remarks(self) -> list[str]:
        loss = f"It loses {self.points_lost:.1f} +/- {self.points_lost_error:.1f} points to the best plan."
        return ["No better plan was found." if self.turns == self.best.turns else loss, *super()._remarks()]

    def _compared(self) -> tuple[Suggestion, ...]:
        return self, self.best


@dataclass
class _StoredTurn:
    card: str
    steps: list[dict[str, Any]]


@dataclass
class _StoredRisk:
    words: str
    chance: float
    turn: int
    fallback: list[_StoredTurn]


def _chance(answer: Suggestion | RankedMove) -> str:
    error = f" +/- {max(0.01, answer.win_error):.0%}" if answer.simulations else ""
    return f"chance of winning {answer.win_chance:.0%}{error}"


def _written(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_written(each) for each in value]
    if isinstance(value, Forecast):
        return asdict(value) | {"cards": list(value.cards)}
    return value.to_dict() if hasattr(value, "to_dict") else value
