import json
import pickle
import re
from dataclasses import replace
from functools import cache
from itertools import pairwise
from xml.etree import ElementTree

import pytest

import kingsolve
from kingsolve import Plan, Step, Turn
from kingsolve.cli import main
from kingsolve.draw.board import RAIL
from kingsolve.draw.scene import Scene
from kingsolve.draw.svg import board_svg
from kingsolve.draw.terminal import board_text, map_lines
from kingsolve.formats.plans import read_plan
from kingsolve.formats.read import DATA, bundled_names, read_file
from kingsolve.game.map import Link, distance
from kingsolve.game.names import CHARACTERS, GOODS, PHASES
from kingsolve.game.step_keys import PLAN_STEPS
from kingsolve.notation.inputs import complete_plan
from tests.draw.labels import SVG, faults, texts
from tests.game.games import ANSWERS, CASES, EXAMPLE, lay, walk
from tests.game.largest import largest_position

WRITTEN = read_plan(ANSWERS["example.toml"]["score"]["plan"])  # it has no paths
PLAN = complete_plan(kingsolve.load(EXAMPLE), WRITTEN)
ANSI = re.compile(r"\x1b\[[\d;]*m")


@pytest.fixture
def state():
    return kingsolve.load(EXAMPLE)


def renamed(state, names):
    text = json.dumps(state.to_dict())
    for old, new in names.items():
        text = text.replace(f'"{old}"', json.dumps(new))
    return kingsolve.load(json.loads(text))


@cache
def known_plans():
    return [
        (name, read_plan(answer["plan"]))
        for name, answers in ANSWERS.items()
        for answer in answers.values()
        if isinstance(answer, dict) and "plan" in answer
    ]


def case_with(do):
    state, plan = next(
        (kingsolve.load(CASES / name), plan)
        for name, plan in known_plans()
        if any(step.do == do for turn in plan.turns for step in turn.steps)
    )
    return state, complete_plan(state, plan)


def test_the_measure_finds_a_label_that_overlaps_or_is_cut(state):
    picture = board_svg(state)
    assert faults(picture) == []
    assert faults(picture.replace(">Albany<", ">Albany upon the Hudson and beyond<"))
    assert faults(picture.replace(">Market<", f">{'Market' * 9}<"))


def test_the_picture_has_the_position_and_the_plan(state):
    found = texts(board_svg(state, PLAN))
    assert {*state.map.hexes, *state.cities, "$9, score 19", "$6 food, 1 tile", "Card 3c", "+1"} <= set(found)
    assert found[found.index("Albany") :][:3] == ["Albany", "<textiles>", "4"]
    assert "Card 3c" not in texts(board_svg(state))
    shapes = [path.get("d") for path in ElementTree.fromstring(board_svg(state)).find(SVG + "defs")]
    assert len(set(shapes)) == len(GOODS)


def test_flights_and_deliveries_follow_the_plan(state):
    found = Scene(state.position, PLAN)
    stops = [(leg.turn, leg.hexes[-1]) for leg in found.flights]
    assert stops == [(1, "A4"), (2, "D4"), (3, "B2"), (3, "C2"), (4, "B2")]
    assert [len(leg.hexes) - 1 for leg in found.flights] == [2, 3, 3, 1, 1]
    assert [" ".join(leg.hexes) for leg in found.deliveries] == ["D4 C4 B3 B2 B1", "B2 B3 C4 D4 D5"]


@pytest.mark.parametrize("do", PLAN_STEPS)
def test_every_kind_of_step_is_drawn(do):
    state, plan = case_with(do)
    picture, found = board_svg(state, plan), Scene(state.position, plan)
    assert faults(picture) == []
    for leg in (*found.flights, *found.deliveries):
        assert all(distance(*pair) == 1 for pair in pairwise(leg.hexes))
    step = next(step for turn in plan.turns for step in turn.steps if step.do == do)
    words = str(step).partition(" seat")[0]
    assert words.lower() in " ".join(texts(picture)).lower() and words in board_text(state, plan)


def test_a_delivery_may_end_at_a_depot(state):
    relay = Step("ship", source="D4", good="food", count=1, via=(), to="B2")
    [leg] = Scene(state.position, Plan(0, (Turn("1a", (relay,)),))).deliveries
    assert leg.hexes == ("D4", "C4", "B3", "B2")


