"""Narrates a game: what a step caused, and what is due next. It never names a face-down card."""

from collections.abc import Sequence

from kingsolve.formats.games import Entry
from kingsolve.game.names import IN_ROUND, ROUNDS, TILES_A_ROUND, TURNS, UNKNOWN
from kingsolve.game.position import Position
from kingsolve.game.state import State, acting_seat, filtered_moves, kernel_of
from kingsolve.game.step import Step, describe_step
from kingsolve.notation.corrections import describe_correction
from kingsolve.notation.describe import counted
from kingsolve.session.events import Advised, Event, Played, Undone

_DUE = {
    "takeoff": "a transfer or the flight",
    "flight": "the flight",
    "layover": "a transfer or the second flight",
    "second_flight": "the second flight",
    "theft": "a theft, a transfer or the action",
    "transfer": "a transfer or the action",
    "action": "the action",
    "second_transfer": "a transfer or a second action",
    "second_action": "a second action",
    "last_transfer": "a transfer",
}


def status_line(state: State) -> str:
    """Say what the game is waiting for, or how it ended."""
    if state.is_over:
        scores = sorted(zip(state.scores(), state.players, strict=True), key=lambda pair: -pair[0])
        winners = [state.players[seat].name for seat in state.winners()]
        verdict = " and ".join(winners) + (" wins" if len(winners) == 1 else " share the win")
        return f"The game is over: {', '.join(f'{p.name} {score}' for score, p in scores)}. {verdict}."
    turn = f", turn {state.position.turn}" if state.position.turn else ""
    return f"Round {state.round}{turn}: waiting for {_awaited(state)}."


def _awaited(state: State) -> str:
    position, player = state.position, state.players[acting_seat(state) or 0]
    index, pending = (position.turn or 1) - 1, position.pending
    match position.phase:
        case "start":
            return "the start player"
        case "teams":
            return f"{player.name}'s team"
        case "characters":
            return f"{player.name} to pick a character"
        case "opening":
            return f"{player.name} to place an opening depot"
        case "market":
            return counted(TILES_A_ROUND - sum(position.market.face_up.values()), "market tile")
        case "planning":
            return f"{player.name} to lay {counted(TURNS - len(player.cards), 'card')}"
        case "reveal":
            return " and ".join(p.name for p in position.players if p.cards[index] == UNKNOWN) + " to reveal"
        case "upkeep":
            return f"{player.name} to discard {counted(player.owes, 'good')} for unpaid upkeep"
    if pending and pending.wager:
        return f"the result of {player.name}'s wager"
    if pending and state.is_chance:
        return f"a tile to be drawn for {pending.city}"
    if pending:
        return f"{player.name} to keep a tile for {pending.city}"
    optional = ", or a pass" if filtered_moves(state, "pass") else ""
    due = _DUE[position.stage or "flight"]
    return f"{player.name} (card {player.cards[index]}, on {player.ship}): {due}{optional}"


def narrate(event: Event) -> list[str]:
    match event:
        case Played(Entry(step=None, correction=correction), before):
            return [f"Corrected: {describe_correction(before, correction or {})}"]
        case Played():
            return _played_lines(event)
        case Undone(entries):
            return [f"Taken back: {_taken_back(entries)}." if entries else "There is nothing to take back."]
        case Advised(plan, cause):
            return [
                *([f"The plan no longer works: {cause}. A new one:"] if cause else []),
                *str(plan).split("\n"),
            ]


def _taken_back(entries: Sequence[Entry]) -> str:
    """Only the first entry, since later ones may be a bot's face-down cards."""
    step = entries[0].step
    words = "a correction" if step is None else "the cards" if step.do == "plan" else str(step)
    return words + " and what followed" * any(each.step and each.step.do != "plan" for each in entries[1:])


def _played_lines(event: Played) -> list[str]:
    """Describe a step and its automatic consequences: a new turn, forfeits and upkeep."""
    entry, before, after = event
    assert entry.step is not None
    old, new = before.position, after.position
    ends_round = old.phase in IN_ROUND and new.phase not in IN_ROUND
    seat = acting_seat(before) if entry.player is None else entry.player
    lines = _step_lines(before, entry.step, seat, new, with_cash=not ends_round)
    heading: list[str] = []
    if new.phase == "turn" and (old.phase, old.turn) != ("turn", new.turn):
        players = [new.players[seat] for seat in kernel_of(after).order]
        heading = [
            f"Turn {new.turn}: {', '.join(f'{p.name} {p.cards[(new.turn or 1) - 1]}' for p in players)}"
        ]
    if old.phase in IN_ROUND:
        skipped = [slot for slot in _begun(after) if slot not in (*_begun(before), (new.turn, new.to_move))]
        for turn, seat in skipped:
            if turn == new.turn:
                lines, heading = lines + heading, []
            lines.append(f"{new.players[seat].name} forfeits turn {turn}: too many diamonds")
    lines += heading
    if ends_round:
        what = "upkeep and the final delivery" if after.is_over else f"round {old.round}'s upkeep"
        lines.append(f"After {what}: {', '.join(f'{p.name} ${p.cash}' for p in new.players)}")
    return lines


def _step_lines(before: State, step: Step, seat: int | None, new: Position, with_cash: bool) -> list[str]:
    old = before.position
    name = old.players[seat or 0].name
    if step.do == "plan":
        return [f"{name} has laid {TURNS} cards"] if len(old.players[seat or 0].cards) == TURNS - 1 else []
    if step.do == "start":
        return [f"{old.players[step.seat or 0].name} is the start player"]
    if old.phase == "market":
        price = new.market.prices[step.good or ""]
        return [f"Market, round {old.round} of {ROUNDS}: {step.good}, now ${price}"]
    if step.do == "draw" and old.pending:
        return [f"{old.pending.city}: {step}"]
    words = describe_step(step, old.players)
    changed = [
        f"{p.name} ${p.cash}" for p, was in zip(new.players, old.players, strict=True) if p.cash != was.cash
    ]
    return [f"{name}: {words}" + (f" ({', '.join(changed)})" if changed and with_cash else "")]


def _begun(state: State) -> list[tuple[int, int]]:
    """Return each (turn, seat) of this round whose card has come up."""
    position = state.position
    past = (position.turn or 1) - 1 if position.phase in IN_ROUND else TURNS
    slots = [(turn + 1, seat) for turn in range(past) for seat in range(len(position.players))]
    if position.phase == "turn":
        order = kernel_of(state).order
        slots += [(past + 1, seat) for seat in order[: order.index(position.to_move or 0) + 1]]
    return slots
