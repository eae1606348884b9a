import pytest

from kingsolve.formats.read import read_file
from kingsolve.formats.values import read_value
from tests.rules.tables import MAP


@pytest.fixture
def fit(run, file):
    small = ["--games", 3, "--generations", 1, "--players", 2, "--map", file(MAP, "map.json")]
    return lambda *arguments: run("fit", *small, *arguments)


def test_the_file_is_read_back_and_jobs_change_nothing(fit, tmp_path):
    one, two = tmp_path / "one.json", tmp_path / "two.toml"
    said, printed = fit(one, "--name", "Mine"), fit(two, "--name", "Mine", "--jobs", 2, "--json")
    assert (said.status, printed.status) == (0, 0)
    assert f"Wrote {one}" in said.out
    assert read_file(one) == read_file(two)
    assert printed.json == read_file(one)["fit"]
    assert read_value(two).name == "Mine"


def test_a_file_can_be_refitted_in_place(fit, tmp_path):
    path = tmp_path / "value.json"
    fit(path)
    before = read_value(path).weights
    assert fit(path, "--start", path).status == 0
    assert read_value(path).weights != before


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["value.csv"], ".json"),
        (["missing/value.json"], "missing"),
        (["value.json", "--start", "fitted-0"], "fitted-0"),
        (["value.json", "--players", 8], "--players"),
        (["value.json", "--games", 10**6], "games"),
    ],
)
def test_bad_input_writes_nothing(fit, tmp_path, monkeypatch, arguments, words):
    monkeypatch.chdir(tmp_path)
    result = fit(*arguments)
    assert (result.status, result.out) == (2, "")
    assert words in result.err
    assert [path.name for path in tmp_path.iterdir()] == ["map.json"]
