"""Mining puzzles: seeded trials, and the conditions that a puzzle must meet."""

import os
import random
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import count as numbers
from itertools import islice
from pathlib import Path
from typing import Any

from kingsolve.best_round.request import puzzle_id
from kingsolve.best_round.solve import Solver, solve_round
from kingsolve.formats.editions import read_edition
from kingsolve.formats.errors import fault
from kingsolve.formats.maps.map import read_map
from kingsolve.formats.read import Source, check_path
from kingsolve.formats.states import DEFAULT_EDITION, load, new_game
from kingsolve.formats.write import make_folder, write_file
from kingsolve.game.arguments import (
    check_callback,
    check_count,
    check_executor,
    check_flag,
    check_players,
    seed_bits,
)
from kingsolve.game.edition import Edition
from kingsolve.game.errors import BadInput
from kingsolve.game.map import Map
from kingsolve.game.names import CHARACTERS, ROUNDS, TEAM_OF
from kingsolve.game.plan import Plan, Turn
from kingsolve.game.position import Position
from kingsolve.game.round_problem import RoundProblem
from kingsolve.game.state import State
from kingsolve.puzzles.collection import Folder, puzzle_files, stated_puzzle
from kingsolve.puzzles.positions import TEACHING, compose, played_positions
from kingsolve.puzzles.puzzle import ComparisonPlan, Puzzle, summary_of
from kingsolve.puzzles.rating import difficulty
from kingsolve.puzzles.summary import PlanSummary, simplify
from kingsolve.puzzles.themes import ABILITIES, SACRIFICES, obvious_plan, proved_themes, shown_themes
from kingsolve.search.budget import Budget

# The least margins of a puzzle's optimum, in points or dollars.
OVER_OBVIOUS = 5
OVER_RUNNER_UP = 3  # what an action spent on funds is worth

_SEARCH_WORK = 150_000
_CPSAT_WORK = 1_000_000
_SHARED = 0.5  # near copies share more than this fraction of their transfers and shipments

_PLAYER_DEFAULTS = {"airship": 1, "train": 1, "hold": {}, "depots": {}}

OBJECTIVES = ("score", "cash")

# For a composed position: the character, and the theme that its solution must show.
_TARGETS = (
    *((character, "ability") for character in ABILITIES),
    *((None, theme) for theme in SACRIFICES),
    (None, None),
    ("thaddeus", "theft"),
)
_HEXES_A_TRIAL = 3000  # divided by the board's hexes, the composed positions in one trial
_FEWEST_COMPOSITIONS = 12
_PLAYED_A_TRIAL = 14
_CITIES_A_PLAYER = 5

MAX_PUZZLES = 100_000
_LEVELS = 5

_PATIENCE = 60  # trials in a row that find nothing new
_SUBMITTED = 512  # the most trials that an executor has at one time


def screen(state: State, objective: str, theme: str | None = None) -> Puzzle | None:
    """The position as a puzzle without an id, or None if it fails a condition. Cheap tests come first."""
    problem = RoundProblem(state, state.to_plan, objective)
    ranking = Solver("search", differ="deliveries").ranking(problem, Budget(work=_SEARCH_WORK))
    first = next(ranking)
    obvious = obvious_plan(problem)
    if not first.proved or first.best is None or first.best.value < obvious.outcome.value + OVER_OBVIOUS:
        return None
    summary = PlanSummary(problem, simplify(problem, first.best))
    optimum = summary.outcome.value
    shown = shown_themes(summary)
    if not summary.deliveries or theme not in (None, *shown) or shown.keys().isdisjoint(SACRIFICES):
        return None
    second = next(ranking)
    if not second.proved or second.best is None or optimum < second.best.value + OVER_RUNNER_UP:
        return None
    if set(themes := proved_themes(summary)).isdisjoint(SACRIFICES):
        return None
    proof = solve_round(state, objective, "cpsat", work=_CPSAT_WORK)
    if proof.status != "optimal":
        return None
    if proof.value != optimum:
        raise AssertionError(f"the engines disagree on {objective} in {state.to_dict()}")
    others = ComparisonPlan.of(obvious), ComparisonPlan.of(PlanSummary(problem, second.best))
    return Puzzle("", objective, difficulty(summary), themes, *others, state, summary)


