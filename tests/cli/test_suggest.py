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