def test_evas_track_is_rail_once_it_is_laid():
    state, plan = case_with("track")
    step = next(step for turn in plan.turns for step in turn.steps if step.do == "track")
    track = Link(step.cities, step.hexes)
    assert Scene(state.position, plan).new_rails[0][1:-1] == track.hexes
    data = state.to_dict()
    data["players"][plan.player]["tokens"] -= len(track.hexes)
    laid = kingsolve.load(data | {"tracks": [track.to_dict()]})

    def rails(picture):
        return re.search(r'd="([^"]*)"[^>]*stroke-dasharray="7 7"', picture)[1].count("M")

    def joints(state):
        return len(re.findall(r"[-/\\]", "".join(map_lines(Scene(state.position)))))

    assert rails(board_svg(laid)) == rails(board_svg(state)) + 1 and joints(laid) > joints(state)


def test_every_phase_is_drawn():
    seen = {}
    for standard in (False, True):
        for state in walk(kingsolve.new_game(2, standard=standard, setup=False), 1):
            seen[state.phase] = state
    poor = kingsolve.load(EXAMPLE).to_dict()
    poor["players"][0] |= {"cash": 0, "depots": {"B2": {"food": 90, "textiles": 90}}}
    seen["upkeep"] = next(state for state in walk(kingsolve.load(poor), 1) if state.phase == "upkeep")
    seen["reveal"] = lay(lay(kingsolve.load(EXAMPLE), "1a 1b 2b 2c").view(0), "? ? ? ?")
    assert {state.phase for state in seen.values()} == set(PHASES)
    for state in seen.values():
        assert faults(board_svg(state)) == [] and "Prices" in board_text(state)
    assert texts(board_svg(seen["teams"]))[0] == "Set-up" and texts(board_svg(seen["over"]))[0].startswith(
        "Game over"
    )


def test_a_rivals_face_down_cards_stay_hidden(state):
    seen = lay(state, "1a 1b 2b 2c", "2a 3a 3b 3c")
    for shown in (" ".join(texts(board_svg(seen, Plan(0, ())))), board_text(seen, Plan(0, ()))):
        assert "1a 1b 2b 2c" in shown and "? ? ?" in shown and "3b" not in shown


@pytest.mark.parametrize("players", [2, 4, 7])
def test_no_label_overlaps_in_a_played_game(players):
    game = walk(kingsolve.new_game(players, seed=players, standard=True), players)
    state = next(state for state in game if state.round == 3 and state.phase == "planning")
    plan = kingsolve.suggest_plan(state, work=2000, level=1, seed=1)
    assert faults(board_svg(state)) == faults(board_svg(state, plan)) == []


def test_no_label_overlaps_at_every_limit():
    state = kingsolve.load(largest_position(CHARACTERS[::2]))
    assert faults(board_svg(state)) == []
    assert max(map(len, map_lines(Scene(state.position), width=80))) <= 80


@pytest.mark.parametrize("players", range(2, 8))
def test_no_label_overlaps_on_a_crowded_hex(state, players):
    data = state.to_dict()
    data["players"] = [{"cash": 1, "ship": "B2"} for _ in range(players)]
    data["players"][0]["depots"] = {"B2": dict.fromkeys(GOODS[: players - 1], 12)}
    data["cities"] = {"Albany": {"tile": "food", "room": 0}, "Boston": {"tile": "food", "room": 2}}
    data["market"] = {"prices": data["market"]["prices"]}
    steps = [Step("ship", source="C4", good="food", count=1, to=to) for to in ("B2", "Boston", "Albany")]
    plan = Plan(0, (Turn("1a", (Step("fly", to="B2"), *steps)),) * min(players - 1, 4))
    assert faults(board_svg(kingsolve.load(data), plan)) == []


