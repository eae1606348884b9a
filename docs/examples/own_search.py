"""A search of one's own: each candidate move is played out greedily, on sampled cards and draws."""

import random
import time

from kingsolve import Evaluator, State, Step

EVALUATOR = Evaluator()


def lead_after(view: State, move: tuple[Step, ...], seed: int) -> float:
    seat, rng, state = view.to_plan, random.Random(seed), view.resample(seed)
    while True:
        for step in move:
            state.apply(step)
        if state.is_over or state.round > view.round:
            return (values := EVALUATOR.values(state)).pop(seat) - max(values)
        draws, odds = zip(*state.chances(), strict=True) if state.is_chance else ((), ())
        move = tuple(rng.choices(draws, odds)) if draws else EVALUATOR.moves(state, 1)[0]


class FlatSearch:
    def search(self, view: State, *, time_limit: float | None, work: int | None, seed: int) -> list[Step]:
        started, totals = time.monotonic(), dict.fromkeys(EVALUATOR.moves(view, 4), 0.0)
        for sample in range(work // 5000 if work else 10**9):  # a sample counts as 5,000 of work
            if len(totals) == 1 or (time_limit is not None and time.monotonic() - started >= time_limit):
                break
            totals = {move: total + lead_after(view, move, seed + sample) for move, total in totals.items()}
        return list(max(totals, key=totals.__getitem__))
