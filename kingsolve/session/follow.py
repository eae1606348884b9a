"""Following a real game from one seat: the steps as a person sees them happen."""

from collections.abc import Iterable
from dataclasses import replace

from kingsolve.game.errors import IllegalMove
from kingsolve.game.names import TURNS, UNKNOWN
from kingsolve.game.state import State, after, board_of, state_at, with_viewer
from kingsolve.game.step import Step
from kingsolve.notation.menus import actor, menu
from kingsolve.notation.step_match import Ambiguous, match_step
from kingsolve.notation.steps import Phrase
from kingsolve.session.plan_steps import remaining
from kingsolve.session.script import Script
from kingsolve.session.story import tell, waiting

_PASS = Step("pass")
_AFTER_A_TURN = ("fly", "reveal", "market", "discard")  # none can be part of a turn that may end


def follow(
    state: State, seat: int, said: Iterable[Phrase | Step], plan: Script | None = None
) -> tuple[State, list[str]]:
    """The state after these steps, with ``seat`` asking, and what happened. The plan plays in between."""
    table = _Table(state, seat, plan)
    try:
        for entry in said:
            if not (plan and isinstance(entry, Phrase) and entry.player == plan.player):
                table.play_plan(close=not _lays(entry))
            table.play_said(entry)
        table.play_plan(close=True)
    except IllegalMove as error:
        lines = [*table.lines, f"Illegal: {error}"]
        if not isinstance(error, Ambiguous):
            lines += [waiting(table.state), *menu(with_viewer(table.state, state.viewer).view())]
        raise IllegalMove("\n".join(lines)) from None
    table.turn_to(seat)
    # Whoever lays a seat's cards by name has said that the seat is theirs.
    viewer = seat if state.viewer is None and table.laid_own_cards else state.viewer
    return with_viewer(state_at(replace(table.state.position, to_plan=seat)), viewer), table.lines


def _lays(entry: Phrase | Step) -> bool:
    return entry.do == "plan"


class _Table:
    def __init__(self, state: State, seat: int, plan: Script | None) -> None:
        self.state, self.seat, self.plan = state, seat, plan
        self.round = state.round  # the plan is for this round alone
        self.lines: list[str] = []
        self.laid_own_cards = False
        self._seen = state.view()

    def _shown(self, seat: int) -> tuple[str, ...]:
        """The seat's laid cards, less those that the position had face down to the user."""
        seen = self._seen.players[seat].cards if self.state.round == self.round else ()
        return (*seen, *self.state.players[seat].cards[len(seen) :])

    def play(self, step: Step) -> None:
        before, played = self.state, self.state.copy()
        played.apply(step)
        self.state = played
        if step.do == "plan" and step.card != UNKNOWN and before.to_move == self.seat:
            self.laid_own_cards |= not before.players[self.seat].cards
        told = tell(before, step, played)
        if step.do == "plan" and told and before.to_move is not None:
            player = before.players[before.to_move]
            cards = self._shown(before.to_move)
            told[0] = f"{player.name}: lay {' '.join(cards)}"
        self.lines += told

    def turn_to(self, seat: int) -> None:
        """All lay their cards at the same time, so any seat that has some left may be next."""
        if self.state.phase == "planning" and len(self.state.players[seat].cards) < TURNS:
            self.state = state_at(replace(self.state.position, to_move=seat))

    def close_planning(self) -> None:
        """Once the own cards are laid, those of the rivals lie face down."""
        while self.state.phase == "planning" and len(self.state.players[self.seat].cards) == TURNS:
            self.play(Step("plan", card=UNKNOWN))

    def play_said(self, entry: Phrase | Step) -> None:
        if not _lays(entry):
            self.close_planning()
        if isinstance(entry, Step):
            if _lays(entry):
                self.turn_to(self.seat)
            self.play(entry)
            return
        seat = self.seat if entry.player is None and _lays(entry) else entry.player
        moves_on = entry.verb in _AFTER_A_TURN or seat not in (None, actor(self.state))
        if moves_on and after(self.state, _PASS):
            self.play(_PASS)
        if seat is not None and _lays(entry):
            self.turn_to(seat)
        if seat is None or seat == actor(self.state) or (entry.verb == "draw" and self.state.is_chance):
            self.play(match_step(self.state, entry))
        elif entry.do == "reveal" and self.state.phase == "reveal":
            self._reveal(seat, entry)
        else:
            raise IllegalMove(f"{entry.text}: the next step is not {self.state.players[seat].name}'s")

    def _reveal(self, seat: int, phrase: Phrase) -> None:
        """The rules ask for the lowest seat first, but at the table all turn their cards at once."""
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
        """As far as the game goes without news from the table."""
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
        while plan and self._in_round() and self._turn_of(plan.player):
            turn = self._turn_of(plan.player)
            try:
                self._play_turn(plan, turn)
            except IllegalMove as error:
                raise IllegalMove(f"turn {turn} of the plan: {error}") from None

    def _play_turn(self, plan: Script, turn: int) -> None:
        for step in remaining(self.state, plan.turns[turn - 1]):
            if self.state.position.pending:
                return
            if self._turn_of(plan.player) != turn:
                raise IllegalMove(f"cannot {step if isinstance(step, Step) else step.text}: the turn is over")
            self.play(step if isinstance(step, Step) else match_step(self.state, step, alone=True))
        if self._turn_of(plan.player) == turn:
            if not after(self.state, _PASS):
                raise IllegalMove("the turn is incomplete: it must have its flight and its action")
            self.play(_PASS)

    def _in_round(self) -> bool:
        return self.state.round == self.round and self.state.phase in ("planning", "reveal", "turn")

    def _turn_of(self, seat: int) -> int:
        """The number of the turn in which this seat has a step to make now, or 0."""
        position = self.state.position
        return (position.turn or 0) if position.to_move == seat and not position.pending else 0
