import json

import pytest

import kingsolve
from kingsolve.game.names import CHARACTERS
from kingsolve.puzzles import list_puzzles
from kingsolve.puzzles.positions import TEACHING
from tests.puzzles.test_puzzle import FIRST, FULL_HOLD, best
from tests.rules.known_cases import CASES


def test_list_filters(run):
    found = run("puzzle", "list", "--theme", "ability", "--character", "Eva", "--json").json["puzzles"]
    assert [one["id"] for one in found] == [x.id for x in list_puzzles(themes=["ability"], character="eva")]
    assert found[0].keys() >= {"id", "difficulty", "themes"}
    assert FIRST.id in run("puzzle", "list", "--difficulty", 1).out


def test_show_gives_a_position_that_solve_and_check_take(run, file, tmp_path):
    shown = run("puzzle", "show", FIRST.id, "--json", "--svg", tmp_path / "board.svg").json
    assert "<svg" in (tmp_path / "board.svg").read_text()
    assert "rows" in shown["position"]["map"] and "cards" in shown["position"]["edition"]
    solved = run("solve", file(shown["position"]), "--objective", shown["objective"], "--json").json
    assert solved["value"] == shown["optimum"]
    assert run("puzzle", "check", FIRST.id, file(solved, "plan.json")).status == 0
    assert run("check", FIRST.path, file(run("puzzle", "solve", FIRST.id, "--json").json)).status == 0
    assert f"which is {shown['optimum']}." in run("puzzle", "show", FIRST.id).out


def test_the_shown_position_keeps_the_objective(run, file):
    for_cash = next(one for one in list_puzzles() if one.objective == "cash")
    shown = run("puzzle", "show", for_cash.id, "--json").json
    solved = run("solve", file(shown["position"]), "--engine", "search", "--json").json
    assert (solved["objective"], solved["value"]) == ("cash", shown["optimum"])


def test_show_tells_the_cards_and_the_ability(run):
    for character in CHARACTERS:
        out = run("puzzle", "show", list_puzzles(character=character)[0].id).out
        assert "2b 2c: speed 2 | 2a: speed 2, 1 diamond" in out and "special: " in out
        assert ("plays no part" in out) == (character in ("harvey", "reginald", "sebastian"))
    assert "special" not in run("puzzle", "show", list_puzzles(character="none")[0].id).out


def test_hints_come_by_level(run):
    assert len(run("puzzle", "hint", FULL_HOLD, "--json").json["hints"]) == 1
    assert "Hint 2 of 4: A best plan ships" in run("puzzle", "hint", FULL_HOLD, "--level", 2).out


def test_check_says_how_far_a_plan_falls_short(run):
    short = run("puzzle", "check", FULL_HOLD, best("3c fly B4, funds\n1b fly C5, load 3, funds"), "--json")
    assert (short.status, short.json["solved"], short.json["value"], short.json["optimum"]) == (
        1,
        False,
        44,
        45,
    )
    illegal = run("puzzle", "check", FULL_HOLD, best("3c fly B4, funds\n1b fly C5, load 9, funds"))
    assert (illegal.status, illegal.out[:16]) == (1, "Illegal: turn 3:")


def test_generate_on_a_users_map_then_prove(run, file, tmp_path):
    folder = tmp_path / "mine"
    made = run("puzzle", "generate", "--output", folder, "--count", 1, "--map", file(TEACHING[1]), "--json")
    [name] = [one["id"] for one in made.json["puzzles"]]
    assert (made.status, made.err.startswith(f"1 of 1: {name}")) == (0, True)
    assert json.loads((folder / f"{name}.json").read_text())["map"]["name"] == "Long line"
    proved = run("puzzle", "prove", "--folder", folder, "--json")
    assert (proved.status, proved.json["proved"]) == (0, 1)
    assert run("puzzle", "prove", FULL_HOLD).status == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["show", FIRST.id[:-1]], f"did you mean '{FIRST.id}'"),
        (["list", "--theme", "jetison"], "did you mean 'jettison'"),
        (["list", "--character", "eve"], "did you mean 'eva'"),
        (["list", "--folder", FULL_HOLD], "is not a folder"),
        (["prove", "--folder", FULL_HOLD.parent], "has no puzzles"),
        (["generate", "--output", FULL_HOLD], "cannot be made a folder"),
        (["generate", "--output", FULL_HOLD, "--players", 9], "players: 9"),
    ],
)
def test_bad_input_is_named(run, arguments, cause):
    refused = run("puzzle", *arguments)
    assert (refused.status, refused.out) == (2, "")
    assert cause in refused.err


@pytest.fixture
def laid():
    """Both players have laid their cards, and no seat is named as the user's."""
    state = kingsolve.load(FULL_HOLD)
    for card in ("1a", "1b", "2b", "2c", "3b", "4a", "3c", "5a"):
        state.apply({"do": "plan", "card": card})
    return {k: v for k, v in state.to_dict().items() if k not in ("to_plan", "viewer")}


@pytest.mark.parametrize(
    ("keys", "flags", "seen"),
    [({}, [], ""), ({"to_plan": 0}, [], "Red"), ({"to_plan": 0}, ["--player", "Blue"], "Blue")],
)
def test_show_gives_face_down_cards_only_to_their_owner(run, file, tmp_path, laid, keys, flags, seen):
    path, picture = file(laid | keys), tmp_path / "board.svg"
    players = run("puzzle", "show", path, *flags, "--json", "--svg", picture).json["position"]["players"]
    text = run("puzzle", "show", path, *flags).out
    for player, cards in zip(players, ("1a 1b 2b 2c", "3b 4a 3c 5a"), strict=True):
        shown = [" ".join(player["cards"]) == cards, cards in text, cards in picture.read_text()]
        assert shown == [player["name"] == seen] * 3


def test_a_rivals_round_is_not_solved_unasked(run, file, laid):
    path = file(laid | {"viewer": 1})
    refused = run("puzzle", "hint", path, "--level", 4)
    assert (refused.status, refused.out) == (2, "")
    assert "face-down cards of Red" in refused.err
    assert run("puzzle", "hint", path, "--player", "Red").status == 0


def test_a_limit_ends_the_proof_with_what_is_known(run):
    hard = CASES / "hard" / "isaac-4p-round4.json"
    result = run("puzzle", "show", hard, "--time-limit", 0.2)
    assert (result.status, result.out) == (1, "")
    assert "the limit came before a proof: the optimum is between" in result.err


def test_the_text_and_the_picture_state_the_whole_problem(run, tmp_path):
    shown = run("puzzle", "show", "3aswr7", "--svg", tmp_path / "p.svg").out
    words = (
        "You are Red (Corey)",
        "47",
        "rivals do nothing",
        "5a 5b: speed 5",
        "passes one good",
        "Train 3: $5",
    )
    for text in (shown, (tmp_path / "p.svg").read_text()):
        assert [each for each in words if each not in text] == []


def test_the_course_names_puzzles_to_play(run):
    assert "kingsolve puzzle play dhvhuc" in run("puzzle", "course").out
    assert len(json.loads(run("puzzle", "course", "--json").out)["lessons"]) == 15


def test_update_stores_the_computed_difficulty(run, tmp_path):
    keys = json.loads(FIRST.path.read_text())
    (path := tmp_path / "a.json").write_text(
        json.dumps(keys | {"puzzle": keys["puzzle"] | {"difficulty": 5}})
    )
    assert run("puzzle", "prove", path).status == 1
    assert run("puzzle", "prove", path, "--update").status == 0
    assert json.loads(path.read_text()) == keys