@pytest.mark.parametrize(
    "name",
    ["</text><script>alert(1)</script>", '"&amp;]]>', "W" * 40, "Salt Lake City", "東京都千代田区", "\uffff"],
)
def test_a_name_stays_text_and_whole(state, name):
    picture = board_svg(renamed(state, {"Albany": name, "Red": name}))
    tags = {element.tag.removeprefix(SVG) for element in ElementTree.fromstring(picture).iter()}
    assert tags <= {"svg", "title", "defs", "g", "path", "rect", "text", "use"}
    whole = name.replace(" ", "").replace("\uffff", "\\uffff")
    assert "".join(texts(picture)).replace(" ", "").count(whole) == 2
    assert faults(picture) == []


def test_the_terminal_board(state):
    assert map_lines(Scene(state.position))[:9] == [
        "    1    2    3    4    5",
        "A   .    .    .   t2@B  .",
        "",
        "B    [t4]-#R@R-[l5]  .    .",
        "                  \\",
        "C   .    f3   .    #B   .",
        "                     \\",
        "D     .    .    .    D4--[f5]",
        "      1    2    3    4    5",
    ]
    coloured = board_text(state, PLAN, colour=True)
    assert ANSI.search(coloured) and ANSI.sub("", coloured) == board_text(state, PLAN)


def test_strips_hold_every_cell_once():
    state = kingsolve.new_game(7, seed=1)

    def cells(width):
        rows = (line[3:] for line in map_lines(Scene(state.position), width=width)[:-2] if line[:1].isalpha())
        return sorted(re.findall(r"[^\s-]+", " ".join(rows)))

    assert cells(60) == cells(None) and len(cells(None)) == len(state.map.hexes)


def test_to_svg_takes_files_and_refuses_an_illegal_plan(state):
    assert kingsolve.to_svg(EXAMPLE, WRITTEN.to_dict()) == board_svg(state, PLAN)
    with pytest.raises(kingsolve.IllegalMove, match="turn 1"):
        kingsolve.to_svg(state, replace(PLAN, turns=PLAN.turns[::-1]))
    with pytest.raises(kingsolve.IllegalMove, match="Z9"):
        kingsolve.to_svg(state, replace(PLAN, turns=(Turn("2b", (Step("fly", to="Z9"),)), *PLAN.turns[1:])))


def test_states_and_answers_draw_themselves(state):
    assert state._repr_svg_() == board_svg(state)
    solution = kingsolve.solve_round(state, engine="search", best=2)
    answers = [solution, *solution.alternatives, kingsolve.suggest_plan(state, work=2000, level=1, seed=1)]
    pictures = [board_svg(state, answer) for answer in answers]
    lay(state, "1a")  # an answer keeps the position that it was asked about
    for answer, picture in zip(answers, pictures, strict=True):
        twin = pickle.loads(pickle.dumps(answer))
        assert twin == answer == replace(answer, _start=None) and hash(twin) == hash(answer)
        assert twin._repr_svg_() == answer._repr_svg_() == picture
        assert "_start" not in f"{answer.to_dict()} {answer!r}"


@pytest.mark.parametrize("name", bundled_names("board"))
def test_show_draws_a_single_board_with_all_its_rail(name, tmp_path, capsys):
    file, picture = DATA / "boards" / f"{name}.toml", tmp_path / "board.svg"
    typed = read_file(file)
    assert main(["show", str(file), "--svg", str(picture)]) == 0
    text, svg = capsys.readouterr().out, picture.read_text(encoding="utf-8")
    for city in typed.get("cities", {}).values():
        assert city["name"] in text and f">{city['name'].split()[0]}" in svg
    [rail] = re.findall(rf'<path d="([^"]*)" fill="none" stroke="{RAIL}"', svg)
    assert rail.count("M") == len(re.findall(r"[nsew]+-[nsew]+", typed["grid"]))


def test_show_draws_a_board_whose_rail_does_not_connect_yet(tmp_path):
    (board := tmp_path / "board.toml").write_text('grid = [". . .", ". w-e .", ". . ."]')
    assert main(["show", str(board)]) == 0


def test_show_draws_a_map_whose_rail_does_not_connect_yet(tmp_path, capsys):
    layout = tmp_path / "map.toml"
    layout.write_text('boards = [{ board = "lakes-1", at = "A3" }, { board = "gulf-1", at = "A20" }]')
    assert main(["show", str(layout)]) == 0
    assert {"Chicago", "Memphis"} <= set(capsys.readouterr().out.split())
    assert main(["show", str(layout), "--player", "0"]) == 2
