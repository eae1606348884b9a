"""``review``: a quick pass over every decision, and a longer one where a loss is suspected."""

import math
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import replace

from kingsolve.advice.plan import advice_seed
from kingsolve.formats.games import GameRecord
from kingsolve.formats.read import Source
from kingsolve.formats.records import load_game
from kingsolve.formats.values import read_value
from kingsolve.game.arguments import check_callback, check_count, check_executor
from kingsolve.game.value import evaluator_for
from kingsolve.search.budget import MAX_THREADS, Budget
from kingsolve.search.toolkit import Evaluator
from kingsolve.session.review.account import accounts, moments
from kingsolve.session.review.choices import Choice, choices_in
from kingsolve.session.review.judge import LONGER, QUICK_WORK, Effort, Judgement, judge, weight
from kingsolve.session.review.results import GameReview, as_stored

_QUICK_SHARE, _LONG_SHARE = 0.3, 0.85  # of the time that is left for each pass


def review(
    game: GameRecord | Source,
    player: int | str | None = None,
    *,
    time_limit: float | None = None,
    work: int | None = None,
    seed: int | None = None,
    threads: int = 1,
    value: Source | None = None,
    stop: threading.Event | None = None,
    executor: Executor | None = None,
    on_progress: Callable[[int, int], object] | None = None,
) -> GameReview:
    """Say what each decision of a game lost, and what was luck. The game may be unfinished.

    Args:
        game: A ``GameRecord``, which gets the result as its ``review``; or a game's file or dict.
        player: The only seat or name to report on. Rivals are still judged, since their losses count.
        time_limit: Seconds for the whole review. Each decision gets a few milliseconds whatever the limit.
        work: Replaces the time limit: the quick search's work for a turn, 100,000 by default. Cards and
            set-up get three times that, and a suspected loss ten times again. On one thread it repeats.
        seed: The seed of the rollouts.
        threads: Threads for each search.
        value: The evaluation's weights: a bundled name, a file or a dict.
        stop: An event that ends the searches early. A loss that was not confirmed gets no mark.
        executor: A ``concurrent.futures`` executor that judges decisions in parallel.
        on_progress: Called with the searches done, and their number as far as it is known.

    Raises:
        BadInput: The game or an argument is invalid.
    """
    budget = Budget(time_limit, work, stop)
    check_executor(executor)
    check_callback("on_progress", on_progress)
    record, weights = load_game(game), None if value is None else read_value(value)
    evaluator_for(record.state, read_value(weights))  # refuses a value that does not suit the game
    seats = range(len(record.state.players)) if player is None else [record.state.seat(player)]
    work = budget.work or (QUICK_WORK if budget.deadline == math.inf else None)
    effort = Effort(
        work, None, advice_seed(seed, work), check_count("threads", threads, MAX_THREADS), weights
    )
    choices, unseen = choices_in(record)
    passes = _Passes(budget, executor, on_progress or (lambda done, total: None))
    judged = passes.run(choices, effort, _QUICK_SHARE)
    suspects = [choice for choice in choices if judged[choice.entry].is_suspect]
    # Another seed, so that what was noise in the first search does not come again.
    longer = effort._replace(work=work and work * LONGER, seed=effort.seed ^ 1)
    for entry, again in passes.run(suspects, longer, _LONG_SHARE, is_optional=True).items():
        judged[entry] = again._replace(decision=replace(again.decision, mark=again.mark))
    decisions = [each.decision for each in judged.values()]
    players = accounts(record, [*judged.values()], Evaluator(weights))
    found = GameReview(
        names=tuple(each.name for each in players),
        players=tuple(players[seat] for seat in seats),
        decisions=tuple(each for each in decisions if each.player in seats),
        moments=tuple(moments(record, decisions)),
        unseen=unseen,
    )
    record.review = as_stored(record, found)
    return found


class _Passes:
    def __init__(
        self, budget: Budget, executor: Executor | None, on_progress: Callable[[int, int], object]
    ) -> None:
        self._budget, self._executor, self._on_progress = budget, executor, on_progress
        self._done = 0

    def run(
        self, choices: Sequence[Choice], effort: Effort, share: float, is_optional: bool = False
    ) -> dict[int, Judgement]:
        """By entry. After a stop, an optional pass leaves out the rest, and another hurries."""
        stop, total, found = self._budget.stop, self._done + len(choices), {}
        if effort.work is None:
            effort = effort._replace(seconds=self._budget.left * share / max(1, sum(map(weight, choices))))
        pool = self._executor
        futures = [pool.submit(judge, choice, effort) if pool else None for choice in choices]
        try:
            for choice, future in zip(choices, futures, strict=True):
                if is_optional and (stop.is_set() or effort.seconds == 0):
                    break
                is_here = not future or (stop.is_set() and future.cancel())
                judgement = future.result() if future and not is_here else judge(choice, effort, stop)
                if not (is_optional and stop.is_set()):
                    found[choice.entry] = judgement
                self._done += 1
                self._on_progress(self._done, total)
        finally:
            for future in filter(None, futures):
                future.cancel()
        return found
