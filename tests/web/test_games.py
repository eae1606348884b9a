import json
import random

import pytest

import kingsolve
from kingsolve.formats.write import write_file
from kingsolve.session.game import GameSession
from kingsolve.web.files import open_argument
from kingsolve.web.server import running
from kingsolve.web.store import Store
from tests.web.client import Client, Refused


def play(call, game, until, seed=0):
    """Click at random."""
    rng, picks = random.Random(seed), []
    view = call("game_advance", game=game)
    while not until(view):
        picks = [*picks * bool(view["menu"]["trail"]), rng.choice(view["menu"]["options"])["label"]]
        view = call("game_step", game=game, at=view["at"], picks=picks)
        view = call("game_advance", game=game) if view["waits"] else view
    return view


def against(*bots):
    record = kingsolve.GameRecord(kingsolve.new_game(len(bots) + 1, 1))
    record.player = 0
    return GameSession(record, bots, 1).record


def test_a_table_is_followed_to_its_end_in_the_terminals_record(call, store):
    game = call("game_new", players=3, standard=True, seat=1, level=None)["id"]
    view = play(call, game, lambda view: view["is_over"])
    session = GameSession.resume(store.path("games", game))
    assert session.state.scores() == [player["score"] for player in view["table"]["players"]]
    assert kingsolve.load_game(json.loads(call("game_file", game=game)["text"])).state == session.state


def test_nothing_that_is_sent_depends_on_the_bots_face_down_cards(call, store):
    answers = []
    for last_cards in (["2c", "3b", "3c"], ["3c", "2b", "1b"]):
        record = against("greedy")
        for card in ["1a", "1b", "2b", "2c", "2a", *last_cards]:
            record.play({"do": "plan", "card": card})
        write_file(record.to_dict(), store.path("games", game := "00000000"))
        call.received.clear()
        at = call("game_view", game=game)["at"]
        call("review_view", game=game)
        call("review_board", game=game, entry=0, better=False)
        assert call("game_file", game=game)["is_cut"]
        with pytest.raises(Refused, match="no decision"):
            call("review_board", game=game, entry=4, better=False)
        sent = [*call.received]
        draft = call("draft_from_game", game=game)["id"]
        sent += [call("draft_file", draft=draft, part="position"), call("game_undo", game=game, at=at)]
        answers.append(sent)
    assert answers[0] == answers[1]


def test_a_game_goes_on_after_a_restart_and_after_the_terminal(store):
    with running(store, 0) as address:
        game = Client(address)("game_new", players=2, standard=False, seat=0, level=1, seed=1)["id"]
        view = play(Client(address), game, lambda view: "turn 2" in view["status"])
    with running(Store(store.folder), 0) as address:
        call = Client(address)
        assert call("game_view", game=game) == view
        session = GameSession.resume(view["file"])
        session.undo()
        session.record.save(view["file"])
        with pytest.raises(Refused, match="moved on"):
            call("game_step", game=game, at=view["at"], picks=[view["menu"]["options"][0]["label"]])
        assert call("game_view", game=game)["at"] == len(session.record) < view["at"]


@pytest.mark.parametrize("comment", ["", "# mine\n"])
def test_the_commands_game_is_written_in_place_unless_that_would_lose_a_comment(
    call, store, tmp_path, comment
):
    against("greedy").save(file := tmp_path / "game.toml")
    file.write_text(comment + file.read_text())
    game = open_argument(store, str(file)).removeprefix("#/play/")
    call("game_step", game=game, at=0, picks=["Card for turn 1 1a"])
    assert (len(kingsolve.load_game(file)), file.read_text().startswith(comment)) == (
        0 if comment else 1,
        True,
    )
    assert open_argument(store, str(file)) == f"#/play/{game}" and call("game_view", game=game)["at"] == 1
    call("stored_delete", kind="games", id=game)
    assert file.exists() and call("stored_list", kind="games")["items"] == []


@pytest.mark.parametrize("bot", ["py=this.Bot", "mcts:time=11", "best:work=1e9", "best:value=weights.json"])
def test_a_file_chooses_no_code_no_long_search_and_no_other_file(call, bot, capsys):
    game = call.open({"game.json": json.dumps(against("greedy").to_dict() | {"opponents": [bot]})})
    with pytest.raises(Refused, match=r"only in the terminal|opened along with"):
        call("game_advance", game=game)
    assert capsys.readouterr().out == ""  # importing that module prints


def test_a_correction_and_a_hint_are_stored(call, store):
    game = call.open({"game.json": json.dumps(against("greedy").to_dict())})
    call("game_correct", game=game, at=0, text="Blue cash 30")
    cards = [turn["card"] for turn in call("game_hint", game=game)["line"]["turns"]]
    call("game_play_planned", game=game, at=1)
    red, blue = kingsolve.load_game(store.path("games", game)).state.players
    assert (list(red.cards), blue.cash) == (cards, 30)
