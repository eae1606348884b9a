"""A round's plan, entered by clicks, in which each card is chosen when its turn comes."""

from collections.abc import Sequence
from dataclasses import replace

from kingsolve.formats.plans import read_step
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.names import TURNS
from kingsolve.game.plan import Plan, Turn
from kingsolve.game.round_problem import RoundProblem, refuse_wager
from kingsolve.game.state import State, filtered_moves, kernel_of
from kingsolve.game.step import Step
from kingsolve.game.text import show
from kingsolve.notation.plans import free_cards, state_after
from kingsolve.puzzles.attempt import as_planning
from kingsolve.web.menu import Menu, card_option, choose, legal_steps
from kingsolve.web.picture import show_state, turn_words
from kingsolve.web.store import Json


class PlanEntry:
    """The page keeps ``steps``, in which a ``plan`` step begins each turn whose card was not laid."""

    def __init__(self, problem: RoundProblem, steps: Sequence[Json] = ()) -> None:
        self.problem = problem
        self.steps: list[Step] = []
        self.turns: list[Turn] = []  # those that are over
        self.begun: Turn | None = None
        self._move_on()
        for step in steps:
            self.play(read_step(step))

    @property
    def is_over(self) -> bool:
        return len(self.turns) == TURNS

    def _state(self, keep: str = "") -> State:
        """Spare cards fill the later turns. ``keep`` stays in the hand, for Eli to fly."""
        card, steps = (self.begun.card, self.begun.steps) if self.begun else (None, ())
        state = state_after(self.problem, self.turns, card, next((s.card for s in steps if s.card), keep))
        for step in steps:
            state.apply(step)
        return state

    def play(self, step: Step) -> None:
        if self.is_over or (step.do == "plan") != (self.begun is None):
            raise IllegalMove(f"cannot {step} now")
        refuse_wager(step)
        self.begun = Turn(self.begun.card, (*self.begun.steps, step)) if self.begun else Turn(step.card or "")
        self.steps.append(step)
        self._move_on()

    def _move_on(self) -> None:
        laid = self.problem.player.cards
        while not self.is_over:
            if self.begun is None and len(self.turns) < len(laid):
                self.begun = Turn(laid[len(self.turns)])
            if self.begun is None or self.problem.turn_of(self._state()) == len(self.turns):
                return
            self.turns.append(Turn(self.begun.card, tuple(s for s in self.begun.steps if s.do != "pass")))
            self.begun = None

    def follow(self, plan: Plan) -> None:
        """Play the rest of a plan, from the start of a turn."""
        for index, turn in enumerate(plan.turns):
            if index == len(self.turns) and self.begun is None:
                self.play(Step("plan", card=turn.card))
            for step in (*turn.steps, Step("pass")):
                if index == len(self.turns):
                    self.play(step)

    def _choose(self, picks: Sequence[str]) -> Step | Menu:
        if self.is_over:
            return Menu([])
        problem, state = self.problem, self._state()
        if self.begun is None:
            return self._choose_card(state, picks)
        steps = [step for step in legal_steps(state) if not step.wager]
        if problem.player.character == "eli" and not any(step.card for step in self.begun.steps):
            for card in state.players[problem.seat].cards[
                max(len(self.turns) + 1, len(problem.player.cards)) :
            ]:
                steps += [step for step in filtered_moves(self._state(card), "refly") if step.card == card]
        return choose(state, steps, picks)

    def _choose_card(self, state: State, picks: Sequence[str]) -> Step | Menu:
        problem, number = self.problem, len(self.turns) + 1
        free, options = free_cards(problem, self.turns), []
        for card in (card for card in problem.board.hand(problem.player.team) if card in free):
            option = card_option(state, problem.seat, card.id, f"Card for turn {number}")
            if problem.turn_of(state_after(problem, self.turns, card.id)) != number - 1:
                option = replace(option, note="too many diamonds: the turn is forfeited", reach=())
            if [option.label] == [*picks]:
                return Step("plan", card=card.id)
            options.append(option)
        if picks:
            raise BadInput(f"{show(picks[0])} is not on offer now")
        return Menu(options)

    def answer(self, picks: Sequence[str]) -> Json:
        """Play the step that the picks settle, if any, and describe what follows."""
        while isinstance(found := self._choose(picks), Step):
            self.play(found)
            picks = ()
        problem, turns = self.problem, (*self.turns, *filter(None, [self.begun]))
        plan = Plan(problem.seat, turns)
        view = problem.view
        if self.is_over:
            kernel_of(view := self._state()).settle(problem.objective)
        elif self.steps:
            view = as_planning(problem, self._state(), len(turns))
        return show_state(view, plan, problem.view) | {
            "steps": [step.to_dict() for step in self.steps],
            "picks": picks,
            "menu": found.to_dict(),
            "turns": turn_words(view, turns),
            "plan": plan.to_dict() if self.is_over else None,
        }
