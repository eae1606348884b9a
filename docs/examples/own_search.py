"""A search of one's own: each candidate move is played out greedily, on sampled cards and draws."""

import random
import time

import kingsolve

EVALUATOR = kingsolve.Evaluator()


def lead_after(view: kingsolve.State, move: tuple[kingsolve.Step, ...], seed: int) -> float:
    seat, rng, state = view.to_plan, random.Random(seed), view.resample(seed)
    while True:
        for step in move:
            state.apply(step)
        if state.is_over or state.round > view.round:
            values = EVALUATOR.values(state)
            return values.pop(seat) - max(values)
        draws, odds = zip(*state.chances(), strict=True) if state.is_chance else ((), ())
        move = tuple(rng.choices(draws, odds)) if draws else EVALUATOR.moves(state, 1)[0]


class FlatSearch:
    def search(self, view: kingsolve.State, *, time_limit: float | None, **_: object) -> list[kingsolve.Step]:
        deadline, seed = time.monotonic() + (time_limit or 0), 0
        totals = dict.fromkeys(EVALUATOR.moves(view, 4), 0.0)
        while time.monotonic() < deadline and len(totals) > 1:
            seed += 1
            totals = {move: total + lead_after(view, move, seed) for move, total in totals.items()}
        return list(max(totals, key=totals.__getitem__))
