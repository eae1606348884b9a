"""The limits that keep reading quick, and the bounds on what a message quotes."""

import json
import os
import tomllib

import pytest

import kingsolve
from kingsolve.formats.editions import read_edition
from kingsolve.formats.errors import excess
from kingsolve.formats.maps.map import read_map
from kingsolve.formats.plans import read_plan
from kingsolve.formats.read import table_from
from kingsolve.formats.values import read_value
from kingsolve.game import limits
from kingsolve.game.map import row_letters
from kingsolve.game.text import LONGEST_LINE
from kingsolve.notation.inputs import read_arguments
from tests.game.games import walk
from tests.game.largest import largest_position

from .samples import EDITION, EXAMPLE, changed, refusal

STATE = kingsolve.load(EXAMPLE)
MANY = {f"Z{number}": 1 for number in range(1, 999)}
NESTS = {
    "json": (".json", lambda depth: '{"a":' * depth + "1" + "}" * depth),
    "arrays": (".toml", lambda depth: "a = " + "[" * (depth - 1) + "]" * (depth - 1)),
    "dotted key": (".toml", lambda depth: ".".join("a" * depth) + " = 1"),
    "quoted key": (".toml", lambda depth: " . ".join(["'='"] * depth) + " = 1"),
    "heading": (".toml", lambda depth: f"[{'.'.join('a' * (depth - 1))}]"),
}


@pytest.mark.parametrize("form", NESTS)
def test_nesting_has_one_limit(form):
    suffix, nest = NESTS[form]
    assert table_from(nest(limits.DEPTH), "t", suffix)
    for depth in (limits.DEPTH + 1, 1000, 40_000):
        assert "may go 32 deep" in refusal(table_from, nest(depth), "t", suffix)


@pytest.mark.parametrize(
    "read", [kingsolve.load, read_edition, read_map, read_plan, read_value, kingsolve.replay]
)
def test_a_dict_that_contains_itself_is_refused(read):
    data = {}
    data["about"] = [data, data]
    assert "contains itself" in refusal(read, data)


def test_a_shared_part_counts_each_time():
    part = [0]
    for _ in range(25):
        part = [part, part]
    assert "more than 50,000 values" in refusal(kingsolve.load, EXAMPLE | {"about": {"notes": part}})


@pytest.mark.parametrize(("suffix", "form"), [(".json", '{"a": [%s]}'), (".toml", "a = [%s]")])
@pytest.mark.parametrize("item", ["1.5", '"x"', "{}"])
def test_the_number_of_values_has_a_limit(suffix, form, item):
    assert table_from(form % ",".join([item] * (limits.VALUES - 1)), "t", suffix)
    for count in (limits.VALUES, 4 * limits.VALUES):
        assert "more than 50,000 values" in refusal(table_from, form % ",".join([item] * count), "t", suffix)


@pytest.mark.parametrize(
    "form", ['a = "%s"', "a = '%s'", 'a = """\n"%s""""', "a = '''\n'%s''''", "a = 1 # %s"]
)
def test_punctuation_in_a_text_or_a_comment_does_not_count(form):
    text = form % ("a." * 100 + ",[{=" * 2 * limits.VALUES) + "\nb = 'x'"
    assert table_from(text, "t", ".toml") == tomllib.loads(text)


def test_toml_has_a_size_of_its_own():
    assert "larger than 1 MiB" in refusal(table_from, "a = 1" + "\n" * limits.TOML_BYTES, "t", ".toml")


def test_a_number_too_long_to_print_is_refused():
    assert refusal(table_from, "scores = [0x" + "f" * 5000 + "]", "t").startswith(
        "t: scores[0]: has a number of"
    )


