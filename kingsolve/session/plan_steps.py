"""What is left of a plan's turn, told from the stage that the turn has reached."""

from collections.abc import Sequence

from kingsolve.game.errors import IllegalMove
from kingsolve.game.state import State, after
from kingsolve.game.step import Step
from kingsolve.notation.step_match import match_step
from kingsolve.notation.steps import Phrase

_NO_ACTIONS = ("fly", "load", "unload", "steal")


def remaining(state: State, steps: Sequence[Phrase | Step]) -> Sequence[Phrase | Step]:
    """A plan that was made in the middle of this turn has only the steps from there on."""
    flights = [index for index, step in enumerate(steps) if step.do == "fly"]
    actions = [index for index, step in enumerate(steps) if step.do not in _NO_ACTIONS]
    landed = flights[-1] + 1 if flights else 0
    match state.position.stage:
        case "flight":
            return steps[flights[0] if flights else 0 :]
        case "layover":
            return steps[flights[0] + 1 if len(flights) > 1 else 0 :]
        case "second_flight":
            return steps[max(0, landed - 1) :]
        case "theft":
            return steps[landed:]
        case "transfer":
            return [step for step in steps[landed:] if step.do != "steal"]
        case "action":
            return steps[actions[0] if actions else landed :]
        case "last_transfer":
            return steps[actions[-1] + 1 if actions else 0 :]
        case "second_transfer" | "second_action" as stage:
            if actions and (flights or len(actions) > 1 or _was_first(state, steps, actions[0])):
                steps, actions = steps[actions[0] + 1 :], [index - actions[0] - 1 for index in actions[1:]]
            return steps if stage == "second_transfer" else steps[actions[0] if actions else len(steps) :]
    return steps


def _was_first(state: State, steps: Sequence[Phrase | Step], index: int) -> bool:
    """Whether a lone action was the first, cut off from the end of its turn by the draw of a city's tile."""
    step = steps[index]
    to = step.to if isinstance(step, Step) else step.fields.get("to")
    drew = step.do == "ship" and any(city.tile for name, city in state.cities.items() if to in (name, None))
    return state.position.stage == "second_action" and drew and not _is_legal(state, step)


def _is_legal(state: State, step: Phrase | Step) -> bool:
    try:
        return bool(after(state, step if isinstance(step, Step) else match_step(state, step, alone=True)))
    except IllegalMove:
        return False
