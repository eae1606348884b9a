"""Whole games are kept in files of many styles, by editing their text."""

import json
import random
import re

import pytest
import tomli
import tomli_w

import kingsolve
from kingsolve.bots.greedy import Greedy
from kingsolve.formats.position_edit import edited_file
from kingsolve.formats.read import EXAMPLE, open_source
from kingsolve.formats.templates import position_template
from kingsolve.formats.text_edit import edit_text
from kingsolve.game.names import CHARACTERS
from tests.game.games import choose

NAMES = {"edition": "reconstructed-1", "map": "continent-1"}


def inline(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"'{key}'={inline(item)}" for key, item in value.items()) + "}"
    return "[" + ",".join(map(inline, value)) + "]" if isinstance(value, list) else json.dumps(value)


def dotted(table, prefix=""):
    for key, value in table.items():
        if isinstance(value, dict) and value:
            yield from dotted(value, f'{prefix}"{key}" . ')
        else:
            yield f'{prefix}"{key}" = {inline(value)}'


def without_players(data):
    return {key: value for key, value in data.items() if key != "players"}


def inline_tables(data):
    players = [f"  {{ {', '.join(dotted(player))} }}," for player in data["players"]]
    rest = (f"{key} = {inline(value)}" for key, value in without_players(data).items())
    return "\n".join(["players = [", *players, "]", *rest])


def scattered_dotted_keys(data):
    """The keys are shuffled, and [market] stands between the players."""
    data, rng = dict(data), random.Random(0)
    first, *others = (("[[players]]", player) for player in data.pop("players"))
    market = ("[market]", data.pop("market"))
    parts = [
        "\n".join([header, *sorted(dotted(table), key=lambda _: rng.random())])
        for header, table in [("", data), first, market, *others]
    ]
    return "\n".join(parts)


def loose(value, key=""):
    """Every spelling that the manual allows."""
    if isinstance(value, list):
        return [loose(item) for item in value]
    if key == "depots":
        return [at.lower() for at in value]
    if not isinstance(value, dict):
        return f"${value}" if key == "cash" else value
    if key == "cities":
        return dict.fromkeys(value)
    spelt = {"luxuries": "luxury", "to_plan": "To plan"}
    extra = {"Cards": None, "diamonds": 0} if "cash" in value else {}
    return {spelt.get(k, k.swapcase()): loose(v, k) for k, v in value.items()} | extra or []


def numbered(text, mark="#"):
    return "\n".join(f"{line}  {mark} note {n}." for n, line in enumerate(text.split("\n")))


STYLES = {
    "sections.toml": lambda data: numbered(tomli_w.dumps(data)).encode(),
    "inline.toml": lambda data: numbered(inline_tables(data)).replace("\n", "\r\n").encode("utf-8-sig"),
    "dotted.toml": lambda data: numbered(scattered_dotted_keys(data)).encode("utf-16"),
    "one-line.json": lambda data: json.dumps(data).encode(),
    "loose.json": lambda data: numbered(json.dumps(loose(data), indent=1), "//").encode(),
}


def play(path, seed):
    """Play to the end, editing the file after every few steps."""
    rng, state = random.Random(seed), kingsolve.load(path)
    encoding = json.detect_encoding(first := path.read_bytes())
    text = first.decode(encoding)
    comments = sorted(re.findall(r"(?:#|//)[^\r\n]*", text))
    seen = set()
    while not state.is_over:
        old = kingsolve.load(path)
        for _ in range(rng.choice([1, 2, 3, 20])):
            if state.is_over:
                break
            rare = [m for m in state.legal_moves() if m.do == "track" or m.wager]
            if rare and rng.random() < 0.5:
                step = rng.choice(rare)
            elif state.is_chance or rng.random() < 0.15:
                step = choose(state, rng)
            else:
                step = Greedy().choose(state.view(state.to_move), kingsolve.Limits())
            state.apply(step)
            seen.add(step.do)
        new = state.view(rng.randrange(len(state.players))) if rng.random() < 0.3 else state
        path.write_bytes(edited_file(open_source(path, "position"), old, new, str(path)))
        assert kingsolve.load(path).position == new.position
        edited = path.read_bytes().decode(encoding)
        assert sorted(re.findall(r"(?:#|//)[^\r\n]*", edited)) == comments
        assert json.detect_encoding(path.read_bytes()) == encoding
        assert edited.count("\r\n") == (edited.count("\n") if "\r\n" in text else 0)
        assert "reconstructed-1" in edited and "upgrades" not in edited
    assert "ship" in seen


def cast(seed):
    return [CHARACTERS[(seed + 2 * n) % len(CHARACTERS)] for n in range(3)]


