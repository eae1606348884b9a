import random

import pytest

from kingsolve.formats.plans import read_step
from kingsolve.formats.positions import read_position
from kingsolve.game.names import CHARACTERS, PHASES, STAGES

from .. import reference
from .samples import EDITION, EXAMPLE, GONE, PLAIN, SET_UP, SPECIAL_FIRST, TURN, cast, changed, refusal

BLUE_PLACED = {"players.1.depots": {"C4": {}}, "players.1.ship": "C4"}
RED_PLACED = {"players.0.depots": {"B2": {}}, "players.0.ship": "B2"}
WAITING = {"stage": "done", "cities.Albany.room": 0, "pending": {"city": "Albany"}}
WAGER = cast("sebastian", "flora") | {"stage": "done", "pending": {"wager": 2, "winnings": 4}}
ELI = cast("eli", "flora") | {"turn": 2, "players.1.cards": ["3b", "3c", "?", "?"]}


def choose(steps, rng):
    """Evenly among the kinds of step, but keen on those that lead to the rarer stages."""
    kinds = sorted({step["do"] for step in steps})
    [kind] = rng.choices(kinds, [8 if kind in ("ship", "adjust", "load") else 1 for kind in kinds])
    steps = [step for step in steps if step["do"] == kind]
    if kind == "plan":
        return rng.choice([*steps, *[step for step in steps if step["card"] == "special"] * 20])
    return rng.choices(steps, [10 if step.get("to") in ("A4", "B2", "C2") else 1 for step in steps])[0]


def states_of_a_game(start, rng):
    game = reference.load(read_position(start).to_dict())
    yield reference.write(game)
    while steps := reference.legal_steps(game):
        step = choose(steps, rng)
        assert read_step(step).to_dict() == step
        reference.play(game, step)
        if game.phase == "planning" and rng.random() < 0.2:
            game = reference.load(reference.write(reference.view(game, 0)))
        yield reference.write(game)


def starts():
    yield changed(SET_UP, {"phase": "start"})
    yield changed(SET_UP, {"phase": "teams"})
    stocked = {"round": 5, "cities.Albany.room": 1, "cities.Boston": {"room": 1}, "players.0.cash": 3}
    stocked |= {"players.0.depots.B2": {"textiles": 9, "luxuries": 9}, "players.0.airship": 3}
    for character in CHARACTERS:
        yield changed(
            EXAMPLE, stocked | cast(character, "eli" if character in ("flora", "bishop") else "flora")
        )


def test_every_decision_of_whole_games_is_accepted_and_written_back():
    rng, seen = random.Random(1), set()
    for start in starts():
        for _ in range(1 if start["round"] == 1 else 3):
            for state in states_of_a_game(start, rng):
                position = read_position(state)
                assert read_position(position.to_dict()) == position
                seen |= {position.phase, position.stage}
            assert read_position(position).to_dict() == position.to_dict()
    assert seen == {*PHASES, *STAGES, None}


