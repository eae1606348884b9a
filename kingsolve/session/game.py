"""One person's game in progress, at a real table or against bots."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from kingsolve.advice.move import suggest_move
from kingsolve.advice.plan import suggest_plan
from kingsolve.advice.suggestion import Suggestion
from kingsolve.formats.errors import fault
from kingsolve.formats.games import Entry, GameRecord
from kingsolve.formats.plans import read_turns
from kingsolve.formats.read import Embedded, Source, open_source
from kingsolve.formats.records import load_game
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.names import IN_ROUND, TURNS, UNKNOWN
from kingsolve.game.plan import Plan, Turn
from kingsolve.game.round_problem import IllegalTurn, RoundProblem
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.game.text import plain, show
from kingsolve.notation.corrections import read_correction
from kingsolve.notation.step_match import match_step
from kingsolve.notation.syntax import StepText, parse_steps
from kingsolve.session.events import Advised, Event, Undone, events_from
from kingsolve.session.follow import follow, remaining_steps
from kingsolve.session.opponents import Opponents


class GameSession:
    """A method that raises has changed nothing. ``picks`` answer, in order, each ``Ambiguous`` so far."""

    def __init__(
        self, record: GameRecord, opponents: Sequence[str] = (), seed: int | None = None, **advice: Any
    ) -> None:
        """With no opponents, the person reports every step. ``advice`` has keywords of ``suggest_plan``."""
        if record.player is None:
            raise BadInput("say which seat is yours, with --player")
        self.record, self.seat, self._advice = record, record.player, advice
        self.opponents = None
        if opponents:
            seed = secrets.randbelow(10**9) if seed is None else seed
            self.opponents = Opponents(record.state, self.seat, opponents, seed)
            record.tags |= {"opponents": [spec.name for spec in self.opponents.specs.values()], "seed": seed}
        self._kept_plan()  # checks a stored one

    @classmethod
    def resume(
        cls, source: Source, opponents: Sequence[str] = (), player: int | str | None = None, **advice: Any
    ) -> "GameSession":
        """Load a game. ``opponents`` replaces the bots that the file names, and ``player`` its seat."""
        keys = Embedded(*open_source(source, "game"))
        try:
            record = load_game(keys)
        except IllegalMove as error:
            raise BadInput(str(error)) from None
        named = record.tags.get("opponents", ())
        if not opponents and (own := [name for name in named if name.startswith("py=")]):
            cause = f"a file may not choose code to run; to play {show(own[0])}, name it with --opponent"
            raise fault(keys.origin, "opponents", cause)
        try:
            record.player = record.player if player is None else record.state.seat(player)
            return cls(record, opponents or named, record.tags.get("seed"), **advice)
        except BadInput as error:
            raise BadInput(f"{plain(keys.origin)}: {error}") from None

    @property
    def state(self) -> State:
        """With every card that the record has. The person may see only its ``view``."""
        return self.record.state

    @property
    def is_due(self) -> bool:
        """Whether the person has a decision to make."""
        state = self.state
        return state.to_move == self.seat or (state.phase == "planning" and bool(self._cards_to_lay()))

    def _cards_to_lay(self) -> int:
        return TURNS - len(self.state.players[self.seat].cards)

    @contextmanager
    def _all_or_none(self) -> Iterator[list[Event]]:
        """Yields a list, which afterwards has the events of what the block added."""
        record, first, review, events = self.record, len(self.record), self.record.review, list[Event]()
        try:
            yield events
        except BaseException:
            record.undo(len(record) - first)
            record.review = review
            raise
        events += events_from(record, first)

    def say(self, text: str, picks: Sequence[int] = ()) -> list[Event]:
        """Play steps in words: at a table anyone's, and against bots the person's own."""
        return self.play(parse_steps(self.state, text), picks)

    def play(self, steps: Sequence[StepText | Step], picks: Sequence[int] = ()) -> list[Event]:
        with self._all_or_none() as events:
            if self.opponents:
                self._play_own(steps, iter(picks))
            else:
                follow(self.record, self.seat, steps, picks=iter(picks))
        return events

    def _play_own(self, steps: Sequence[StepText | Step], picks: Iterator[int]) -> None:
        when = (self.state.phase, self.state.position.turn)
        for step in steps:
            state = self.state
            if isinstance(step, Step):
                text, card, player = str(step), step.card, None
            else:
                text, card, player = step.text, step.fields.get("card"), step.player
            # Trying steps past the end of the turn would give away who is next, and so a face-down card.
            goes_on = (state.phase, state.position.turn) == when and state.to_move == self.seat
            if not goes_on or player not in (None, self.seat):
                raise IllegalMove(plain(f"{text}: that step is not yours to make now"))
            if card == UNKNOWN:
                raise IllegalMove(plain(f"{text}: your own cards are known"))
            self.record.play(step if isinstance(step, Step) else match_step(state, step, picks=picks))

    def correct(self, text: str, picks: Sequence[int] = ()) -> list[Event]:
        """Make the position match the table, by words such as ``Blue cash 12``."""
        with self._all_or_none() as events:
            self.record.correct(**read_correction(self.state, text, iter(picks)))
        return events

    def advance(self) -> Iterator[Event]:
        """Let chance and the bots play up to the person's next decision. Then mend a spoilt plan."""
        while self.opponents and not self.state.is_over and self.state.to_move != self.seat:
            self.opponents.play(self.record)
            yield from events_from(self.record, len(self.record) - 1)
        if self.has_round_to_plan and self._kept_plan():
            try:
                self._rest_of_turns()
            except IllegalMove as error:
                cause = f"in turn {error.turn}, {error.cause}" if isinstance(error, IllegalTurn) else error
                yield Advised(self._plan_again(), str(cause))

    def undo(self) -> Undone:
        """Take back the last step or correction, or four cards. Against bots, it is the person's last."""
        entries = self.record.entries
        index = len(entries) - 1
        while index >= 0 and not self._was_entered(entries[index]):
            index -= 1
        steps = [(entry.player, entry.step and entry.step.do) for entry in entries]
        while index > 0 and steps[index][1] == "plan" and steps[index - 1] == steps[index]:
            index -= 1
        undone = entries[index:] if index >= 0 else ()
        self.record.undo(len(undone))
        if self.opponents:
            self.opponents.forget()
        return Undone(undone)

    def _was_entered(self, entry: Entry) -> bool:
        if entry.step is None or entry.player == self.seat:
            return True
        return not self.opponents and entry.step.card != UNKNOWN

    @property
    def has_round_to_plan(self) -> bool:
        return self.state.phase in IN_ROUND and not self.state.position.pending

    def hint(self) -> Advised | Step:
        """Advice on the person's decision or, in a round, a plan for the rest of it, which is kept."""
        if self.has_round_to_plan:
            return Advised(self._plan_again())
        if not self.is_due:
            raise BadInput("You have nothing to decide now.")
        return suggest_move(self.state.view(), player=self.seat, **self._advice)

    def _plan_again(self) -> Suggestion:
        self.record.tags.pop("plan", None)
        plan = suggest_plan(self.state.view(), player=self.seat, **self._advice)
        keys = plan.to_dict()
        self.record.tags["plan"] = {key: keys[key] for key in ("player", "turns", "made_for")}
        return plan

    def _kept_plan(self) -> tuple[Turn, ...]:
        """The turns of the plan that was last advised, if that was for this seat and round."""
        if "plan" not in self.record.tags:
            return ()
        seat, turns, made_for = read_turns(self.record.tags["plan"])
        return turns if seat == self.seat and made_for and made_for.round == self.state.round else ()

    def _rest_of_turns(self) -> tuple[Turn, ...]:
        """Its steps that are still to play. Raises ``IllegalMove`` if they no longer can be."""
        problem = RoundProblem(self.state, self.seat)
        turns = [
            Turn(turn.card, turn.steps * (n >= problem.turn)) for n, turn in enumerate(self._kept_plan())
        ]
        if problem.stage and problem.turn < len(turns):
            begun = turns[problem.turn]
            turns[problem.turn] = Turn(begun.card, tuple(remaining_steps(problem.start(), begun.steps)))
        problem.replay_without_wagers(turns)
        return tuple(turns)

    def rest_of_plan(self) -> Plan | None:
        """The kept plan's steps that are still to play, or None if there is none that still works."""
        if self.has_round_to_plan and self._kept_plan():
            with suppress(IllegalMove):
                return Plan(self.seat, self._rest_of_turns())
        return None

    def planned_steps(self) -> tuple[Step, ...]:
        """What the kept plan has the person do now: the cards, or the rest of the turn."""
        if not self.is_due or (plan := self.rest_of_plan()) is None:
            return ()
        if (turn := self.state.position.turn) is None:
            return tuple(Step("plan", card=card) for card in plan.cards[-self._cards_to_lay() :])
        return plan.turns[turn - 1].steps or (Step("pass"),)

    def play_planned(self) -> list[Event]:
        """Play those steps, as far as a draw, and end the turn."""
        if not (steps := self.planned_steps()):
            raise BadInput("No plan has a step for you now. Type hint.")
        turn = self.state.position.turn

        def goes_on() -> bool:
            position = self.state.position
            return self.is_due and position.turn == turn and not position.pending

        events: list[Event] = []
        for step in (*steps, Step("pass")):
            events += self.play([step]) if goes_on() else []
        return events