@pytest.mark.parametrize("seed", range(15))
def test_a_whole_game_in_any_style(tmp_path, seed):
    name = list(STYLES)[seed % len(STYLES)]
    state = kingsolve.new_game(3, seed, characters=cast(seed) if seed < 14 else None, setup=seed % 2 == 0)
    data = state.to_dict() | NAMES
    if seed % 3:
        del data["market"]["deck"], data["market"]["discard"]
    (path := tmp_path / name).write_bytes(STYLES[name](data))
    play(path, seed)


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_the_encoding_and_the_byte_order_mark_stay(tmp_path, encoding, mark):
    text = mark + EXAMPLE.read_text()
    (path := tmp_path / "game.toml").write_bytes(text.encode(encoding))
    old = kingsolve.load(path)
    edited = edited_file(
        open_source(path, "position"), old, kingsolve.edit_player(old, 0, cash=777), str(path)
    )
    assert edited.startswith(text[:100].encode(encoding)) and "cash = 777".encode(encoding) in edited


def test_a_whole_game_from_the_dealing_of_teams(tmp_path):
    data = kingsolve.new_game(3, standard=True, setup=False).to_dict() | NAMES
    (path := tmp_path / "game.toml").write_bytes(STYLES["dotted.toml"](data))
    play(path, 0)


@pytest.mark.parametrize("characters", [None, ["eva", "sebastian", "eli"]], ids=str)
def test_a_whole_game_in_a_template(tmp_path, characters):
    state = kingsolve.new_game(3, 1, characters=characters)
    (path := tmp_path / "game.toml").write_text(position_template(state, **NAMES))
    play(path, 1)
    assert "room" not in path.read_text()


def test_a_whole_game_in_the_bundled_example(tmp_path):
    (path := tmp_path / "game.toml").write_bytes(EXAMPLE.read_bytes())
    play(path, 2)
    assert "delivered" not in path.read_text()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a = 1  # x\nb = 0x10\n", "a = 22  # x\nb = 0x10\n"),
        ("a = 'x'\n", "a = 'y'\n"),
        ("a = 1  # x\nb = 2\nc = 3\n", "# x\nc = 3\n"),
        ("h = { a = 1, b = 2 } # x", "h = { a = 1 } # x"),
        ("h = { a = 1, b = 2 }", "h = { b = 2 }"),
        ("h = { a = 1 }", "h = {}"),
        ("h = { a = 1, }", "h = { a = 1, b = 2, }"),
        ("h = {\n  a = 1, # x\n  b = 2, # y\n}", "h = {\n  a = 1, # x\n  c = 3,\n  # y\n}"),
        ("h = {}", "h = { a = 1, b = 2 }"),
        ("h.a = 1 # x\nb = 2", "h = {} # x\nb = 2"),
        ("h.a = 1\nb = 2", "h.a = 1\nh.c = 3\nb = 2"),
        ("a = 1\r\nb = 2\n", "a = 1\r\nc = 3\r\nb = 2\n"),
        ("[[p]]\n  a = 1\n\n# x\n[m]\n[[p]]\n", "[[p]]\n  a = 1\n  b = 2\n\n# x\n[m]\n[[p]]\n"),
        ("[[t]]\na = 1\n[m]\n", "[[t]]\na = 1\n\n[[t]]\na = 2\n[m]\n"),
        ("[d.x]\na = 1\n", "[d.x]\na = 1\n\n[d.y]\nb = 2\n"),
        ("a = 1\n[p] # x\nb = 2\n[[p.q]]\nc = 3 # y\n", "a = 1\n# x\n# y\n"),
        ('a = 1\nc = [\n  "#", # x\n  "b", # y\n]\n', "a = 1\n# x\n# y\n"),
        (
            "s = '''\n[x] # y\n'''\nd = 1979-05-27 07:32:00Z\na = 1",
            "s = '''\n[x] # y\n'''\nd = 1979-05-27 07:32:00Z\na = 2",
        ),
    ],
)
def test_only_what_changed_is_rewritten_in_toml(before, after):
    assert edit_text(before, False, tomli.loads(before), tomli.loads(after)) == after


@pytest.mark.parametrize(
    ("before", "new", "after"),
    [
        ('{\n "a": 1 // x\n}', {"a": 1, "b": 2}, '{\n "a": 1, // x\n "b": 2\n}'),
        ('{\n "a": 1,\n}', {"a": 1, "b": 2}, '{\n "a": 1,\n "b": 2,\n}'),
        ('{"a": 1 /* x\n */}', {"a": 1, "b": 2}, '{"a": 1, "b": 2 /* x\n */}'),
        ('{\n "a": /* x */ 1 # y\n}', {}, "{\n /* x */\n # y\n}"),
        ('{"a":1.0}', {"b": "//", "a": 1}, '{"a":1.0, "b": "//"}'),
    ],
)
def test_only_what_changed_is_rewritten_in_json(before, new, after):
    assert edit_text(before, True, {"a": 1}, new) == after
