"""Follows a real game from one seat: the steps that the user reports, and the user's own plan."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from kingsolve.formats.games import GameRecord
from kingsolve.formats.plans import plan_for
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.names import IN_ROUND, TURNS, UNKNOWN
from kingsolve.game.plan import MadeFor, Plan
from kingsolve.game.round_problem import IllegalTurn, RoundProblem
from kingsolve.game.state import State, acting_seat, after, state_at
from kingsolve.game.step import Step
from kingsolve.notation.inputs import GivenPlan
from kingsolve.notation.plans import match_turns, pad_turns
from kingsolve.notation.step_match import match_step
from kingsolve.notation.syntax import StepText, TurnText, parse_turns

_AnyStep = TypeVar("_AnyStep", bound=StepText | Step)

_PASS = Step("pass")
_AFTER_A_TURN = ("fly", "reveal", "market", "discard")  # these verbs imply a pass, if one is legal
_NO_ACTIONS = ("fly", "load", "unload", "steal")  # steps that do not use the turn's action


@dataclass(frozen=True)
class FollowedPlan:
    """A plan to follow at the table. Its steps are matched only when played, as rivals change the board."""

    player: int
    cards: tuple[str, ...]
    turns: tuple[tuple[StepText | Step, ...], ...]
    given: GivenPlan

    def check(self, state: State) -> None:
        """Raise IllegalMove unless the plan is legal here. Call it first: laid cards cannot be taken back."""
        if self.given.made_for not in (None, MadeFor.of(state.position, self.player)):
            raise IllegalMove(
                "the plan was made for another position or player; ask for a new one, or have "
                "`kingsolve check --json` make it a plan for this one"
            )
        # A RoundProblem refuses wagers, which a real game allows, so check the plan without them.
        problem = RoundProblem(state, self.player)
        try:
            if isinstance(self.given.content, Plan):
                problem.replay_without_wagers(plan_for(state, self.given.content).turns)
            else:
                lines = zip(parse_turns(state, self.given.content)[1], self.cards, strict=True)
                match_turns(problem, (), [_without_wagers(line, card) for line, card in lines])
        except IllegalTurn as error:
            raise IllegalMove(f"turn {error.turn} of the plan: {error.cause}") from None
        except BadInput as error:
            raise BadInput(f"{self.given.origin}: {error}") from None


def _without_wagers(line: TurnText, card: str) -> TurnText:
    phrases = (replace(p, fields={k: v for k, v in p.fields.items() if k != "wager"}) for p in line.phrases)
    return replace(line, card=card, phrases=tuple(phrases))


def plan_to_follow(state: State, given: GivenPlan, seat: int) -> FollowedPlan:
    """Prepare a plan for ``follow``. It is ``seat``'s unless it names its player."""
    if cause := given.wrong_round(state.round):
        raise IllegalMove(f"Illegal: {cause}")
    if isinstance(plan := given.content, Plan):
        plan = plan_for(state, plan)
        seat = state.seat(plan.player) if given.has_seat else seat
        return FollowedPlan(seat, plan.cards, tuple(turn.steps for turn in plan.turns), given)
    try:
        owner, lines = parse_turns(state, plan)
        seat = seat if owner is None else owner
        laid, turn = state.players[seat].cards, state.position.turn
        # The current turn may be left out too: the player's part of it may be over.
        lines = pad_turns(lines, turn or 0)
    except BadInput as error:
        raise BadInput(f"{given.origin}: {error}") from None
    known = [line.card or card for line, card in zip(lines, (*laid, *[""] * TURNS), strict=False)]
    if not all(known):
        known = list(given.plan(RoundProblem(state, seat)).cards)
    return FollowedPlan(seat, tuple(known), tuple(line.phrases for line in lines), given)


def follow(
    record: GameRecord,
    seat: int,
    entries: Iterable[StepText | Step],
    plan: FollowedPlan | None = None,
    picks: Iterator[int] | None = None,
) -> None:
    """Add the steps seen at the table, and between them the plan's own steps.

    After an ``IllegalMove`` the record has the steps up to there.
    """
    table = _Table(record, seat, plan, picks)
    for entry in entries:
        if not (plan and isinstance(entry, StepText) and entry.player == plan.player):
            table.play_plan(close=entry.do != "plan")
        table.play_reported(entry)
    table.play_plan(close=True)


