import kingsolve
from kingsolve.formats.read import EXAMPLE
from tests.game.games import EXAMPLE as SMALL


def test_the_bundled_example_is_a_game_of_real_size():
    state = kingsolve.load(EXAMPLE)
    assert (len(state.players), state.phase, state.map.name) == (4, "planning", "continent-medium-1")


def test_suggest_without_a_file_delivers_on_the_bundled_example(run):
    result = run("suggest", "--json", "--seed", 1, "--work", 200_000)
    assert (result.status, result.err) == (0, "")
    assert {"player", "turns", "seconds", "alternatives", "found_by"} <= set(result.json)
    assert kingsolve.check_plan(EXAMPLE, result.json).legal
    assert "ship" in [step["do"] for turn in result.json["turns"] for step in turn["steps"]]


def test_suggest_prints_a_list_for_the_player_who_asks(run):
    result = run("suggest", SMALL, "--player", "Blue", "--work", 20_000, "--threads", 2)
    assert result.status == 0 and result.out.startswith("Blue, round 2")
    assert "4. Card " in result.out and "Found by " in result.out


def test_suggest_gives_one_step_at_any_decision(run, tmp_path):
    path = tmp_path / "game.json"
    assert run("new", "--players", 2, "--characters", "eva,eli", "--no-setup", "--output", path).status == 0
    step = run("suggest", path, "--move", "--level", 3, "--work", 20_000, "--json").json
    assert kingsolve.Step.from_dict(step) in kingsolve.load(path).legal_moves() and step["do"] == "place"


def test_suggest_takes_what_ifs_and_a_number_of_plans(run):
    plan = run("suggest", "--work", 60_000, "--best", 2, "--fix-card", "1=5a", "--no-building", "--json").json
    assert [each["turns"][0]["card"] for each in (plan, *plan["alternatives"])] == ["5a", "5a"]
    refused = run("suggest", SMALL, "--keep-cash", 1000, "--work", 10**6, "--json")
    assert (refused.status, refused.json["status"]) == (1, "impossible")


def test_in_set_up_suggest_ranks_the_options(run, tmp_path):
    path = tmp_path / "game.json"
    run("new", "--players", 2, "--characters", "eva,eli", "--no-setup", "--output", path)
    options = run("suggest", path, "--work", 50_000, "--json").json["options"]
    assert [option["steps"][0]["do"] for option in options] == ["place"] * 3
    assert run("suggest", path, "--work", 50_000).out.startswith("1. ")
    assert run("suggest", path, "--no-building").status == 2


def test_evaluate_reads_cards_and_what_suggest_prints(run, file):
    found = run("evaluate", SMALL, "1a,1b,2b,2c", "--work", 20_000, "--json").json
    assert [turn["card"] for turn in found["turns"]] == ["1a", "1b", "2b", "2c"]
    assert found["points_lost"] >= 0 and found["best"]["win_chance"] >= found["win_chance"]
    again = run("evaluate", SMALL, file(found["best"]), "--work", 20_000)
    assert again.status == 0 and "chance of winning" in again.out
    illegal = run("evaluate", SMALL, "1a,1a,2b,2c", "--json")
    assert (illegal.status, illegal.json["legal"]) == (1, False)