@pytest.mark.parametrize("name", ["p.json", "p.toml"])
def test_the_largest_position_is_within_the_limits(name, tmp_path):
    position = largest_position(["eva", "eli", "corey", "flora", "isaac", "harvey", "thaddeus"])
    rows = [row_letters(row) for row in range(100, 200)]
    position["map"]["rows"] |= {row: [900, 999] for row in rows}
    position["map"]["holes"] = [f"{row}{column}" for row in rows for column in range(900, 1000)]
    assert len(position["map"]["holes"]) == limits.HOLES
    text = json.dumps(position)
    for number in range(limits.CITIES):
        text = text.replace(f'"City {number}"', json.dumps(chr(0x1F600 + number) * 200))
    kingsolve.save(state := kingsolve.load(json.loads(text)), tmp_path / name)
    assert kingsolve.load(tmp_path / name) == state
    assert excess([state.to_dict()] * 3) is None


def test_a_full_discard_pile_that_grows_can_still_be_saved():
    *_, end = walk(kingsolve.load(changed(EXAMPLE, {"market.discard": {"food": limits.TILES}})), 1)
    assert end.market.discard["food"] > limits.TILES and kingsolve.load(end.to_dict()) == end


def test_a_layout_may_not_leave_more_holes_than_a_map_can_list():
    boards = [{"board": {"grid": ".\n" * 100}, "at": at} for at in ("A1", "A999")]
    assert "leave 99,700 holes" in refusal(read_map, {"boards": boards})


def test_a_name_may_not_join_boards_without_end():
    assert "more than 50,000 values" in refusal(read_map, "lakes-1+" * 60_000)


@pytest.mark.parametrize(
    "changes", [MANY, {"factories": MANY}, {"map.holes": list(MANY)}, {"players.0.hold": MANY}]
)
def test_the_search_for_faults_ends_after_a_hundred(changes):
    message = refusal(kingsolve.load, changed(EXAMPLE, changes))
    assert "over 100 faults" in message and message.startswith("position: ") and message.count("\n") == 21


def test_a_step_lists_only_its_first_faults():
    step = {"do": "funds"} | {f"key {number}": 0 for number in range(1000)}
    assert refusal(STATE.copy().apply, step).count("unknown key") == 10


def test_steps_have_a_limit_in_keys_and_in_words():
    turn = {"card": "1a", "steps": [{"do": "funds"}] * (limits.STEPS + 1)}
    assert "may list at most 100" in refusal(read_plan, {"turns": [turn] * 4})
    assert "at most 20,000 characters" in refusal(read_arguments, STATE, ["funds"] * 4000)


def test_open_cards_are_not_tried_without_end(monkeypatch):
    monkeypatch.setattr(limits, "READINGS", 50)
    cards = [{"id": f"c{n}", "order": n, "speed": 0, "diamonds": n} for n in range(limits.CARDS)]
    position = EXAMPLE | {"edition": changed(EDITION, {"cards": cards, "ships.basic.diamonds": [50] * 6})}
    assert kingsolve.check_plan(position, "fly funds / fly funds / fly funds / fly funds").legal
    message = refusal(kingsolve.check_plan, position, "fly funds / fly funds / fly funds / fly build A1")
    assert "name some" in message and "turn 4: cannot build" in message


@pytest.mark.parametrize(
    "call",
    [
        lambda text: kingsolve.load(text),
        lambda text: STATE.seat(text),
        lambda text: STATE.copy().apply({"do": "plan", "card": text}),
        lambda text: kingsolve.solve_round(STATE, text),
        lambda text: read_map(
            {"boards": [{"board": {"grid": ".", "cities": {text: {"name": "a", "wants": "b"}}}}]}
        ),
    ],
)
def test_a_message_quotes_only_so_much(call):
    with pytest.raises(kingsolve.KingsolveError) as caught:
        call("\x1bx" * 50_000)
    assert all(line.isprintable() and len(line) <= LONGEST_LINE for line in str(caught.value).split("\n"))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_file_may_not_name_a_pipe(tmp_path):
    os.mkfifo(pipe := str(tmp_path / "pipe.json"))
    for read, source in [
        (kingsolve.load, EXAMPLE | {"map": pipe}),
        (kingsolve.load, EXAMPLE | {"edition": pipe}),
        (read_map, {"boards": [pipe]}),
        (read_value, pipe),
    ]:
        assert "must be a plain file" in refusal(read, source)
