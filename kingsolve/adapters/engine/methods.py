"""The engine's methods. None keeps a game: a position comes in, and a position or an answer goes out."""

import json
import os
from collections.abc import Callable
from functools import lru_cache
from importlib.metadata import version
from typing import Any, TypeVar

from kingsolve.adapters.engine import params
from kingsolve.adapters.engine.server import Call, Message, Method, RpcError, invalid_params
from kingsolve.advice.move import rank_moves, suggest_move
from kingsolve.advice.plan import evaluate_plan, suggest_plan
from kingsolve.advice.suggestion import Suggestion
from kingsolve.best_round.check import check_plan
from kingsolve.best_round.request import RoundRequest, read_request
from kingsolve.best_round.results import MeasuredPlan, Progress
from kingsolve.best_round.solve import solve_round
from kingsolve.best_round.what_if import WhatIf
from kingsolve.draw.scene import view_and_plan
from kingsolve.draw.svg import board_svg
from kingsolve.draw.terminal import board_text
from kingsolve.formats.editions import read_edition
from kingsolve.formats.errors import validate
from kingsolve.formats.maps.map import read_map
from kingsolve.formats.read import named_path, refuse_stream, unquoted
from kingsolve.formats.states import new_game
from kingsolve.game.edition import Edition
from kingsolve.game.errors import BadInput, Fault, IllegalMove, NoPlan
from kingsolve.game.map import Map
from kingsolve.game.state import State
from kingsolve.notation.inputs import GivenPlan, open_plan
from kingsolve.search.decision import deciding_seat
from kingsolve.session.review.run import review

PROTOCOL = "kingsolve-engine/1"
ILLEGAL_MOVE = 1
NO_PLAN = 2
_CACHED_BOARDS = 16

Args = TypeVar("Args", bound=params.Params)


def _read_position(source: Any, player: Any = None, objective: Any = None) -> RoundRequest:
    """Read a position. An edition or a map that many requests write out is parsed only once."""
    if isinstance(source, dict):
        source = dict(source)
        # Paths, and layouts, which may name files, are not cached: a file can change between two calls.
        if isinstance(edition := source.get("edition"), dict):
            source["edition"] = _edition(json.dumps(edition))
        if isinstance(map := source.get("map"), dict) and "boards" not in map:
            source["map"] = _map(json.dumps(map))
    return read_request(source, player, objective)


@lru_cache(maxsize=_CACHED_BOARDS)
def _edition(text: str) -> Edition:
    return read_edition(json.loads(text), "position: edition")


@lru_cache(maxsize=_CACHED_BOARDS)
def _map(text: str) -> Map:
    return read_map(json.loads(text), None, "position: map")


def _version(args: params.Params, call: Call) -> Message:
    return {"protocol": PROTOCOL, "version": version("kingsolve")}


def _new_game(args: params.NewGame, call: Call) -> Message:
    return _position_result(new_game(**args.given()))


def _legal_moves(args: params.WithPosition, call: Call) -> Message:
    state = _read_position(args.position).state
    odds = {"chances": [chance for _, chance in state.chances()]} if state.is_chance else {}
    return _status(state) | {"steps": [step.to_dict() for step in state.legal_moves()]} | odds


def _apply(args: params.Apply, call: Call) -> Message:
    state = _read_position(args.position).state
    for index, step in enumerate(args.steps):
        try:
            state.apply(step)
        except IllegalMove as error:
            raise RpcError(ILLEGAL_MOVE, f"steps[{index}]: {error}", {"step": index}) from None
        except BadInput as error:
            faults = (Fault("params", f"steps[{index}].{f.field}".rstrip("."), f.cause) for f in error.faults)
            raise invalid_params(BadInput(f"steps[{index}]: {error}", faults), step=index) from None
    return _position_result(state)


def _view(args: params.WithPlayer, call: Call) -> Message:
    return _position_result(_read_position(args.position).state.view(args.player))


def _check(args: params.Check, call: Call) -> Message:
    plan = _plan(args)
    given = _read_position(args.position, plan if args.player is None else args.player, args.objective)
    verdict = check_plan(given.state, plan, objective=given.objective, player=given.seat)
    return verdict.to_dict() | (given.optimum_keys() if verdict.legal else {})


def _draw(args: params.Draw, call: Call) -> Message:
    given = None if args.plan is None else _plan(args)
    view, plan = view_and_plan(_read_position(args.position).state, given, args.player)
    return {"text": board_text(view, plan)} if args.format == "text" else {"svg": board_svg(view, plan)}


