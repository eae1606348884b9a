import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

import kingsolve
from kingsolve.bots.greedy import Greedy
from kingsolve.notation.syntax import write_step
from kingsolve.session.console import Console
from kingsolve.session.game import GameSession

GAME = ("--opponent", "random", "--seed", 1)
OPENING = "place K6\nlay 1a 1b 2b 2c\n"
SAVED = Path("kingsolve-game-1.json")


class Broken:
    def choose(self, view, limits):
        raise RuntimeError("out of steam")


class Fatal(Greedy):
    def choose(self, view, limits):
        if view.phase == "turn":
            os._exit(9)
        return super().choose(view, limits)


@pytest.fixture
def play(typed):
    return partial(typed, "play")


def steps(path=SAVED):
    return json.loads(Path(path).read_text())["steps"]


def new_session(start, seat, seed):
    record = kingsolve.GameRecord(start)
    record.player = seat
    return GameSession(record, ["random"], seed)


def play_greedily(session, stop=None, file=None):
    """Types greedy's steps. Gives each line on the screen with the state behind it."""
    screen = []

    def read(prompt):
        if stop is not None and len(session.record) >= stop:
            raise EOFError
        return write_step(
            session.state, Greedy().choose(session.state.view(session.seat), kingsolve.Limits())
        )

    Console(session, file, read, lambda line: screen.append((line, session.state))).run()
    return screen


def test_a_whole_game_shows_no_face_down_card(play):
    session = new_session(kingsolve.new_game(3, standard=True, setup=False), 1, 2)
    screen = play_greedily(session)
    assert re.fullmatch(rf"The game is over: Blue {session.state.scores()[1]}, .* Blue wins\.", screen[-2][0])
    assert screen[-1][0] == f"Saved in {SAVED}. To see where it went: kingsolve review {SAVED}"
    assert GameSession.resume(SAVED).state == session.state
    hidden = 0
    for line, state in screen:
        if not line.startswith(("  lay", "  refly")):
            seen = {card for p in state.view(1).players for card in (*p.cards, *p.extra_cards)}
            secret = {card for p in state.players for card in p.cards} - seen
            assert not secret.intersection(re.findall(r"\w+", line)), line
            hidden += bool(secret)
    assert hidden > 100


def test_a_resumed_game_is_the_game_that_was_not_stopped(play):
    whole, part = (new_session(kingsolve.new_game(2, setup=False), 0, 3) for _ in range(2))
    play_greedily(part, stop=60)
    play_greedily(whole)
    resumed = GameSession.resume(str(SAVED))
    assert 60 <= len(resumed.record) < len(whole.record)
    play_greedily(resumed)
    assert resumed.record.entries == whole.record.entries


def test_the_end_of_input_saves_without_replacing_a_file(play):
    SAVED.write_text("mine")
    result = play(OPENING, *GAME)
    assert result.status == 0 and "kingsolve play kingsolve-game-2.json" in result.out
    assert SAVED.read_text() == "mine"
    result = play("fly K7\nquit\n", "kingsolve-game-2.json")
    assert "against Blue (random)" in result.out
    assert steps("kingsolve-game-2.json")[-1] == {"do": "fly", "to": "K7"}


def test_save_takes_a_new_name_only(play):
    Path("notes.json").write_text("mine")
    result = play("save notes.json\nsave no/where.json\nsave my game.toml\nplace K6\nquit\n", *GAME)
    assert "there already" in result.out and "cannot be written" in result.out
    assert Path("notes.json").read_text() == "mine" and not SAVED.exists()
    assert GameSession.resume("my game.toml").state.players[0].ship == "K6"


