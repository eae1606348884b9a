"""Long runs for the review. `python -m tests.benchmarks.reviews --help` lists them."""

import random
from collections import Counter
from functools import partial
from itertools import combinations, count
from statistics import fmean, pstdev

import click

import kingsolve
from kingsolve.session.opponents import Opponents
from tests.benchmarks.advice import in_parallel, jobs, mean_and_error

PAIRS = [pair[::order] for pair in combinations((1, 2, 3, 4), 2) for order in (1, -1)]
BLUNDER = 10
REFEREE_WORK = 300_000

review_work = click.option("--work", default=100_000)


def bots_game(names, seed):
    """A two-player record at its start, and a function that adds the next step. Even seeds are standard."""
    record = kingsolve.GameRecord(kingsolve.new_game(2, standard=seed % 2 == 0, setup=False))
    sides = [Opponents(record.state, 1 - seat, [name], seed) for seat, name in enumerate(names)]
    return record, lambda: sides[record.state.to_move or 0].play(record)


def reviewed(names, work, seed):
    record, step = bots_game(names, seed)
    while not record.state.is_over:
        step()
    return kingsolve.review(record, work=work, seed=seed)


def plant(record, seat, rng):
    """Adds four random cards or a random turn, if the advice's lead falls by enough after it."""
    first, start = len(record), record.state

    def lead(state, seed):
        return kingsolve.suggest_plan(state.view(seat), player=seat, work=REFEREE_WORK, seed=seed).lead

    def is_blunder(state):
        """With three seeds, since one difference of two searches is noisy."""
        return all(lead(start, seed) - lead(state, seed) >= BLUNDER for seed in (1, 2, 3))

    for _ in range(3):
        while (state := record.state).to_move == seat and state.position.turn == start.position.turn:
            record.play(rng.choice(state.legal_moves()))
        is_comparable = state.round == start.round and state.phase in ("planning", "turn")
        if is_comparable and not state.position.pending and is_blunder(state):
            return True
        record.undo(len(record) - first)
    return False


def _planted(work, seed):
    """The blunder's rank among its player's decisions, and its mark."""
    rng = random.Random(seed)
    for attempt in count():
        record, step = bots_game(["best:work=100000"] * 2, seed + 1000 * attempt)
        seat, earliest, entry, tried = rng.randrange(2), (rng.randint(1, 5), rng.randrange(4)), None, set()
        while not (state := record.state).is_over:
            moment, first = (state.round, state.position.turn or 0), len(record)
            is_due = state.to_move == seat and state.phase in ("planning", "turn") and moment not in tried
            if entry is None and is_due and moment >= earliest and not state.position.pending:
                tried.add(moment)
                entry = first if plant(record, seat, rng) else None
            else:
                step()
        if entry is not None:
            found = kingsolve.review(record, seat, work=work, seed=seed).decisions
            ranked = enumerate(sorted(found, key=lambda each: -each.points_lost), 1)
            return next((rank, each.mark) for rank, each in ranked if each.entry == entry)
    return None


@click.group()
def command():
    pass


@command.command()
@click.option("--games", default=40)
@review_work
@jobs
def blunders(games, work, jobs):
    """Where a planted blunder ranks among its player's decisions."""
    ranks, marks = zip(*in_parallel(partial(_planted, work), range(350, 350 + games), jobs), strict=True)
    print("ranks", dict(sorted(Counter(ranks).items())), "marks", dict(Counter(marks)))


@command.command()
@click.option("--games", default=8)
@review_work
@jobs
def top_level(games, work, jobs):
    """The marks that the top level gets in its own games."""
    reviews = in_parallel(partial(reviewed, ["best"] * 2, work), range(400, 400 + games), jobs)
    print(dict(Counter(each.mark for review in reviews for each in review.decisions)))


def _levels(top_work, work, number):
    names = [f"best:level={n}" if n < 4 else f"best:work={top_work}" for n in PAIRS[number // 2 % len(PAIRS)]]
    return reviewed(names, work, 500 + number)


@command.command()
@click.option("--games", default=100)
@click.option("--top-work", default=100_000, help="Level 4's work for a decision.")
@review_work
@jobs
def levels(games, top_work, work, jobs):
    """The losses of each level, and the first seat's account, in games between all pairs of levels."""
    reviews = in_parallel(partial(_levels, top_work, work), range(games), jobs)
    seats = [
        (PAIRS[n // 2 % len(PAIRS)][p.player], p) for n, each in enumerate(reviews) for p in each.players
    ]
    for level in range(1, 5):
        print(f"level {level} loses", mean_and_error([p.points_lost for own, p in seats if own == level]))
    for name in ("luck", "tile_luck", "card_luck", "expected", "left_over", "margin"):
        values = [getattr(review.players[0], name) for review in reviews]
        print(
            name,
            mean_and_error(values),
            f"deviation {pstdev(values):.1f}, size {fmean(map(abs, values)):.1f}",
        )


if __name__ == "__main__":
    command()
