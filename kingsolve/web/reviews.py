"""The methods of the view Review."""

import threading
from itertools import groupby

from kingsolve.draw.chances import chances_svg, point_xs
from kingsolve.formats.plans import read_plan, read_step
from kingsolve.formats.records import load_game
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.map import is_label
from kingsolve.game.names import TURNS
from kingsolve.game.plan import Plan, Turn
from kingsolve.game.step import Step, describe_step
from kingsolve.notation.inputs import complete_plan
from kingsolve.session.review.choices import Choice
from kingsolve.session.review.exercise import Exercise, goes_on
from kingsolve.session.review.results import ReviewedDecision, account_rows, from_stored
from kingsolve.session.review.run import review
from kingsolve.web.analysis import Report, Seconds, Steps
from kingsolve.web.games import Game, open_game, save_game
from kingsolve.web.menu import Menu, choose, legal_steps
from kingsolve.web.picture import show_state
from kingsolve.web.store import Json, Store

_PLOT_WIDTH = 480


def _decision(found: ReviewedDecision) -> Json:
    keys = ("player", "entry", "played", "points_lost", "mark", "better", "reason", "when", "loss")
    return {key: getattr(found, key) for key in keys}


def review_view(store: Store, *, game: str) -> Json:
    with open_game(store, game) as found:
        record = found.record
        end, stored = record.at(), from_stored(record)
        keys = show_state(end.view()) | {"seat": record.player, "is_over": end.is_over, "review": None}
    if stored is None:
        return keys
    points = [(moment.round, moment.win_chances) for moment in stored.moments]
    places = zip(stored.moments, point_xs(len(points), _PLOT_WIDTH), strict=True)
    return keys | {
        "review": {
            "plot": chances_svg(end, points, _PLOT_WIDTH),
            "moments": [{"entry": moment.entry, "x": x / _PLOT_WIDTH} for moment, x in places],
            "decisions": [*map(_decision, stored.decisions)],
            "account": account_rows(stored),
            "unseen": stored.unseen,
        }
    }


def review_run(store: Store, stop: threading.Event, report: Report, *, game: str, seconds: Seconds) -> Json:
    """It runs on a copy. A review that was stopped is not stored, nor one of a game that has moved on."""
    with open_game(store, game) as found:
        keys = found.record.to_dict()
    copy = load_game(keys)
    review(copy, time_limit=seconds, stop=stop, on_progress=lambda n, of: report({"done": n, "total": of}))
    with open_game(store, game) as found:
        if found.record.to_dict()["steps"] != keys["steps"]:
            raise BadInput("The game has moved on during the review. Review it again.")
        if not stop.is_set():
            found.record.review = copy.review
            save_game(store, game, found)
    return {}


def choice_at(game: Game, entry: int) -> Choice:
    if (found := next((choice for choice in game.choices if choice.entry == entry), None)) is None:
        raise BadInput(f"entry: no decision starts at {entry}")
    return found


def _played(game: Game, choice: Choice) -> Plan | None:
    """The player's turn or, for the four cards, the whole round as it then went."""
    view = choice.view
    if view.phase not in ("planning", "turn"):
        return None
    own = (c for c in game.choices if c.seat == choice.seat and c.view.round == view.round)
    later = [choice] if view.phase == "turn" else [c for c in own if c.view.phase == "turn"]
    turns = [Turn("")] * TURNS
    for turn, group in groupby(later, lambda each: each.view.position.turn or 1):
        parts = list(group)
        card = parts[0].view.players[choice.seat].cards[turn - 1]
        turns[turn - 1] = Turn(card, tuple(step for part in parts for step in part.steps))
    return Plan(choice.seat, tuple(turns))


def review_board(store: Store, *, game: str, entry: int, better: bool) -> Json:
    with open_game(store, game) as found:
        choice = choice_at(found, entry)
        plan, hexes = _played(found, choice), [step.at for step in choice.steps if step.do == "place"]
        decisions = stored.decisions if better and (stored := from_stored(found.record)) else ()
    if decision := next((each for each in decisions if each.entry == entry), None):
        keys = decision.better_plan
        plan = complete_plan(choice.view, read_plan(keys), choice.seat) if keys else None
        hexes = [*filter(is_label, (decision.better or "").split())] if hexes else []
    return show_state(choice.view, plan) | {"hexes": hexes}  # an opening depot, which no plan draws


def retry_step(store: Store, *, game: str, entry: int, steps: Steps, picks: list[str]) -> Json:
    """Enter another play for a decision. The menu is empty once it is whole."""
    with open_game(store, game) as found:
        choice = choice_at(found, entry)
    state, played = choice.view.copy(), list[Step]()

    def is_open() -> bool:
        return not played or goes_on(choice, state)

    def play(step: Step) -> None:
        if not is_open():
            raise IllegalMove("that goes past this decision")
        state.apply(step)
        played.append(step)

    for step in steps:
        play(read_step(step))
    while isinstance(menu := choose(state, legal_steps(state), picks) if is_open() else Menu([]), Step):
        play(menu)
        picks = []
    turn, plan = choice.view.position.turn, None
    if turn:
        card = choice.view.players[choice.seat].cards[turn - 1]
        plan = Plan(choice.seat, (*[Turn("")] * (turn - 1), Turn(card, tuple(played))))
    return show_state(state if is_open() else choice.view, plan, choice.view) | {
        "steps": [step.to_dict() for step in played],
        "words": [describe_step(step, state.players) for step in played],
        "picks": picks,
        "menu": menu.to_dict(),
    }


def retry_answer(
    store: Store, stop: threading.Event, report: Report, *, game: str, entry: int, steps: Steps
) -> Json:
    with open_game(store, game) as found:
        exercise = Exercise(found.record, entry)
    return _decision(exercise.answer([*map(read_step, steps)], stop=stop))