def near_copies(one: Puzzle, other: Puzzle) -> bool:
    """Whether two puzzles share their character and kinds of step, or their map and most of their places."""
    a, b = summary_of(one), summary_of(other)
    if a.problem.player.character == b.problem.player.character and _step_kinds(a) == _step_kinds(b):
        return True
    if a.problem.position.map != b.problem.position.map:
        return False
    return len(_places(a) & _places(b)) > _SHARED * len(_places(a) | _places(b))


def _step_kinds(summary: PlanSummary) -> list[tuple[int, str]]:
    return [(move.turn, move.step.what or move.step.do) for move in summary.moves]


def _places(summary: PlanSummary) -> set[tuple[str | None, ...]]:
    transfers = {(m.step.do, m.at, m.step.good) for m in summary.of_kind("load", "unload", "steal")}
    return {*transfers, *((m.step.source, m.step.to, m.step.good) for m in summary.of_kind("ship"))}


def position_keys(position: Position, edition: object, map: object) -> dict[str, Any]:
    """The position as JSON data, without defaults. ``edition`` and ``map`` are bundled names or data."""
    keys = position.to_dict()
    printed = {city.name: {"room": city.demand} for city in position.map.cities}
    keys["factories"] = {at: stock for at, stock in keys["factories"].items() if stock}
    keys["cities"] = {name: city for name, city in keys["cities"].items() if city != printed[name]}
    keys["players"] = [
        {key: value for key, value in player.items() if value != _PLAYER_DEFAULTS.get(key)}
        for player in keys["players"]
    ]
    return {key: value for key, value in keys.items() if value} | {"map": map, "edition": edition}


def puzzle_keys(position: dict[str, Any], puzzle: Puzzle) -> dict[str, Any]:
    assert puzzle.runner_up is not None
    question = position | {"objective": puzzle.objective}
    turns = (
        Turn(turn.card, tuple(replace(step, path=None) for step in turn.steps))
        for turn in puzzle.solution.turns
    )
    mined = {
        "id": puzzle_id(question),
        "difficulty": puzzle.difficulty,
        "themes": list(puzzle.themes),
        **{
            key: {"value": other.value, "deliveries": list(map(list, other.deliveries))}
            for key, other in (("obvious", puzzle.obvious), ("runner_up", puzzle.runner_up))
        },
        "solution": Plan(puzzle.player, tuple(turns)).to_dict()["turns"],
    }
    return question | {"optimum": puzzle.optimum, "puzzle": mined}


@dataclass(frozen=True)
class Setup:
    map: Map
    written: object  # the map as a file gives it
    seats: int
    played: bool  # positions come from played games, not from ``compose``


