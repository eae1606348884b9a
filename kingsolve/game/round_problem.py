"""The best-round problem: one player's round, against rivals who do nothing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from kingsolve._kernels.rules.game import CODES, Game
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.names import FLIGHTS, IN_ROUND, TURNS, UNKNOWN
from kingsolve.game.objective import Objective, make_objective
from kingsolve.game.packing import unpack_player
from kingsolve.game.plan import Plan, Turn
from kingsolve.game.position import Player
from kingsolve.game.state import State, board_of, kernel_of
from kingsolve.game.step import Step
from kingsolve.game.text import plain, readable


@dataclass(frozen=True)
class Outcome:
    """A legal plan, measured after upkeep and, in round 5, the final delivery."""

    plan: Plan
    value: int
    score: int
    cash: int
    cash_by_step: tuple[tuple[int, ...], ...]  # the cash after each step of each turn
    end: Game = field(repr=False, compare=False)


class IllegalTurn(IllegalMove):
    """A plan breaks a rule in ``turn``, counted from 1.

    ``state`` is the decision at which it does. If the card is at fault, ``before`` has the earlier turns.
    """

    def __init__(
        self, turn: int, cause: str, state: State | None = None, before: Sequence[Turn] | None = None
    ) -> None:
        super().__init__(turn, cause)
        self.turn, self.cause, self.state, self.before = turn, cause, state, before

    def __reduce__(self) -> tuple[type, tuple[int, str]]:
        return IllegalTurn, (self.turn, self.cause)  # a state cannot go to another process

    def __str__(self) -> str:
        return readable(f"turn {self.turn}: {self.cause}")


def refuse_wager(step: Step) -> None:
    if step.wager:
        raise IllegalMove(f"cannot {step}: in a best round Sebastian does not wager")


class RoundProblem:
    """The rest of a round for one seat, from planning or from any later decision."""

    def __init__(
        self, state: State, seat: int, objective: Objective | str | Mapping[str, int] = "score"
    ) -> None:
        if not isinstance(objective, Objective):
            objective = make_objective(objective, state.edition, state.round)
        if state.phase not in IN_ROUND:
            raise BadInput(f"phase: a round is planned from planning or a turn, not from {state.phase!r}")
        if UNKNOWN in state.players[seat].cards:
            raise BadInput(f"players[{seat}].cards: the player's own cards must be known to plan the round")
        self.seat, self.objective, self.board = seat, objective, board_of(state)
        self._names = [player.name for player in state.players]
        self._laid = state.players[seat].cards
        self.view = state.view(seat)
        self.game = kernel_of(self.view).copy()
        self.game.go_solo(seat)
        start = self.start()
        self.position = start.position
        self.player = self.position.players[seat]
        self.turn = self.game.turn
        self.stage = self.position.stage

    @property
    def action_value(self) -> int:
        """Roughly the least that an action is worth, in units of the objective."""
        return max(1, self.objective.cash * self.position.edition.money.funds)

    def start(self) -> State:
        return State(self.board, self.game.copy(), self._names, self.seat)

    @staticmethod
    def turn_of(state: State) -> int:
        return kernel_of(state).turn

    def idle_step(self, state: State) -> Step:
        """A legal step that does as little as possible: a flight, the end of the turn, or funds."""
        choices = kernel_of(state).choices()
        if choices[0] >= CODES["hex"]:
            return Step("fly", to=self.board.hexes[choices[0] - CODES["hex"]])
        return Step("pass" if CODES["pass"] in choices else "funds")

    def _player(self, state: State) -> Player:
        return unpack_player(self.board, kernel_of(state).player(self.seat), "")

    def replay(self, turns: Sequence[Turn]) -> Outcome:
        """Play the four turns through the kernels, and measure the result."""
        if len(turns) != TURNS:
            raise IllegalMove(f"a plan has {TURNS} turns, not {len(turns)}")
        state = self.start()
        played, cash_by_step = list[Turn](), []
        for index, turn in enumerate(turns):
            self.lay(state, index, turn.card)
        for index, turn in enumerate(turns):
            before = None if self.turn_of(state) == index else tuple(played)
            try:
                entries = list(self.play_turn(state, index, turn))
            except IllegalMove as error:
                stuck = state if self.turn_of(state) == index else None
                raise IllegalTurn(index + 1, str(error), stuck, before) from None
            played.append(Turn(turn.card, tuple(step for step, _ in entries)))
            cash_by_step.append(tuple(cash for _, cash in entries))
        game = kernel_of(state)
        value = game.settle(self.objective)
        score, cash = game.scores()[self.seat], game.player(self.seat)["cash"]
        return Outcome(Plan(self.seat, tuple(played)), value, score, cash, tuple(cash_by_step), game)

    def replay_without_wagers(self, turns: Sequence[Turn]) -> Outcome:
        """Measure a plan of a real game. Its wagers stay in the plan, but neither cost nor win anything."""
        wagers = [next((step.wager for step in turn.steps if step.wager), None) for turn in turns]
        if not any(wagers):
            return self.replay(turns)

        def with_wager(turn: Turn, wager: int | None) -> Turn:  # Sebastian ships at most once a turn
            return Turn(
                turn.card, tuple(replace(s, wager=wager) if s.do == "ship" else s for s in turn.steps)
            )

        if self.player.character != "sebastian" or not {*wagers} <= {None, 1, 2, 3}:
            raise IllegalMove("only Sebastian wagers, and 1 to 3 tokens")
        outcome = self.replay([with_wager(turn, None) for turn in turns])
        return replace(outcome, plan=Plan(self.seat, tuple(map(with_wager, outcome.plan.turns, wagers))))

    def lay(self, state: State, index: int, card: str) -> None:
        if index < len(self._laid):
            if card != self._laid[index]:
                raise IllegalTurn(index + 1, plain(f"card {self._laid[index]} is already laid"), state)
        elif card == UNKNOWN:
            raise IllegalTurn(index + 1, "a plan names all four of its cards", state)
        else:
            try:
                state.apply(Step("plan", card=card))
            except IllegalMove as error:
                raise IllegalTurn(index + 1, str(error), state) from None

    def play_turn(self, state: State, index: int, turn: Turn) -> Iterator[tuple[Step, int]]:
        """Play a turn. Yield each step, with a flight's path filled in, and the cash after it."""
        for number, step in enumerate(turn.steps):
            if self.turn_of(state) != index:
                raise IllegalMove(f"cannot {step}: {self.why_over(index, number)}")
            refuse_wager(step)
            before = self._player(state)
            state.apply(step)
            if step.do in ("fly", "refly") and step.path is None:
                card = step.card or turn.card
                path = self.board.path(before.character, card, before.ship or "", step.to or "")
                step = replace(step, path=path)
            if step.do != "pass":
                yield step, self._player(state).cash
        if self.turn_of(state) == index:
            try:
                state.apply(Step("pass"))
            except IllegalMove:
                raise IllegalMove("the turn is incomplete: it must have its flight and its action") from None

    def why_over(self, index: int, number: int) -> str:
        if number:
            return "the turn has had its action, and no transfer or further action can follow"
        if index < self.turn:
            return "this turn is over, or is forfeited for its diamonds, so it has no steps"
        return "the card's diamonds take the sum over the airship's limit, so the turn is forfeited"


def steps_with_hexes(problem: RoundProblem, plan: Plan) -> Iterator[tuple[int, Step, str]]:
    """Each step, with its turn and the airship's hex after it."""
    at = problem.player.ship or ""
    for index, turn in enumerate(plan.turns):
        for step in turn.steps:
            if step.do in FLIGHTS:
                at = step.to or at
            yield index, step, at