def _solve(args: params.Solve, call: Call) -> Message:
    def on_progress(found: Progress) -> None:
        call.progress(vars(found) | {"plan": found.plan.to_dict()})

    given, what_if = _read_position(args.position, args.player, args.objective), _what_if(args.what_if)
    solution = solve_round(
        given.state.view(given.seat),
        given.objective,
        what_if=what_if,
        stop=call.stop,
        on_progress=on_progress if args.progress else None,
        **args.given("position", "player", "objective", "what_if", "progress", "notation"),
    )
    return _plan_result(given.state, solution, args.notation) | ({} if what_if else given.optimum_keys())


def _reporter(call: Call, wanted: bool | None) -> Callable[[Suggestion], None] | None:
    return (lambda found: call.progress(found.to_dict())) if wanted else None


def _suggest(args: params.Suggest, call: Call) -> Message:
    plan = suggest_plan(
        _read_position(args.position).state,
        what_if=_what_if(args.what_if),
        stop=call.stop,
        on_progress=_reporter(call, args.progress),
        **args.given("position", "what_if", "progress", "notation"),
    )
    return plan.to_dict()


def _evaluate(args: params.Evaluate, call: Call) -> Message:
    is_file = isinstance(args.plan, str) and os.path.exists(args.plan)
    found = evaluate_plan(
        _read_position(args.position).state,
        _plan(args) if is_file else args.plan,
        stop=call.stop,
        on_progress=_reporter(call, args.progress),
        **args.given("position", "plan", "progress"),
    )
    return found.to_dict()


def _review(args: params.Review, call: Call) -> Message:
    def on_progress(done: int, total: int) -> None:
        call.progress({"done": done, "total": total})

    report = on_progress if args.progress else None
    return review(args.game, stop=call.stop, on_progress=report, **args.given("game", "progress")).to_dict()


def _deciders_view(args: params.Search) -> State:
    state = _read_position(args.position).state
    return state.view(deciding_seat(state, args.player))


def _suggest_move(args: params.SuggestMove, call: Call) -> Message:
    return suggest_move(_deciders_view(args), stop=call.stop, **args.given("position", "player")).to_dict()


def _rank_moves(args: params.RankMoves, call: Call) -> Message:
    moves = rank_moves(_deciders_view(args), stop=call.stop, **args.given("position", "player"))
    return {"options": [move.to_dict() for move in moves]}


def _plan(args: params.Check | params.Draw | params.Evaluate) -> GivenPlan:
    """A request may name any text file, so refuse one that is not notation before an error can quote it."""
    plan = open_plan(args.plan)
    if isinstance(plan.content, str) and plan.origin == args.plan:
        state = _read_position(args.position).state
        try:
            plan.named_seat(state)
        except BadInput:
            raise unquoted(args.plan, "", "is not a plan in notation") from None
    return plan


def _what_if(given: params.WhatIfParams | None) -> WhatIf | None:
    if given is None:
        return None
    cards = {int(turn): card for turn, card in (given.fix_cards or {}).items() if card is not None}
    return WhatIf(fix_cards=cards, **given.given("fix_cards"))


def _status(state: State) -> Message:
    return {
        "to_move": state.to_move,
        "is_chance": state.is_chance,
        "is_over": state.is_over,
        "scores": state.scores(),
        "winners": state.winners(),
    }


def _position_result(state: State) -> Message:
    return _status(state) | {"position": state.to_dict()}


def _plan_result(state: State, plan: MeasuredPlan, notation: bool | None) -> Message:
    return plan.to_dict() | ({"notation": check_plan(state, plan).notation} if notation else {})


def _method(model: type[Args], answer: Callable[[Args, Call], Message]) -> Method:
    def run(keys: Message, call: Call) -> Message:
        try:
            kinds = {"position": "position", "plan": "plan", "game": "record"}
            paths = {key: named_path(keys[key], kind) for key, kind in kinds.items() if key in keys}
            args = validate(model, keys | paths, "params")
            for key in (*kinds, "map", "edition"):
                refuse_stream(keys.get(key), key)
            return answer(args, call)
        except IllegalMove as error:
            raise RpcError(ILLEGAL_MOVE, str(error)) from None
        except NoPlan as error:
            raise RpcError(NO_PLAN, str(error), {"impossible": error.impossible}) from None

    return Method(run, is_search=issubclass(model, params.Limited))


METHODS = {
    "version": _method(params.Params, _version),
    "new_game": _method(params.NewGame, _new_game),
    "legal_moves": _method(params.WithPosition, _legal_moves),
    "apply": _method(params.Apply, _apply),
    "view": _method(params.WithPlayer, _view),
    "check": _method(params.Check, _check),
    "draw": _method(params.Draw, _draw),
    "solve": _method(params.Solve, _solve),
    "suggest": _method(params.Suggest, _suggest),
    "evaluate": _method(params.Evaluate, _evaluate),
    "review": _method(params.Review, _review),
    "rank_moves": _method(params.RankMoves, _rank_moves),
    "suggest_move": _method(params.SuggestMove, _suggest_move),
}
