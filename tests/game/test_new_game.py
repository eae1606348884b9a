import random

import numpy as np
import pytest

import kingsolve
from kingsolve import BadInput, new_game
from kingsolve.formats.write import write_file
from kingsolve.game.names import TEAM_OF

from .games import EXAMPLE


@pytest.mark.parametrize("players", range(2, 8))
def test_a_new_game_stands_at_the_first_planning(players):
    state = new_game(players, seed=players)
    assert (state.round, state.phase, state.to_move, len(state.players)) == (1, "planning", 0, players)
    assert sum(state.market.face_up.values()) == 3
    assert set(state.factories.values()) == {1}
    for player in state.players:
        assert (player.cash, player.character, list(player.depots)) == (12, None, [player.ship])


def test_the_map_grows_with_the_players():
    assert [len(new_game(players, 1).cities) for players in range(2, 8)] == [15, 25, 25, 35, 35, 35]


def test_a_seed_repeats_a_game_and_leaves_the_global_stream_alone():
    before = random.getstate()
    assert new_game(4, 1) == new_game(4, 1) != new_game(4, 2)
    assert new_game(4, -(10**30)) == new_game(4, -(10**30))
    assert len({new_game(4).key for _ in range(5)}) > 1
    assert random.getstate() == before


def test_characters_sit_in_the_order_given():
    harvey, eva = new_game(2, 1, characters=["harvey", "eva"]).players
    assert (harvey.character, len(harvey.depots), eva.team, eva.tokens) == ("harvey", 2, "sphinx", 5)
    assert new_game(2, 1, characters=("eli", "reginald")).players[1].cash == 20


def test_the_standard_game_deals_each_seat_a_different_team():
    assert len({TEAM_OF[player.character] for player in new_game(7, 1, standard=True).players}) == 7


@pytest.mark.parametrize(
    ("options", "phase"),
    [({}, "start"), ({"standard": True}, "teams"), ({"characters": ["eva", "eli"]}, "opening")],
)
def test_set_up_can_be_left_to_the_caller(options, phase):
    state = new_game(2, setup=False, **options)
    assert state.phase == phase and not any(player.depots for player in state.players)


def test_a_map_and_an_edition_are_names_dicts_files_or_objects(tmp_path):
    example = kingsolve.load(EXAMPLE)
    edition = example.edition.to_dict() | {"name": "rich", "money": {"start": 30}}
    write_file(edition, tmp_path / "rich.toml")
    state = new_game(2, 1, map=example.map, edition=tmp_path / "rich.toml")
    assert (state.map.name, state.players[0].cash) == ("Three towns", 30)
    assert state == new_game(2, 1, map=example.map.to_dict(), edition=edition)
    assert len(new_game(2, 1, map="continent-large-1").cities) == 35


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *(({"players": players}, "players: .* from 2 to 7") for players in (1, 8, "4", 2.5, True)),
        ({"seed": 1.5}, "seed: 1.5"),
        ({"characters": ["eva"]}, "2 players need a list of 2"),
        ({"characters": "ab"}, "2 players need a list of 2"),
        ({"characters": ["eva", "isac"]}, "did you mean 'isaac'"),
        ({"characters": ["eva", "victor"]}, "team"),
        ({"map": "continent-2"}, "did you mean 'continent-1'"),
        ({"edition": "missing.toml"}, "neither a bundled edition nor a file"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(BadInput, match=message):
        new_game(**options)


def test_a_map_needs_a_link_for_each_opening_depot():
    with pytest.raises(BadInput, match="link"):
        new_game(3, map=kingsolve.load(EXAMPLE).map)


def test_numpy_values_mean_what_plain_ones_do():
    state = kingsolve.new_game(2, 7, characters=["eva", "eli"])
    twin = kingsolve.new_game(np.int8(2), 7.0, characters=np.array(["eva", "eli"]), setup=np.True_)
    assert twin == state and type(twin.seat(np.float32(1))) is int
    assert state.view(np.int64(1)).to_plan == 1 and state.perft(np.uint8(2)) == state.perft(2.0) > 1
    assert kingsolve.edit(state, round=np.int64(2), to_plan=1.0) == kingsolve.edit(state, round=2, to_plan=1)
    options = {"player": 1, "best": 2, "threads": 1, "seed": 3, "work": 500}
    as_floats = {key: np.float64(value) for key, value in options.items()}
    best = kingsolve.solve_round(state, engine="search", **options)
    assert kingsolve.solve_round(state, engine="search", assist=np.True_, **as_floats) == best


@pytest.mark.parametrize(
    "keys",
    [{"standard": "false"}, {"setup": "no"}, {"characters": np.array("eva")}, {"characters": np.eye(2)}],
)
def test_what_only_looks_like_a_flag_or_a_list_is_refused(keys):
    with pytest.raises(kingsolve.BadInput, match=next(iter(keys))):
        kingsolve.new_game(**keys)