@dataclass(frozen=True)
class Trials:
    """Mining's units of work. A trial depends only on the seed and its number, so it can run anywhere."""

    seed: int
    edition: Edition
    written: object  # the edition as a file gives it
    setups: tuple[Setup, ...]

    def run(self, number: int) -> dict[str, Any] | None:
        """The file data of the first puzzle that this trial finds, or None."""
        rng = random.Random(f"{self.seed}/{number}")
        setup = self.setups[number % len(self.setups)]
        cycle = number // len(self.setups)
        # Cycle through setups, rounds and targets at different rates, so that they combine.
        round = 1 + (number % len(self.setups) + cycle) % ROUNDS
        character, theme = _TARGETS[(number % len(self.setups) * 7 + cycle) % len(_TARGETS)]
        if setup.played:
            positions, theme = islice(self._played(setup, round, rng), _PLAYED_A_TRIAL), None
        else:
            if character and self.edition.ship(TEAM_OF[character]) is None:
                character = theme = None
            count = max(_FEWEST_COMPOSITIONS, _HEXES_A_TRIAL // max(30, len(setup.map.hexes)))
            positions = islice(self._composed(setup, round, character, rng), count)
        for position in positions:
            keys = position_keys(position, self.written, setup.written)
            if puzzle := screen(load(keys), rng.choice(OBJECTIVES), theme):
                return puzzle_keys(keys, puzzle)
        return None

    def _composed(
        self, setup: Setup, round: int, character: str | None, rng: random.Random
    ) -> Iterator[Position]:
        while True:
            characters = self._characters(setup.seats, character is not None, rng, character)
            yield compose(self.edition, setup.map, characters, setup.seats, round, rng)

    def _played(self, setup: Setup, round: int, rng: random.Random) -> Iterator[Position]:
        """Each seat's position, from this round to the game's end."""
        characters = self._characters(setup.seats, rng.random() < 0.75, rng) or None
        state = new_game(
            setup.seats, rng.getrandbits(64), characters=characters, map=setup.map, edition=self.edition
        )
        for position in islice(played_positions(state, rng), round - 1, None):
            for seat in rng.sample(range(setup.seats), setup.seats):
                yield replace(position, to_plan=seat, to_move=seat)

    def _characters(
        self, seats: int, standard: bool, rng: random.Random, first: str | None = None
    ) -> list[str]:
        """Characters of different teams, or none for the basic game, as far as the edition has airships."""
        by_team: dict[str, str] = {}
        for character in (*([first] if first else []), *rng.sample(CHARACTERS, len(CHARACTERS))):
            if self.edition.ship(TEAM_OF[character]):
                by_team.setdefault(TEAM_OF[character], character)
        has_basic = self.edition.ship(None) is not None
        if len(by_team) < seats and not has_basic:
            raise BadInput(f"edition: it has neither the basic airship nor {seats} teams' airships")
        return list(by_team.values())[:seats] if len(by_team) >= seats and (standard or not has_basic) else []


def trials_for(
    seed: int, map: Source | None, edition: Source | None, players: int | None, small: bool = False
) -> Trials:
    if players is not None:
        players = check_players(players)
    edition = DEFAULT_EDITION if edition is None else edition
    rules = read_edition(edition)
    if small and map is not None:
        raise BadInput("small: it takes the teaching boards, so give no map")
    if small:
        setups = [_setup(board, players or 2, False) for board in TEACHING]
    elif map is not None:
        most = 2 if players else min(7, max(2, len(read_map(map, 7).cities) // _CITIES_A_PLAYER))
        sizes = [players] if players else range(2, most + 1)
        setups = [_setup(map, seats, played) for seats in sizes for played in (False, True)]
    elif players is not None:
        setups = [_setup("continent-1", players, played) for played in (False, True)]
    else:
        setups = [_setup(board, 2, False) for board in (*TEACHING, "atlantic-1", "gulf-1")]
        setups += [_setup("continent-1", seats, True) for seats in range(2, 8)]
    return Trials(seed, rules, edition if _is_name(edition) else rules.to_dict(), tuple(setups))


def _setup(source: Source, seats: int, played: bool) -> Setup:
    map = read_map(source, seats)
    if not map.links:
        raise BadInput("map: it has no links, and a puzzle needs a delivery")
    # Set-up takes a link for each player, and one more for Harvey.
    return Setup(map, source if _is_name(source) else map.to_dict(), seats, played and len(map.links) > seats)


def _is_name(source: Source) -> bool:
    return isinstance(source, str) and not os.path.exists(source)


def generate_puzzles(
    count: int,
    *,
    seed: int = 0,
    map: Source | None = None,
    edition: Source | None = None,
    players: int | None = None,
    folder: Folder | None = None,
    executor: Executor | None = None,
    on_progress: Callable[[int, Puzzle | None], None] | None = None,
    small: bool = False,
    even: bool = False,
    time_limit: float | None = None,
) -> list[Puzzle]:
    """Mine new puzzles. A seed gives the same puzzles with any executor.

    Args:
        count: How many puzzles to find. Mining ends early after 60 trials in a row with nothing new.
        seed: The seed of the trials.
        map: A map's name, file or dict. By default a mix of teaching boards and bundled maps.
        edition: An edition's name, file or dict. By default the bundled one.
        players: The number of players. By default it varies.
        folder: Where to write each puzzle as it is found. Near copies of the puzzles there are dropped.
        executor: A ``concurrent.futures`` executor that runs the trials.
        on_progress: Called after each trial, with the number of trials so far and the new puzzle or None.
        small: Use only the teaching boards, which have under 60 hexes.
        even: Let no difficulty have more than its fifth of the count.
        time_limit: Seconds after which mining ends with the puzzles so far.

    Raises:
        BadInput: An argument is invalid, or another file has a new puzzle's name.
    """
    count = check_count("count", count, MAX_PUZZLES)
    check_executor(executor)
    check_callback("on_progress", on_progress)
    if folder is not None:
        check_path("folder", folder)
    budget, most = Budget(time_limit), -(-count // _LEVELS) if check_flag("even", even) else count
    trials = trials_for(seed_bits(seed), map, edition, players, check_flag("small", small))
    known = {} if folder is None else _puzzles_in(Path(folder))
    found: dict[str, Puzzle] = {}
    misses = 0
    with closing(_results(trials, executor)) as results:
        for number, keys in enumerate(results, 1):
            puzzle = None if keys is None else stated_puzzle(keys)
            if puzzle and (puzzle.id in found or not _is_acceptable(puzzle, known)):
                puzzle = None
            misses = 0 if puzzle else misses + 1
            if puzzle and sum(other.difficulty == puzzle.difficulty for other in found.values()) == most:
                puzzle = None
            if puzzle and keys:
                if folder is not None and puzzle.id not in known:
                    _store(keys, Path(folder, f"{puzzle.id}.json"))
                known[puzzle.id] = found[puzzle.id] = puzzle
            if on_progress:
                on_progress(number, puzzle)
            if len(found) == count or misses == _PATIENCE or budget.spent:
                break
    return list(found.values())


def _is_acceptable(puzzle: Puzzle, known: dict[str, Puzzle]) -> bool:
    """Whether it is no near copy. One stored by an earlier run counts again, so that a call repeats."""
    if twin := known.get(puzzle.id):
        return (twin.state, twin.objective) == (puzzle.state, puzzle.objective)
    return not any(near_copies(puzzle, other) for other in known.values())


def _store(keys: dict[str, Any], path: Path) -> None:
    if os.path.lexists(path):  # such as a plan that was saved under the puzzle's id
        raise fault(str(path), "", "is not the puzzle of that id, and is in its way; rename it")
    write_file(keys, path)


def _puzzles_in(folder: Path) -> dict[str, Puzzle]:
    make_folder(folder)
    return {puzzle.id: puzzle for puzzle in map(stated_puzzle, puzzle_files(folder))}


def _results(trials: Trials, executor: Executor | None) -> Generator[dict[str, Any] | None, None, None]:
    upcoming: Iterator[int] = numbers()
    if executor is None:
        yield from (trials.run(number) for number in upcoming)
        return
    # Results are taken in order, so enough must be queued to outlast a slow trial.
    queue = deque(executor.submit(trials.run, next(upcoming)) for _ in range(4 * (os.cpu_count() or 1)))
    try:
        while True:
            yield queue.popleft().result()
            # The queue grows, since a cluster may have many more cores than this machine.
            for _ in range(2 if len(queue) + 1 < _SUBMITTED else 1):
                queue.append(executor.submit(trials.run, next(upcoming)))
    finally:
        for future in queue:
            future.cancel()
