"""The incumbent of a solve: the best plan so far and the tightest upper bound, with their initial values."""

from collections.abc import Callable

from kingsolve.best_round.results import Progress
from kingsolve.game.names import DEPOTS, SPECIAL, TURNS
from kingsolve.game.plan import Turn
from kingsolve.game.round_problem import Outcome, RoundProblem
from kingsolve.game.step import Step
from kingsolve.search.budget import Budget

_MOST_ACTIONS = 2 * TURNS
_MOST_TRANSFERS = 3 * TURNS


class Incumbent:
    def __init__(
        self, budget: Budget, bound: int, on_progress: Callable[[Progress], None] | None = None
    ) -> None:
        self.best: Outcome | None = None
        self.found_by = ""
        self.bound = bound
        self.proved = False  # the search is complete: the best plan is optimal, or there is none
        self._budget, self._on_progress = budget, on_progress

    @property
    def value(self) -> int | None:
        return self.best.value if self.best else None

    def offer(self, outcome: Outcome, found_by: str) -> None:
        """Keep the plan unless it is worse. A tie goes to the newer plan, which is from a stronger stage."""
        better = self.best is None or outcome.value > self.best.value
        if self.best is None or outcome.value >= self.best.value:
            self.best, self.found_by = outcome, found_by
        if better:
            self._report()

    def tighten(self, bound: int) -> None:
        """Record an upper bound. It is never taken below the value of the best plan."""
        bound = max(bound, self.best.value) if self.best else bound
        if bound < self.bound:
            self.bound = bound
            self._report()

    def mark_proved(self) -> None:
        self.proved = True
        if self.best:
            self.tighten(self.best.value)

    def _report(self) -> None:
        if self._on_progress and self.best:
            self._on_progress(Progress(self.best.plan, self.best.value, self.bound, self._budget.elapsed))


def idle_plan(problem: RoundProblem) -> Outcome:
    """A plan that only flies and solicits funds."""
    player = problem.player
    hand = sorted(problem.board.hand(player.team), key=lambda card: (card.diamonds, card.id == SPECIAL))
    spare = [card.id for card in hand if card.id not in (*player.cards, *player.extra_cards)]
    cards = (*player.cards, *spare)[:TURNS]
    state = problem.start()
    for card in cards[len(player.cards) :]:
        state.apply(Step("plan", card=card))
    steps: list[list[Step]] = [[] for _ in cards]
    while not state.is_over:
        turn, step = problem.turn_of(state), problem.idle_step(state)
        steps[turn].append(step)
        state.apply(step)
    return problem.replay([Turn(card, tuple(turn)) for card, turn in zip(cards, steps, strict=True)])


def trivial_bound(problem: RoundProblem) -> int:
    """An upper bound without search: every good sells at the top price, and every purchase is free."""
    player, weights, edition = problem.player, problem.objective, problem.position.edition
    ship = edition.ship(player.team)
    assert ship is not None
    goods = sum(sum(place.values()) for place in (player.hold, *player.depots.values()))
    goods += _MOST_TRANSFERS * ship.hold[-1] + _MOST_ACTIONS
    money = edition.money
    cash = player.cash + _MOST_ACTIONS * (money.funds + money.ezekiel * len(problem.position.players))
    each = max(weights.cash * max(edition.track[-1], money.final_delivery), *weights.hold, *weights.stored)
    assets = (
        weights.depots * DEPOTS + weights.airship[-1] + weights.train[-1] + weights.tokens * player.tokens
    )
    return weights.cash * cash + goods * each + assets