@pytest.mark.parametrize(
    ("base", "changes", "message"),
    [
        (EXAMPLE, {"turn": 1}, "turn: belongs to the phase 'reveal' or 'turn', not to 'planning'"),
        (EXAMPLE, {"players.0.diamonds": 1}, "players[0].diamonds: belongs to the phase"),
        (EXAMPLE, {"players.0.cards": ["1a", "1a"]}, "'1a' is used twice"),
        (EXAMPLE, {"players.0.cards": ["6a"]}, "'6a' is not a card"),
        (EXAMPLE, {"players.0.cards": ["special"]}, "the basic game has no special card"),
        (EXAMPLE, {"players.0.cards": PLAIN}, "to_move: seat 0 has laid all 4 cards"),
        (EXAMPLE, {"players.0.cards": PLAIN, "players.1.cards": PLAIN}, "planning is over"),
        (EXAMPLE, {"phase": "market"}, "'market' is over once 3 tiles lie face up"),
        (EXAMPLE, {"phase": "over"}, "round: must be 5"),
        (EXAMPLE, {"phase": "upkeep"}, "only while a player owes"),
        (EXAMPLE, {"phase": "upkeep", "players.0.owes": 2}, "more than the 1 goods"),
        (EXAMPLE, {"phase": "upkeep", "players.0.owes": 1}, "cash must be 0"),
        (TURN, {"stage": GONE}, "stage: is missing"),
        (TURN, {"to_move": 5}, "to_move: there is no seat 5"),
        (TURN, {"players.1.cards": ["3b"]}, "must list all 4 cards"),
        (TURN, {"turn": 2}, "the card of turn 2 has been revealed"),
        (TURN, {"phase": "reveal", "stage": GONE, "to_move": GONE}, "'reveal' lasts only while"),
        (TURN, {"players.0.cards.0": "2a"}, "players[0].diamonds: must be at least 1"),
        (TURN, {"players.0.diamonds": 2}, "over the limit of 1"),
        (TURN, {"players.1.diamonds": 1}, "must be 0 before"),
        (TURN, cast("flora", "eli") | {"players.0.cards.0": "2a"}, "a forfeited turn is skipped"),
        (TURN, {"players.0.extra_cards": ["3c"]}, "only eli"),
        (TURN, ELI | {"players.0.extra_cards": ["1a"]}, "'1a' is used twice"),
        (TURN, ELI | {"players.0.extra_cards": ["3b", "3c"]}, "only 1 on them"),
        *[
            (TURN, {"stage": s}, f"{s!r} needs")
            for s in ("takeoff", "layover", "second_flight", "theft", "done")
        ],
        (
            TURN,
            cast("isaac", "eli") | {"stage": "second_action", "players.0.tokens": 0},
            "isaac with a token",
        ),
        (TURN, cast("eva", "eli") | {"stage": "second_transfer", "players.0.cards": SPECIAL_FIRST}, "needs"),
        (TURN, {"stage": "last_transfer", "players.0.hold": {}}, "needs goods to load or unload"),
        (TURN, WAITING | {"stage": "action"}, "follows a shipment"),
        (TURN, WAITING | {"cities.Albany.room": 1}, "only with room 0"),
        (TURN, WAITING | {"market.discard": {}}, "the discard pile is empty"),
        (TURN, WAITING | {"pending.drawn": ["food"]}, "only when a rival is flora"),
        (TURN, WAITING | cast("flora", "eli"), "flora picks her tile"),
        (TURN, WAGER | cast("corey", "flora"), "only sebastian"),
        (TURN, WAGER | {"pending.winnings": 3}, "$2 for each good"),
        (TURN, WAGER | {"pending.drawn": ["food"]}, "needs a city"),
        (SET_UP, {"round": 2}, "round: must be 1 during set-up"),
        (SET_UP, {"factories": {}}, "factories.A4: must be 1 during set-up"),
        (SET_UP, {"players.0.hold": {"food": 1}}, "hold: must be empty"),
        (SET_UP, cast("reginald", "eli"), "cash: must be 20"),
        (SET_UP, RED_PLACED, "players[0].depots: is out of order: seat 1 goes first"),
        (SET_UP, RED_PLACED | BLUE_PLACED, "'opening' is over"),
        (SET_UP, BLUE_PLACED | cast("harvey", "eli"), "seat 0 goes first"),
        (SET_UP, BLUE_PLACED | {"players.1.ship": "A1"}, "stands on the opening depot"),
        (SET_UP, cast("harvey", "eli") | {"map.links.2": GONE}, "set-up needs 3 links"),
        (SET_UP, BLUE_PLACED | {"phase": "start"}, "no depot and no ship yet"),
        (SET_UP, {"phase": "start", "start_player": 1}, "must be 0 until"),
        (SET_UP, {"phase": "teams", "players.1.team": "ace"}, "players[1].team: is out of order"),
        (
            SET_UP,
            {"phase": "teams", "edition": changed(EDITION, {"ships.ace": GONE})},
            "ships.ace: is missing",
        ),
        (SET_UP, {"phase": "characters", "players.0.team": "ace"}, "players[1].team: is missing"),
        (
            SET_UP,
            {"phase": "characters", "players.0.team": "ace", "players.1.character": "eli"},
            "out of order",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_key_that_does_not_fit_the_phase_is_named(base, changes, message):
    assert message in refusal(read_position, changed(base, changes))


def test_drawn_tiles_are_sorted_and_leave_the_default_discard_pile():
    waiting = changed(TURN, WAITING | cast("eli", "flora"))
    position = read_position(changed(waiting, {"pending.drawn": ["machinery", "food"]}))
    assert position.pending.drawn == ("food", "machinery")
    assert position.market.discard == read_position(waiting).market.discard | {"food": 1, "machinery": 1}


def test_extra_cards_come_in_the_order_of_the_edition():
    changes = {"stage": "last_transfer", "players.0.extra_cards": ["special", "3c"], "players.0.diamonds": 2}
    assert read_position(changed(TURN, ELI | changes)).players[0].extra_cards == ("3c", "special")
