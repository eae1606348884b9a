"""The engine's methods. None keeps a game: a position comes in, and a position or an answer goes out."""

from collections.abc import Callable
from typing import TypeVar

from kingsolve.adapters.engine import params
from kingsolve.adapters.engine.messages import Message, Refusal, invalid_params
from kingsolve.adapters.engine.positions import read_given
from kingsolve.adapters.engine.server import Call, Method
from kingsolve.advice.move import suggest_move
from kingsolve.advice.plan import suggest_plan
from kingsolve.best_round.check import check_plan
from kingsolve.best_round.results import MeasuredPlan, Progress
from kingsolve.best_round.solve import solve_round
from kingsolve.best_round.what_if import WhatIf
from kingsolve.draw.scene import view_and_plan
from kingsolve.draw.svg import board_svg
from kingsolve.draw.terminal import board_text
from kingsolve.formats.errors import validate
from kingsolve.formats.read import named_path, refuse_stream, unquoted
from kingsolve.formats.states import new_game
from kingsolve.game.errors import BadInput, Fault, IllegalMove, NoPlan
from kingsolve.game.state import State
from kingsolve.notation.inputs import GivenPlan, open_plan
from kingsolve.search.decision import deciding_seat

PROTOCOL = "kingsolve-engine/1"
ILLEGAL_MOVE = 1
NO_PLAN = 2

Asked = TypeVar("Asked", bound=params.Params)


def _version(asked: params.Params, call: Call) -> Message:
    from importlib.metadata import version

    return {"protocol": PROTOCOL, "version": version("kingsolve")}


def _new_game(asked: params.NewGame, call: Call) -> Message:
    return _game(new_game(**asked.given()))


def _legal_moves(asked: params.At, call: Call) -> Message:
    state = read_given(asked.position).state
    odds = {"chances": [chance for _, chance in state.chances()]} if state.is_chance else {}
    return _standing(state) | {"steps": [step.to_dict() for step in state.legal_moves()]} | odds


def _apply(asked: params.Apply, call: Call) -> Message:
    state = read_given(asked.position).state
    for index, step in enumerate(asked.steps):
        try:
            state.apply(step)
        except IllegalMove as error:
            raise Refusal(ILLEGAL_MOVE, f"steps[{index}]: {error}", {"step": index}) from None
        except BadInput as error:
            faults = (Fault("params", f"steps[{index}].{f.field}".rstrip("."), f.cause) for f in error.faults)
            raise invalid_params(BadInput(f"steps[{index}]: {error}", faults), step=index) from None
    return _game(state)


def _view(asked: params.Seen, call: Call) -> Message:
    return _game(read_given(asked.position).state.view(asked.player))


def _check(asked: params.Check, call: Call) -> Message:
    plan = _plan(asked)
    given = read_given(asked.position, plan if asked.player is None else asked.player, asked.objective)
    verdict = check_plan(given.state, plan, objective=given.objective, player=given.seat)
    return verdict.to_dict() | (given.optimum_keys() if verdict.legal else {})


def _draw(asked: params.Draw, call: Call) -> Message:
    given = None if asked.plan is None else _plan(asked)
    view, plan = view_and_plan(read_given(asked.position).state, given, asked.player)
    return {"text": board_text(view, plan)} if asked.format == "text" else {"svg": board_svg(view, plan)}


def _solve(asked: params.Solve, call: Call) -> Message:
    def tell(found: Progress) -> None:
        call.progress(vars(found) | {"plan": found.plan.to_dict()})

    given, what_if = read_given(asked.position, asked.player, asked.objective), _what_if(asked.what_if)
    solution = solve_round(
        given.state.view(given.seat),
        given.objective,
        what_if=what_if,
        stop=call.stop,
        on_progress=tell if asked.progress else None,
        **asked.given("position", "player", "objective", "what_if", "progress", "notation"),
    )
    return _answer(given.state, solution, asked.notation) | ({} if what_if else given.optimum_keys())


def _suggest(asked: params.Suggest, call: Call) -> Message:
    state = read_given(asked.position).state
    view = state.view(state.seat(asked.player))
    plan = suggest_plan(view, stop=call.stop, **asked.given("position", "player", "notation"))
    return _answer(state, plan, asked.notation)


def _suggest_move(asked: params.SuggestMove, call: Call) -> Message:
    state = read_given(asked.position).state
    view = state.view(deciding_seat(state, asked.player))
    return suggest_move(view, stop=call.stop, **asked.given("position", "player")).to_dict()


def _plan(asked: params.Check | params.Draw) -> GivenPlan:
    """Errors in notation quote its lines, and a request may name any text file."""
    plan = open_plan(asked.plan)
    if isinstance(plan.content, str) and plan.origin == asked.plan:
        state = read_given(asked.position).state
        try:
            plan.player(state)
        except BadInput:
            raise unquoted(asked.plan, "", "is not a plan in notation") from None
    return plan


def _what_if(wishes: params.Wishes | None) -> WhatIf | None:
    if wishes is None:
        return None
    cards = {int(turn): card for turn, card in (wishes.fix_cards or {}).items() if card is not None}
    return WhatIf(fix_cards=cards, **wishes.given("fix_cards"))


def _standing(state: State) -> Message:
    return {
        "to_move": state.to_move,
        "is_chance": state.is_chance,
        "is_over": state.is_over,
        "scores": state.scores(),
        "winners": state.winners(),
    }


def _game(state: State) -> Message:
    return _standing(state) | {"position": state.to_dict()}


def _answer(state: State, plan: MeasuredPlan, notation: bool | None) -> Message:
    return plan.to_dict() | ({"notation": check_plan(state, plan).notation} if notation else {})


def _method(model: type[Asked], answer: Callable[[Asked, Call], Message]) -> Method:
    def run(keys: Message, call: Call) -> Message:
        try:
            paths = {key: named_path(keys[key], key) for key in ("position", "plan") if key in keys}
            asked = validate(model, keys | paths, "params")
            for key in ("position", "plan", "map", "edition"):
                refuse_stream(keys.get(key), key)
            return answer(asked, call)
        except IllegalMove as error:
            raise Refusal(ILLEGAL_MOVE, str(error)) from None
        except NoPlan as error:
            raise Refusal(NO_PLAN, str(error), {"impossible": error.impossible}) from None

    return Method(run, is_search=issubclass(model, params.Search))


METHODS = {
    "version": _method(params.Params, _version),
    "new_game": _method(params.NewGame, _new_game),
    "legal_moves": _method(params.At, _legal_moves),
    "apply": _method(params.Apply, _apply),
    "view": _method(params.Seen, _view),
    "check": _method(params.Check, _check),
    "draw": _method(params.Draw, _draw),
    "solve": _method(params.Solve, _solve),
    "suggest": _method(params.Suggest, _suggest),
    "suggest_move": _method(params.SuggestMove, _suggest_move),
}
