import kingsolve
from tests.formats.samples import EDITION, MAP


def test_new_prints_the_position_written_out(run):
    result = run("new", "--players", 4, "--seed", 1)
    assert (result.status, result.err) == (0, "")
    assert result == run("new", "--players", 4, "--seed", 1, "--json")
    assert kingsolve.load(result.json) == kingsolve.new_game(4, seed=1)
    assert {"rows", "cities", "factories", "links"} <= set(result.json["map"])
    assert len(result.json["edition"]["cards"]) == 12


def test_characters_are_given_or_dealt(run):
    given = run("new", "--players", 2, "--characters", "ISAAC, eva").json["players"]
    assert [player["character"] for player in given] == ["isaac", "eva"]
    assert all(player["character"] for player in run("new", "--players", 3, "--standard").json["players"])


def test_a_map_and_an_edition_come_from_files(run, file):
    edition = file(EDITION | {"money": {"start": 30}}, "edition.json")
    position = run("new", "--players", 2, "--map", file(MAP), "--edition", edition).json
    assert (position["map"]["name"], position["players"][0]["cash"]) == ("Three towns", 30)


def test_output_goes_to_a_file(run, tmp_path):
    assert run("new", "--players", 2, "--seed", 3, "--output", tmp_path / "game.toml") == (0, "", "")
    assert kingsolve.load(tmp_path / "game.toml") == kingsolve.new_game(2, seed=3)
    printed = run("new", "--players", 2, "--output", tmp_path / "game.json", "--json").json
    assert kingsolve.load(printed) == kingsolve.load(tmp_path / "game.json")
