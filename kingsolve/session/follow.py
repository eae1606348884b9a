"""Follows a real game from one seat: the steps that the user reports, and the user's own plan."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from kingsolve.formats.plans import plan_for
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.names import TURNS, UNKNOWN
from kingsolve.game.plan import MadeFor, Plan
from kingsolve.game.round_problem import IllegalTurn, RoundProblem
from kingsolve.game.state import State, after, board_of, state_at, with_viewer
from kingsolve.game.step import Step
from kingsolve.notation.inputs import GivenPlan
from kingsolve.notation.menus import acting_seat, menu
from kingsolve.notation.plans import match_turns, pad_turns
from kingsolve.notation.step_match import Ambiguous, match_step
from kingsolve.notation.syntax import StepText, TurnText, parse_turns
from kingsolve.session.narration import narrate, status_line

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
    state: State, seat: int, entries: Iterable[StepText | Step], plan: FollowedPlan | None = None
) -> tuple[State, list[str]]:
    """Apply the steps seen at the table, and between them the plan's own steps.

    Return the new state, with ``seat`` as its ``to_plan``, and a narration of what happened.
    """
    table = _Table(state, seat, plan)
    try:
        for entry in entries:
            if not (plan and isinstance(entry, StepText) and entry.player == plan.player):
                table.play_plan(close=entry.do != "plan")
            table.play_reported(entry)
        table.play_plan(close=True)
    except IllegalMove as error:
        lines = [*table.lines, f"Illegal: {error}"]
        if not isinstance(error, Ambiguous):
            lines += [status_line(table.state), *menu(with_viewer(table.state, state.viewer).view())]
        raise IllegalMove("\n".join(lines)) from None
    table.turn_to(seat)
    # A user who lays a seat's cards by name owns that seat, and so becomes its viewer.
    viewer = seat if state.viewer is None and table.laid_own_cards else state.viewer
    return with_viewer(state_at(replace(table.state.position, to_plan=seat)), viewer), table.lines


class _Table:
    """The state while steps are applied. It adds those that nobody reports, such as optional passes."""

    def __init__(self, state: State, seat: int, plan: FollowedPlan | None) -> None:
        self.state, self.seat, self.plan = state, seat, plan
        self.round = state.round  # the plan is for this round alone
        self.lines: list[str] = []
        self.laid_own_cards = False
        self._seen = state.view()

    def _shown(self, seat: int) -> tuple[str, ...]:
        """Return the seat's laid cards, with those that the user could not see still hidden."""
        seen = self._seen.players[seat].cards if self.state.round == self.round else ()
        return (*seen, *self.state.players[seat].cards[len(seen) :])

    def play(self, step: Step) -> None:
        before, played = self.state, self.state.copy()
        played.apply(step)
        self.state = played
        if step.do == "plan" and step.card != UNKNOWN and before.to_move == self.seat:
            self.laid_own_cards |= not before.players[self.seat].cards
        lines = narrate(before, step, played)
        if step.do == "plan" and lines and before.to_move is not None:
            lines[0] = f"{before.players[before.to_move].name}: lay {' '.join(self._shown(before.to_move))}"
        self.lines += lines

    def turn_to(self, seat: int) -> None:
        """Let a seat lay its cards next. Planning is simultaneous, so any seat with cards left may."""
        if self.state.phase == "planning" and len(self.state.players[seat].cards) < TURNS:
            self.state = state_at(replace(self.state.position, to_move=seat))

    def close_planning(self) -> None:
        """Once the user's cards are laid, lay the rivals' as unknown."""
        while self.state.phase == "planning" and len(self.state.players[self.seat].cards) == TURNS:
            self.play(Step("plan", card=UNKNOWN))

    def play_reported(self, entry: StepText | Step) -> None:
        lays = entry.do == "plan"
        if not lays:
            self.close_planning()
        if isinstance(entry, Step):
            if lays:
                self.turn_to(self.seat)
            self.play(entry)
            return
        seat = self.seat if entry.player is None and lays else entry.player
        moves_on = entry.verb in _AFTER_A_TURN or seat not in (None, acting_seat(self.state))
        if moves_on and after(self.state, _PASS):
            self.play(_PASS)
        if seat is not None and lays:
            self.turn_to(seat)
        if seat is None or seat == acting_seat(self.state) or (entry.verb == "draw" and self.state.is_chance):
            self.play(match_step(self.state, entry))
        elif entry.do == "reveal" and self.state.phase == "reveal":
            self._reveal(seat, entry)
        else:
            raise IllegalMove(f"{entry.text}: the next step is not {self.state.players[seat].name}'s")

    def _reveal(self, seat: int, phrase: StepText) -> None:
        """Reveal a card out of order: the rules ask seat by seat, but at the table all reveal at once."""
        position, card = self.state.position, phrase.fields.get("card", UNKNOWN)
        player, index = position.players[seat], (position.turn or 1) - 1
        if card == player.cards[index] != UNKNOWN:
            return
        if player.cards[index] != UNKNOWN:
            raise IllegalMove(f"{phrase.text}: {player.name}'s card for this turn is {player.cards[index]}")
        unused = {c.id for c in board_of(self.state).hand(player.team)} - {*player.cards, *player.extra_cards}
        if card not in unused:
            raise IllegalMove(f"{phrase.text}: {player.name} reveals one of the cards not yet used")
        players = list(position.players)
        players[seat] = replace(player, cards=(*player.cards[:index], card, *player.cards[index + 1 :]))
        self.state = state_at(replace(position, players=tuple(players)))
        self.lines.append(f"{player.name}: {Step('reveal', card=card)}")

    def play_plan(self, close: bool) -> None:
        """Play the plan until the game needs news from the table. ``close`` also ends planning."""
        plan = self.plan
        if plan and self._in_round():
            laid = self.state.players[plan.player].cards
            if laid != plan.cards[: len(laid)]:
                shown = " ".join(self._shown(plan.player))
                raise IllegalMove(f"the plan's cards are {' '.join(plan.cards)}, but {shown} are laid")
            self.turn_to(plan.player)
            if len(laid) < TURNS:
                plan.check(self.state)
            for card in plan.cards[len(laid) :]:
                self.play(Step("plan", card=card))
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
        return self.state.round == self.round and self.state.phase in ("planning", "reveal", "turn")

    def _turn_of(self, seat: int) -> int:
        """Return the number of the turn in which this seat must move now, or 0."""
        position = self.state.position
        return (position.turn or 0) if position.to_move == seat and not position.pending else 0


def remaining_steps(state: State, steps: Sequence[StepText | Step]) -> Sequence[StepText | Step]:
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
