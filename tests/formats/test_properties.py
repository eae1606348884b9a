"""Whatever is accepted can be played to the end, and saving then loading changes nothing."""

import json
import random

from hypothesis import given, settings
from hypothesis import strategies as st

import kingsolve
from kingsolve.formats.read import table_from
from kingsolve.game.names import CHARACTERS, GOODS, PHASES, STAGES

from .samples import EDITION, EXAMPLE, GONE, SET_UP, TURN, cast, changed

SEEDED = settings(derandomize=True, database=None, deadline=None)
HEXES = [f"{row}{column}" for row in "ABCD" for column in range(1, 6)]
STARTS = [
    changed(start, {"edition": EDITION} | more)
    for start, more in ((EXAMPLE, {}), (TURN, {}), (SET_UP, {}), (EXAMPLE, cast("eva", "isaac")))
]
NUMBERS = st.integers(0, 6) | st.sampled_from([12, 50, 250, 1000, 2.0, "$3"])
WORDS = st.sampled_from([*HEXES, *GOODS, *CHARACTERS, *PHASES, *STAGES, " c2", "Food", "?", "special", "1A"])
ANYTHING = st.sampled_from([GONE, None, True, -1, 2.5, 10**30, "", [], {}, [[]], {"x": {}}]) | WORDS | NUMBERS
NAMES = st.text(st.characters(categories=["L", "M", "N", "P", "S"]), min_size=1, max_size=8)


def places(value, path=""):
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, item in items:
        yield f"{path}{key}", item
        yield from places(item, f"{path}{key}.")


@st.composite
def altered(draw):
    """Mostly in its numbers, and with values of the right type, since those get past the first checks."""
    data = draw(st.sampled_from(STARTS))
    for _ in range(draw(st.integers(1, 2))):
        numbers = [(path, old) for path, old in places(data) if isinstance(old, int)]
        path, old = draw(st.sampled_from(numbers) | st.sampled_from(list(places(data))))
        like = NUMBERS if isinstance(old, int) else WORDS if isinstance(old, str) else ANYTHING
        data = changed(data, {path: draw(like if draw(st.integers(0, 4)) < 4 else ANYTHING)})
    return data


def play(state, seed, steps):
    rng = random.Random(seed)
    for _ in range(steps):
        if state.is_over:
            break
        state.apply(rng.choice(state.legal_moves()))
    return state


def test_whatever_is_accepted_can_be_played_to_the_end():
    outcomes = []

    @settings(SEEDED, max_examples=400)
    @given(altered(), st.integers(0, 99))
    def attempt(data, seed):
        try:
            state = kingsolve.load(data)
        except kingsolve.BadInput:
            outcomes.append("refused")
            return
        outcomes.append("accepted")
        assert kingsolve.load(state.to_dict()) == state
        assert play(state, seed, 5000).is_over and state.winners()

    attempt()
    assert min(outcomes.count("accepted"), outcomes.count("refused")) >= 20


@settings(SEEDED, max_examples=40)
@given(st.integers(2, 7), st.booleans(), st.integers(0, 999), st.integers(0, 400), NAMES)
def test_saving_then_loading_changes_nothing(tmp_path_factory, players, standard, seed, steps, name):
    data = play(kingsolve.new_game(players, standard=standard, setup=False), seed, steps).to_dict()
    state = kingsolve.load(changed(data, {"players.0.name": f"{name} 1"}))
    for suffix in ("json", "toml"):
        kingsolve.save(state, path := tmp_path_factory.getbasetemp() / f"saved.{suffix}")
        again = kingsolve.load(path)
        assert again == state and again.to_dict() == state.to_dict()
        assert again.legal_moves() == state.legal_moves()


@SEEDED
@given(st.dictionaries(text := st.text('/*#,]}"\\\n a'), st.lists(text, min_size=1), min_size=1))
def test_comments_in_json_never_touch_its_strings(data):
    assert table_from(f"// mine\n{json.dumps(data)[:-1]}, /* last */ }}", "text") == data
