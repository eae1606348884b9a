import copy
import pickle

import pytest

import kingsolve
from kingsolve import BadInput, IllegalMove
from kingsolve.game.state import kernel_of

from .games import EXAMPLE, lay, walk


@pytest.fixture
def state():
    return kingsolve.load(EXAMPLE)


def test_the_fields_read_as_the_file_does(state):
    assert (state.round, state.phase, state.to_move, state.to_plan) == (2, "planning", 0, 0)
    assert (state.is_chance, state.is_over, state.chances(), state.winners()) == (False, False, [], [])
    red, blue = state.players
    assert (red.cash, red.train, red.ship, red.hold) == (9, 2, "B2", {"food": 1})
    assert blue.depots == {"C4": {"textiles": 1}}
    assert state.market.prices["food"] == 6
    assert state.factories == {"A4": 2, "C2": 3}
    assert (state.cities["Albany"].room, state.cities["Boston"].room) == (4, 5)
    assert (state.map.name, state.edition.name) == ("Three towns", "reconstructed-1")
    assert state.scores() == [19, 24]


def test_the_repr_says_when_who_and_the_scores(state):
    assert repr(state) == "<State round 2, planning, Red to move; Red 19, Blue 24>"
    lay(state, "3b 1a 1b 2b", "1a 1b 2b 2c")
    assert repr(state) == "<State round 2, turn 1, Blue to move; Red 19, Blue 24>"
    assert "start, chance to move" in repr(kingsolve.new_game(2, setup=False))
    *_, end = walk(state, 1)
    assert repr(end).startswith("<State round 5, over; Red ")


def test_a_finished_game_has_winners_and_no_moves(state):
    *_, end = walk(state, 2)
    assert (end.to_move, end.legal_moves()) == (None, [])
    assert end.winners() and all(end.scores()[seat] == max(end.scores()) for seat in end.winners())
    with pytest.raises(IllegalMove, match="the game is over"):
        end.apply({"do": "funds"})


def test_a_player_is_a_seat_or_a_name(state):
    assert [state.seat(player) for player in (None, 1, "1", "Blue")] == [0, 1, 1, 1]
    for stranger in (2, -1, "Green", True, 0.5):
        with pytest.raises(BadInput, match=r"0 \(Red\), 1 \(Blue\)"):
            state.seat(stranger)


@pytest.mark.parametrize("duplicate", [kingsolve.State.copy, copy.copy, copy.deepcopy])
def test_a_copy_is_equal_and_goes_its_own_way(state, duplicate):
    twin = duplicate(state)
    assert twin == state and twin.key == state.key
    lay(twin, "1a")
    assert twin != state and twin.key != state.key
    assert (twin.players[0].cards, state.players[0].cards) == (("1a",), ())


def test_equality_is_of_the_position_not_of_the_way_to_it(state):
    def after(first, second):
        game = lay(state.copy(), "1a 1b 2b 2c", "1a 1b 2b 2c")
        for action in (first, {"do": "funds"}, second):
            game.apply(game.legal_moves()[0])
            game.apply(action)
        return game

    train, funds = {"do": "upgrade", "what": "train"}, {"do": "funds"}
    assert after(train, funds) == after(funds, train) != after(funds, funds)
    assert after(train, funds).key == after(funds, train).key


def test_names_maps_and_editions_count_in_equality(state):
    renamed, remapped, reprinted = (state.to_dict() for _ in range(3))
    renamed["players"][0]["name"] = "Rose"
    remapped["map"]["factories"]["A4"] = "food"
    reprinted["edition"]["upgrades"]["train"][0] += 1
    assert all(kingsolve.load(other) != state for other in (renamed, remapped, reprinted))
    assert state != state.to_dict()
    with pytest.raises(TypeError):
        hash(state)  # it changes in place; key is its hash


def test_an_illegal_move_names_its_rule_and_changes_nothing(state):
    before = lay(state, "1a").copy()
    with pytest.raises(IllegalMove, match=r"cannot lay card 1a: .* once a round"):
        lay(state, "1a")
    assert state == before and state.to_dict() == before.to_dict()


@pytest.mark.parametrize(("players", "standard"), [(2, False), (4, True), (7, True)])
def test_pickles_and_files_bring_back_any_decision(players, standard, tmp_path):
    phases = set()
    start = kingsolve.new_game(players, standard=standard, setup=False)
    for number, state in enumerate(walk(start, players)):
        if number % 40 and state.phase in phases:
            continue
        phases.add(state.phase)
        for seen in (state, state.view(players - 1)):
            twins = [pickle.loads(pickle.dumps(seen))]
            for path in (tmp_path / "game.json", tmp_path / "game.toml"):
                kingsolve.save(seen, path)
                twins.append(kingsolve.load(path))
            for twin in twins:
                assert twin == seen and twin.key == seen.key and twin.to_plan == seen.to_plan
                assert twin.legal_moves() == seen.legal_moves()
    assert {"opening", "market", "planning", "turn", "over"} <= phases


@pytest.mark.parametrize(
    ("honest", "tampered", "field"),
    [(b"K\xdd", b"J\xff\xff\xff\xff", r"players\[0\].cash"), (b"D1", b"Z9", r"players\[0\].ship")],
)
def test_a_tampered_pickle_is_refused(state, honest, tampered, field):
    data = state.to_dict()
    data["players"][0] |= {"cash": 0xDD, "ship": "D1"}
    pickled = pickle.dumps(kingsolve.load(data), protocol=3)
    assert pickled.count(honest) == 1
    with pytest.raises(BadInput, match=field):
        pickle.loads(pickled.replace(honest, tampered))


def test_saving_needs_a_known_suffix_and_a_folder(state, tmp_path):
    with pytest.raises(BadInput, match=r"must end in \.json or \.toml"):
        kingsolve.save(state, tmp_path / "game.txt")
    with pytest.raises(BadInput, match="cannot be written"):
        kingsolve.save(state, tmp_path / "missing" / "game.json")
    assert list(tmp_path.iterdir()) == []


def test_chances_add_up_to_one():
    draws = [state for state in walk(kingsolve.new_game(3, standard=True, setup=False), 5) if state.is_chance]
    assert len(draws) >= 18
    for state in draws:
        assert state.to_move is None
        assert [step for step, _ in state.chances()] == state.legal_moves()
        assert sum(probability for _, probability in state.chances()) == pytest.approx(1)


@pytest.mark.parametrize(("players", "most"), [(4, 1536), (7, 2048)])
def test_a_state_is_small(players, most):
    assert kernel_of(kingsolve.new_game(players, 1, standard=True)).size <= most
