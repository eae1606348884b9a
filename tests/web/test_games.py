import json
import random

import pytest

import kingsolve
from kingsolve.formats.write import write_file
from kingsolve.session.game import GameSession
from kingsolve.session.narration import status_line
from kingsolve.session.opponents import Opponents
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
        view = call("game_step", game=game, revision=view["revision"], picks=picks)
        view = call("game_advance", game=game) if view["waits"] else view
    return view


def change(call, method, game, **params):
    return call(method, game=game, revision=call("game_view", game=game)["revision"], **params)


def against(*bots, seed=1):
    record = kingsolve.GameRecord(kingsolve.new_game(len(bots) + 1, 1))
    record.player = 0
    return GameSession(record, bots, seed).record


def test_a_table_is_followed_to_its_end_in_the_terminals_record(call, store):
    game = call("game_new", players=3, standard=True, seat=1, level=None)["id"]
    view = play(call, game, lambda view: view["is_over"])
    session = GameSession.resume(store.path("games", game))
    assert session.state.scores() == [player["score"] for player in view["table"]["players"]]
    assert kingsolve.load_game(json.loads(call("game_file", game=game)["text"])).state == session.state


def test_nothing_that_is_sent_depends_on_the_bots_face_down_cards_or_the_seed(call, store):
    answers = []
    for seed, last_cards in enumerate((["2c", "3b", "3c"], ["3c", "2b", "1b"])):
        record = against("greedy", seed=seed)
        for card in ["1a", "1b", "2b", "2c", "2a", *last_cards]:
            record.play({"do": "plan", "card": card})
        write_file(record.to_dict(), store.path("games", game := "00000000"))
        call.received.clear()
        revision = call("game_view", game=game)["revision"]
        call("review_view", game=game)
        call("review_board", game=game, entry=0, better=False)
        assert call("game_file", game=game)["is_cut"]
        with pytest.raises(Refused, match="no decision"):
            call("review_board", game=game, entry=4, better=False)
        sent = [*call.received]
        draft = call("draft_from_game", game=game)["id"]
        sent += [
            call("draft_file", draft=draft, part="position"),
            call("game_undo", game=game, revision=revision),
        ]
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
            call(
                "game_step", game=game, revision=view["revision"], picks=[view["menu"]["options"][0]["label"]]
            )
        assert call("game_view", game=game)["status"] == status_line(session.state.view()) != view["status"]


def test_a_click_in_a_stale_tab_is_refused_even_after_as_many_steps(call):
    game = call.open({"game.json": json.dumps(against("greedy").to_dict())})
    stale = change(call, "game_step", game, picks=["Card for turn 1 1a"])
    change(call, "game_undo", game)
    change(call, "game_step", game, picks=["Card for turn 1 1b"])
    with pytest.raises(Refused, match="moved on"):
        call("game_undo", game=game, revision=stale["revision"])


def test_what_another_program_wrote_while_a_bot_thought_is_kept(call, store, monkeypatch):
    record = against("greedy")
    for card in ("1a", "1b", "2b", "2c"):
        record.play({"do": "plan", "card": card})
    game, think = call.open({"game.json": json.dumps(record.to_dict())}), Opponents.play
    record.correct(0, cash=77)

    def think_and_be_overtaken(*arguments):
        think(*arguments)
        record.save(store.path("games", game))

    monkeypatch.setattr(Opponents, "play", think_and_be_overtaken)
    with pytest.raises(Refused, match="Another program"):
        call("game_advance", game=game)
    assert call("game_view", game=game)["table"]["players"][0]["cash"] == 77


@pytest.mark.parametrize("comment", ["", "# mine\n"])
def test_the_commands_game_is_written_in_place_unless_that_would_lose_a_comment(
    call, store, tmp_path, comment
):
    against("greedy").save(file := tmp_path / "game.toml")
    file.write_text(comment + file.read_text())
    game = open_argument(store, str(file)).removeprefix("#/play/")
    view = change(call, "game_step", game, picks=["Card for turn 1 1a"])
    assert (len(kingsolve.load_game(file)), file.read_text().startswith(comment)) == (
        0 if comment else 1,
        True,
    )
    assert open_argument(store, str(file)) == f"#/play/{game}" and call("game_view", game=game) == view
    call("stored_delete", kind="games", id=game)
    assert file.exists() and call("stored_list", kind="games")["items"] == []


@pytest.mark.parametrize(
    "bot",
    [
        "py=this.Bot",
        "mcts:time=11",
        "best:work=1e9",
        "best:threads=9",
        "mcts:memory=9e3",
        "best:value=a.json",
    ],
)
def test_a_file_chooses_no_code_no_long_search_and_no_other_file(call, bot, capsys):
    game = call.open({"game.json": json.dumps(against("greedy").to_dict() | {"opponents": [bot]})})
    with pytest.raises(Refused, match=r"only in the terminal|opened along with"):
        call("game_advance", game=game)
    assert not call("game_view", game=game)["is_playable"] and call("review_view", game=game)["table"]
    assert capsys.readouterr().out == ""  # importing that module prints


def test_a_correction_and_a_hint_are_stored(call, store):
    game = call.open({"game.json": json.dumps(against("greedy").to_dict())})
    change(call, "game_correct", game, text="correct Blue cash 30")
    cards = [turn["card"] for turn in call("game_hint", game=game)["line"]["turns"]]
    change(call, "game_play_planned", game)
    red, blue = kingsolve.load_game(store.path("games", game)).state.players
    assert (list(red.cards), blue.cash) == (cards, 30)


def test_a_review_marks_the_opening_depot_and_the_better_one(call):
    record = kingsolve.GameRecord(kingsolve.new_game(2, 1, setup=False))
    while record.state.phase != "planning":
        record.play(record.state.legal_moves()[0])
    decision = next(each for each in kingsolve.review(record, work=5000).decisions if each.better)
    game = call.open({"game.json": json.dumps(record.to_dict())})
    for better, words in ((False, decision.played), (True, decision.better)):
        [at] = call("review_board", game=game, entry=decision.entry, better=better)["hexes"]
        assert words == f"place {at}"
