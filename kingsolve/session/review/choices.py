"""A game's decisions, each with the position as its player saw it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from kingsolve._kernels.rules.game import list_steps
from kingsolve.formats.games import GameRecord
from kingsolve.game.names import TURNS, UNKNOWN
from kingsolve.game.state import State, kernel_of, state_at
from kingsolve.game.step import Step

Cards = tuple[str, ...]


class Choice(NamedTuple):
    """Four cards, a turn up to any draw, or one other step."""

    entry: int  # the number of its first in the record
    seat: int
    view: State
    steps: tuple[Step, ...]
    table_cards: tuple[Cards, ...] | None = None  # at planning: what all laid, for luck alone, if it is known


def _cards_by_round(record: GameRecord) -> dict[tuple[int, int], list[str]]:
    """By round and seat, the cards as far as they were ever seen."""
    cards: dict[tuple[int, int], list[str]] = defaultdict(lambda: [UNKNOWN] * TURNS)
    for index, entry in enumerate(record.entries):
        state = record.before(index)
        for seat, player in enumerate(state.players):
            for turn, card in enumerate(player.cards):
                cards[state.round, seat][turn] = cards[state.round, seat][turn] if card == UNKNOWN else card
        if entry.step and entry.step.do in ("plan", "reveal") and entry.player is not None:
            turn = state.position.turn or len(state.players[entry.player].cards) + 1
            cards[state.round, entry.player][turn - 1] = entry.step.card or UNKNOWN
    if record.player is not None:  # in a round that is still being played, rivals' cards stay face down
        end = record.state.view(record.player)
        for seat, player in enumerate(end.players):
            if end.phase == "planning" or UNKNOWN in player.cards:
                cards[end.round, seat] = [*player.cards, *[UNKNOWN] * TURNS][:TURNS]
    return cards


def _groups(record: GameRecord) -> Iterator[tuple[int, int, list[Step]]]:
    """The index, the seat and the steps of each decision. Of four cards, it has only the first."""
    entries, laid, index = record.entries, set(), 0
    while index < len(entries):
        first, (step, seat), state = index, (entries[index].step, entries[index].player), record.before(index)
        index += 1
        if step is None or seat is None or step.do == "reveal" or (step.do, state.round, seat) in laid:
            continue
        steps, turn = [step], state.position.turn
        if step.do == "plan":
            laid.add((step.do, state.round, seat))
        while turn and not state.position.pending and index < len(entries):
            step, state = entries[index].step, record.before(index)
            if not step or state.to_move != seat or state.position.turn != turn or state.position.pending:
                break
            steps.append(step)
            index += 1
        yield first, seat, steps


def choices_in(record: GameRecord) -> tuple[list[Choice], int]:
    """The decisions that had a choice, and how many are left out since their cards were never seen."""
    cards, choices, unseen = _cards_by_round(record), [], 0
    for index, seat, steps in _groups(record):
        state = record.before(index)
        position, own = state.position, cards[state.round, seat]
        if state.phase in ("planning", "turn"):
            if UNKNOWN in own:
                unseen += 1
                continue
            players, count = list(position.players), len(position.players[seat].cards)
            players[seat] = replace(players[seat], cards=tuple(own[:count]))
            position = replace(position, players=tuple(players))
        if state.phase == "planning":
            table = tuple(tuple(cards[state.round, each]) for each in range(len(players)))
            steps = [Step("plan", card=card) for card in own[count:]]
            view, is_known = (
                state_at(replace(position, to_move=seat)).view(seat),
                UNKNOWN not in sum(table, ()),
            )
            choices.append(Choice(index, seat, view, tuple(steps), table if is_known else None))
        elif len(steps) > 1 or len(list_steps(kernel_of(state), 2)) > 1:
            bare = tuple(replace(step, path=None) for step in steps)
            choices.append(Choice(index, seat, state_at(position).view(seat), bare))
    return choices, unseen
