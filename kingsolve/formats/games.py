"""``GameRecord``: a game as its first position and everything that has happened since."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from kingsolve.formats.edits import edit, edit_player
from kingsolve.formats.errors import json_types
from kingsolve.formats.plans import read_step, step_for
from kingsolve.formats.read import check_path
from kingsolve.formats.write import write_file
from kingsolve.game.arguments import check_choice, check_count
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.names import ROUNDS, TURNS, UNKNOWN
from kingsolve.game.state import State, acting_seat, board_of, seen_from, state_at
from kingsolve.game.step import Step
from kingsolve.game.text import plain, show

FORMAT = "kingsolve-record/1"
CORRECT = "correct"

_OF_A_PLAYER = ("name", "cash", "tokens", "airship", "train", "ship", "hold", "depots")
_OF_THE_TABLE = ("prices", "face_up", "deck", "factories", "tiles", "rooms")


@dataclass(frozen=True)
class Entry:
    """One step of a game, or one correction.

    Attributes:
        step: The step; None for a correction.
        player: The seat that decided, or whose card was revealed; otherwise None.
        correction: The keywords of ``GameRecord.correct``; None for a step.
        comment: A person's words on it.
    """

    step: Step | None
    player: int | None
    correction: Mapping[str, Any] | None = None
    comment: str = ""


class GameRecord:
    """A game: its start, and every step and correction since. Cards that were never seen are ``"?"``.

    ``kingsolve.load_game`` reads one. It is accepted wherever a state is, and then stands for its end.

    Args:
        start: The first position. Its ``viewer`` becomes ``player``.

    Attributes:
        player: The seat of the person who keeps the record, or None.
        tags: The file's other keys, such as ``bots``, ``opponents`` and ``seed``.
        review: The last ``review``'s ``to_dict``, or None. Any change to the game removes it.
    """

    def __init__(self, start: State) -> None:
        if not isinstance(start, State):
            raise BadInput(f"start: {show(start)} is not a State")
        self.player = start.viewer
        self.tags: dict[str, Any] = {}
        self.review: dict[str, Any] | None = None
        self._start = start.copy()
        # Each entry with the state after it. One list, so that Ctrl-C cannot leave the two out of step.
        self._history: list[tuple[Entry, State]] = []

    def __len__(self) -> int:
        return len(self._history)

    @property
    def entries(self) -> tuple[Entry, ...]:
        """The steps and corrections, in order."""
        return tuple(entry for entry, _ in self._history)

    @property
    def state(self) -> State:
        """A copy of the position at the end."""
        return self.before(len(self))

    def before(self, index: int) -> State:
        """A copy of the position before an entry, with every card that the record has.

        Args:
            index: From 0, which gives the start, to the number of entries, which gives the end.
        """
        index = check_count("index", index, len(self), least=0)
        return seen_from(self._history[index - 1][1] if index else self._start, self.player)

    def at(self, round: int | None = None, turn: int | None = None) -> State:
        """The position at a round's planning, or once a turn's cards are revealed; by default, the end.

        In a round that is still being played against bots, their face-down cards are ``"?"``.

        Args:
            round: From 1 to 5.
            turn: From 1 to 4.

        Raises:
            BadInput: The record has no such moment.
        """
        end = self.state
        state = end if round is None and turn is None else self._moment(round, turn)
        is_secret = "opponents" in self.tags and not end.is_over and state.round == end.round
        return state.view() if is_secret else state

    def _moment(self, round: int | None, turn: int | None) -> State:
        turn = None if turn is None else check_count("turn", turn, TURNS)
        wanted = check_count("round", round, ROUNDS), turn
        corrections = {index for index, entry in enumerate(self.entries) if entry.correction}
        for index in range(len(self) + 1):
            state = self.before(index)
            is_due = state.phase in ("planning", "turn") and index not in corrections
            if is_due and (state.round, state.position.turn) == wanted:
                return state
        moment = f"round {round}" + (f", turn {turn}" if turn else "'s planning")
        raise BadInput(f"the game does not have {moment}")

    def play(self, step: Step | Mapping[str, Any], player: int | str | None = None) -> None:
        """Add a step. After an error the record is unchanged.

        Args:
            step: A ``Step``, or a dict with the keys of the plan format.
            player: Whose step it is. Cards are laid and revealed by all at once, so those may be anyone's.

        Raises:
            BadInput: The step is malformed.
            IllegalMove: The step breaks a rule.
        """
        state = self.state
        step = step if isinstance(step, Step) else step_for(state, read_step(step))
        seat, due = None if player is None else state.seat(player), acting_seat(state)
        if seat in (None, due):
            seat = due if step.do == "reveal" else state.to_move
            state.apply(step)
        else:
            state = _out_of_turn(state, step, state.seat(seat))
        self._add(Entry(step, seat), state)

    def correct(self, player: int | str | None = None, **changes: Any) -> None:
        """Add a change that makes the position match a real table.

        Args:
            player: Whose holdings change. Without one, the changes are to the table.
            changes: Keywords of ``edit_player``; or, of ``edit``, ``prices``, ``face_up``, ``deck``,
                ``factories``, ``tiles`` and ``rooms``. A new price alone leaves the deck as it is.

        Raises:
            BadInput: The result is not a valid position.
        """
        state = self.state
        for key in changes or [""]:
            check_choice(
                "correct", key, "a thing to correct", _OF_THE_TABLE if player is None else _OF_A_PLAYER
            )
        if player is None:
            keeps_deck = "prices" in changes and "face_up" not in changes
            kept: dict[str, Any] = {"deck": state.market.deck} if keeps_deck else {}
            after, who = edit(state, **kept | changes), {}
        else:
            after, who = edit_player(state, player, **changes), {"player": state.seat(player)}
        self._add(Entry(None, None, who | json_types(changes)), after)

    def _add(self, entry: Entry, state: State) -> None:
        self.review = None
        self._history.append((entry, state))

    def undo(self, count: int = 1) -> None:
        """Remove the last entries.

        Args:
            count: How many, up to all.
        """
        if count := check_count("count", count, len(self), least=0):
            self.review = None
            del self._history[-count:]

    def comment(self, index: int, text: str) -> None:
        """Set an entry's comment.

        Args:
            index: The entry's number, from 0.
            text: The comment. An empty one removes it.
        """
        if not isinstance(text, str):
            raise BadInput(f"text: {show(text)} is not text")
        index = check_count("index", index, len(self) - 1, least=0)
        entry, state = self._history[index]
        self._history[index] = replace(entry, comment=text), state

    def to_dict(self) -> dict[str, Any]:
        """The game in the record format."""
        entries = self.entries
        optional = {
            "player": self.player,
            "scores": self.state.scores() if self.state.is_over else None,
            "steps": [self._written(index, entry) for index, entry in enumerate(entries)],
            "comments": {str(index): each.comment for index, each in enumerate(entries) if each.comment}
            or None,
            "review": self.review,
            "start": self._start.to_dict(),
        }
        return {"format": FORMAT} | self.tags | {key: v for key, v in optional.items() if v is not None}

    def _written(self, index: int, entry: Entry) -> dict[str, Any]:
        if entry.step is None:
            return {"do": CORRECT, **(entry.correction or {})}
        if entry.step.do in ("plan", "reveal") and entry.player != acting_seat(self.before(index)):
            return entry.step.to_dict() | {"player": entry.player}
        return entry.step.to_dict()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the game. A failed write changes no file.

        Args:
            path: The ``.json`` or ``.toml`` file to write or replace.
        """
        check_path("path", path)
        write_file(self.to_dict(), path)

    def __repr__(self) -> str:
        return f"<GameRecord of {len(self)} entries, now {self.state!r}>"


def _out_of_turn(state: State, step: Step, seat: int) -> State:
    """The rules ask for cards seat by seat, but at a table all lay or reveal them at once."""
    position, player = state.position, state.players[seat]
    if step.do == "plan" and state.phase == "planning" and len(player.cards) < TURNS:
        state = state_at(replace(position, to_move=seat))
        state.apply(step)
        return state
    if step.do != "reveal" or state.phase != "reveal":
        raise IllegalMove(plain(f"the next step is not {player.name}'s"))
    index = (position.turn or 1) - 1
    if player.cards[index] != UNKNOWN:
        raise IllegalMove(plain(f"{player.name}'s card for this turn is {player.cards[index]}"))
    hand = {card.id for card in board_of(state).hand(player.team)}
    if step.card not in hand - {*player.cards, *player.extra_cards}:
        raise IllegalMove(plain(f"{player.name} reveals one of the cards not yet used"))
    players = list(position.players)
    players[seat] = replace(player, cards=(*player.cards[:index], step.card, *player.cards[index + 1 :]))
    return state_at(replace(position, players=tuple(players)))