class _Table:
    """Adds steps to a record, with those that nobody reports, such as optional passes."""

    def __init__(
        self, record: GameRecord, seat: int, plan: FollowedPlan | None, picks: Iterator[int] | None
    ) -> None:
        self.record, self.seat, self.plan, self._picks = record, seat, plan, picks
        self.state = record.state
        self.round = self.state.round  # the plan is for this round alone
        self._seen = self.state.view()

    def play(self, step: Step, player: int | None = None) -> None:
        self.record.play(step, player)
        self.state = self.record.state

    def _lays(self, seat: int) -> int | None:
        """The seat, if it has cards to lay. Planning is simultaneous, so it need not be the one to move."""
        return (
            seat if self.state.phase == "planning" and len(self.state.players[seat].cards) < TURNS else None
        )

    def close_planning(self) -> None:
        """Once the user's cards are laid, lay the rivals' as unknown."""
        while self.state.phase == "planning" and len(self.state.players[self.seat].cards) == TURNS:
            self.play(Step("plan", card=UNKNOWN))

    def play_reported(self, entry: StepText | Step) -> None:
        lays = entry.do == "plan"
        if not lays:
            self.close_planning()
        if isinstance(entry, Step):
            self.play(entry, self._lays(self.seat) if lays else None)
            return
        if self._is_face_up(entry):
            return
        seat = self.seat if entry.player is None and lays else entry.player
        moves_on = entry.verb in _AFTER_A_TURN or seat not in (None, acting_seat(self.state))
        if moves_on and after(self.state, _PASS):
            self.play(_PASS)
        if seat is not None and lays and self._lays(seat) is not None:
            in_turn = state_at(replace(self.state.position, to_move=seat))
            self.play(match_step(in_turn, entry, picks=self._picks), seat)
        elif seat in (None, acting_seat(self.state)) or (entry.verb == "draw" and self.state.is_chance):
            self.play(match_step(self.state, entry, picks=self._picks))
        else:
            self._play_out_of_turn(self.state.seat(seat), entry)

    def _is_face_up(self, phrase: StepText) -> bool:
        """Whether it reveals a card that this turn has already, such as the user's own."""
        turn = self.state.position.turn
        if phrase.do != "reveal" or phrase.player is None or turn is None:
            return False
        return phrase.fields.get("card") == self.state.players[phrase.player].cards[turn - 1] != UNKNOWN

    def _play_out_of_turn(self, seat: int, phrase: StepText) -> None:
        if self._is_face_up(phrase):
            return
        try:
            self.play(Step(phrase.do, card=phrase.fields.get("card", UNKNOWN)), seat)
        except IllegalMove as error:
            raise IllegalMove(f"{phrase.text}: {error}") from None

    def play_plan(self, close: bool) -> None:
        """Play the plan until the game needs news from the table. ``close`` also ends planning."""
        plan = self.plan
        if plan and self._in_round():
            laid = self.state.players[plan.player].cards
            if laid != plan.cards[: len(laid)]:
                seen = self._seen.players[plan.player].cards
                shown = " ".join((*seen, *laid[len(seen) :]))
                raise IllegalMove(f"the plan's cards are {' '.join(plan.cards)}, but {shown} are laid")
            if len(laid) < TURNS:
                plan.check(self.state)
            for card in plan.cards[len(laid) :]:
                self.play(Step("plan", card=card), plan.player)
        if close:
            self.close_planning()
        while plan and self._in_round() and (turn := self._turn_of(plan.player)):
            try:
                self._play_turn(plan, turn)
            except IllegalMove as error:
                raise IllegalMove(f"turn {turn} of the plan: {error}") from None

    def _play_turn(self, plan: FollowedPlan, turn: int) -> None:
        for step in remaining_steps(self.state, plan.turns[turn - 1]):
            if self.state.position.pending:
                return
            if self._turn_of(plan.player) != turn:
                raise IllegalMove(f"cannot {step if isinstance(step, Step) else step.text}: the turn is over")
            self.play(step if isinstance(step, Step) else match_step(self.state, step, solo=True))
        if self._turn_of(plan.player) == turn:
            if not after(self.state, _PASS):
                raise IllegalMove("the turn is incomplete: it must have its flight and its action")
            self.play(_PASS)

    def _in_round(self) -> bool:
        return self.state.round == self.round and self.state.phase in IN_ROUND

    def _turn_of(self, seat: int) -> int:
        """Return the number of the turn in which this seat must move now, or 0."""
        position = self.state.position
        return (position.turn or 0) if position.to_move == seat and not position.pending else 0


def remaining_steps(state: State, steps: Sequence[_AnyStep]) -> Sequence[_AnyStep]:
    """Return the steps of a planned turn that are left at the state's stage.

    A plan that was made in the middle of this turn has only the steps from there on.
    """
    flights = [index for index, step in enumerate(steps) if step.do == "fly"]
    actions = [index for index, step in enumerate(steps) if step.do not in _NO_ACTIONS]
    landed = flights[-1] + 1 if flights else 0
    match state.position.stage:
        case "flight":
            return steps[flights[0] if flights else 0 :]
        case "layover":
            return steps[flights[0] + 1 if len(flights) > 1 else 0 :]
        case "second_flight":
            return steps[max(0, landed - 1) :]
        case "theft":
            return steps[landed:]
        case "transfer":
            return [step for step in steps[landed:] if step.do != "steal"]
        case "action":
            return steps[actions[0] if actions else landed :]
        case "last_transfer":
            return steps[actions[-1] + 1 if actions else 0 :]
        case "second_transfer" | "second_action" as stage:
            if actions and (flights or len(actions) > 1 or _was_first(state, steps, actions[0])):
                steps, actions = steps[actions[0] + 1 :], [index - actions[0] - 1 for index in actions[1:]]
            return steps if stage == "second_transfer" else steps[actions[0] if actions else len(steps) :]
    return steps


def _was_first(state: State, steps: Sequence[StepText | Step], index: int) -> bool:
    """Whether a lone action is the turn's first, already played and interrupted by a city's tile draw."""
    step = steps[index]
    to = step.to if isinstance(step, Step) else step.fields.get("to")
    drew = step.do == "ship" and any(city.tile for name, city in state.cities.items() if to in (name, None))
    if state.position.stage != "second_action" or not drew:
        return False
    try:
        return not after(state, step if isinstance(step, Step) else match_step(state, step, solo=True))
    except IllegalMove:
        return True