def test_a_game_that_cannot_be_saved_in_its_place_is_saved_elsewhere(play, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    play("", *GAME)
    SAVED.rename("game.txt")
    result = play("place K6\n", "game.txt")
    assert f"Saved in {SAVED}" in result.out and {"do": "place", "at": "K6"} in steps()
    monkeypatch.setattr("kingsolve.session.saving._free_name", lambda: "missing/game.json")
    result = play("place K6\n", "game.txt")
    [spare] = tmp_path.glob("kingsolve-*/*.json")
    assert str(spare) in result.out and {"do": "place", "at": "K6"} in steps(spare)


def test_a_process_that_dies_leaves_the_moves_on_the_disk(tmp_path):
    command = [sys.executable, "-m", "kingsolve", "play", "--opponent", f"py={__name__}.Fatal", "--seed", "1"]
    settings = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    typed = OPENING + "fly K7 funds\n"
    done = subprocess.run(command, input=typed, text=True, capture_output=True, cwd=tmp_path, env=settings)
    assert done.returncode == 9
    assert GameSession.resume(tmp_path / SAVED, ["random"]).state.players[0].cards == ("1a", "1b", "2b", "2c")


def test_a_resumed_game_that_is_finished_goes_to_its_own_file(play):
    play("save mine.json\n", *GAME)
    session = GameSession.resume("mine.json")
    play_greedily(session, file="mine.json")
    assert os.listdir() == ["mine.json"] and GameSession.resume("mine.json").state.is_over


def test_an_earlier_save_stays_and_no_backup_is_left(play):
    play("place K6\nsave a.json\nlay 1a 1b 2b 2c\nsave b.json\nsave a.json\nfly K7\nundo\n", *GAME)
    assert sorted(os.listdir()) == ["a.json", "b.json"]
    assert [GameSession.resume(name).state.phase for name in ("a.json", "b.json")] == ["planning", "turn"]


def test_two_sessions_on_one_file_keep_both_games(play):
    play("save mine.json\n", *GAME)
    session = GameSession.resume("mine.json")
    other = next(step.at for step in session.state.legal_moves() if step.at != "K6")
    lines = ["quit", f"place {other}"]
    first = Console(session, "mine.json", lambda _: lines.pop(), lambda _: None)
    play("place K6\n", "mine.json")
    first.run()
    assert [GameSession.resume(name).state.players[0].ship for name in ("mine.json", SAVED)] == ["K6", other]


def test_undo_takes_back_a_step_or_all_four_cards(play):
    play("undo\nplace K6\n", *GAME)
    planning = steps()
    play("lay 1a 1b 2b 2c\nfly K7\nundo\nundo\n", SAVED)
    assert steps() == planning


def test_a_bad_line_plays_nothing(play):
    play(OPENING, *GAME)
    before = steps()
    result = play("fly K7 load 9 food\nfly K7 funds fly K6\nBlue: funds\nhnit\nfly \x1b[2J\nshow me\n", SAVED)
    assert steps() == before and "\x1b" not in result.out
    assert result.out.count("not yours to make") == 2 and "did you mean 'hint'" in result.out


def test_a_hint_can_be_typed_as_it_stands(play):
    play("", *GAME)
    for verb in ("place", "lay", "fly"):
        before = steps()
        [words] = re.findall(r"Hint: (.*)", play("hint\n", SAVED).out)
        assert words.startswith(verb) and steps() == before
        assert "Illegal" not in play(words + "\n", SAVED).out and len(steps()) > len(before)


def test_no_other_command_shows_the_bots_cards(play, run):
    play(OPENING, *GAME)
    for name in (SAVED, f"{SAVED}@1.1"):
        assert kingsolve.load(name).players[1].cards[1:] == ("?",) * 3
    assert "?" not in kingsolve.load_game(SAVED).state.players[1].cards
    result = run("apply", SAVED, "--json")
    assert (result.status, result.out) == (2, "") and "kingsolve play" in result.err


def test_the_options_set_up_the_table(play):
    bots = ("--opponent", "greedy", "--opponent", "random")
    result = play("", *bots, "--characters", "Eva,isaac,clint", "--player", "Green")
    assert "You are Green, against Red (greedy), Blue (random)" in result.out
    assert "Green (you, Clint)" in result.out
    assert "against Red (best:level=1), Blue (best:level=1)" in play("", SAVED, "--level", 1).out
    assert "against Blue (best)" in play("", "--seed", 1).out


def test_a_bot_that_fails_does_not_lose_the_game_and_a_file_cannot_name_code(play):
    bot = f"py={__name__}.Broken"
    result = play(OPENING, "--opponent", bot, "--seed", 1)
    assert result.status == 2 and "out of steam" in result.err and steps()
    result = play("", SAVED)
    assert result.status == 2 and "name it with --opponent" in result.err
    assert "against Blue (greedy)" in play("", SAVED, "--opponent", "greedy").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--opponent", "gredy"], "did you mean 'greedy'"),
        (["--opponent", "greedy", "--level", 1], "not both"),
        (["--players", 4, "--opponent", "greedy", "--opponent", "random"], "4 players need 3"),
        (["--player", "Green"], "not in this game"),
        (["game.json", "--players", 3], "set up already"),
        (["game.json"], "cannot be read"),
    ],
)
def test_bad_usage_starts_no_game(play, arguments, message):
    result = play("", *arguments)
    assert (result.status, result.out, os.listdir()) == (2, "", []) and message in result.err


def test_a_saved_game_is_read_as_people_type(play, tmp_path):
    play(OPENING, *GAME)
    data = json.loads(SAVED.read_text())
    (tmp_path / "games").mkdir()
    Path("games/map.json").write_text(json.dumps(data["start"]["map"]))
    data["start"]["map"] = "map.json"
    text = (
        json.dumps(data | {"seed": "1"})
        .replace('"format"', '"Format"')
        .replace('"card": "1a"', '"card": "1A"')
    )
    Path("games/game.json").write_text(text.replace('"do": "place", "at": "K6"', '"Do": "Place", "at": "k6"'))
    assert GameSession.resume("games/game.json").state == GameSession.resume(SAVED).state


def test_a_damaged_file_is_refused_by_its_field(play, file):
    play(OPENING, *GAME)
    data = json.loads(SAVED.read_text())
    data["steps"][1] = {"do": "funds"}
    result = play("", file(data))
    assert result.status == 2 and "file.json: steps[1]: cannot solicit funds" in result.err


@pytest.mark.skipif(os.name == "nt", reason="Windows has no pseudo-terminals of this kind")
@pytest.mark.parametrize(("ending", "status"), [("\x03", 130), ("\x04", 0), ("SIGHUP", 130)])
def test_leaving_a_real_terminal_saves(tmp_path, ending, status):
    ours, theirs = os.openpty()

    def until_prompt():
        screen = b""
        while not screen.endswith(b"> "):
            screen += os.read(ours, 4096)

    # Ctrl-C reaches only a process whose controlling terminal this is.
    code = "import os, sys, kingsolve.cli; os.login_tty(os.dup(0)); sys.exit(kingsolve.cli.main())"
    command = [sys.executable, "-c", code, "play", *map(str, GAME)]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, cwd=tmp_path) as process:
        os.close(theirs)
        try:
            until_prompt()
            os.write(ours, b"place K6\n")
            until_prompt()
            # Python's readline sleeps through a signal that comes just as it has printed its prompt.
            for _ in range(10):
                if ending == "SIGHUP":
                    process.send_signal(signal.SIGHUP)
                else:
                    os.write(ours, ending.encode())
                with suppress(subprocess.TimeoutExpired):
                    process.wait(3)
                    break
            assert process.returncode == status
        finally:
            process.kill()
            os.close(ours)
    assert {"do": "place", "at": "K6"} in steps(tmp_path / SAVED)
