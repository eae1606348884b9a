import json
import pickle
import tracemalloc
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import stats

import kingsolve
from kingsolve import BadInput, IllegalMove, arena, replay
from kingsolve.formats.records import Forfeit
from kingsolve.lab.arena.game import GameResult, MatchConfig, SeatResult, TimeUsed
from kingsolve.lab.arena.match import Sprt, elo, wilson
from kingsolve.search.expectimax import Expectimax
from kingsolve.search.mcts import Mcts
from tests.bots import own_bots

OWN = "py=tests.bots.own_bots."
PAIR = ["random", "random:work=1"]


def figures(match):
    """All but the times."""
    return match.games, [(bot.name, bot.wins, bot.mean_score, bot.forfeits) for bot in match.bots]


def records_in(folder):
    return [json.loads(path.read_text()) for path in sorted(folder.iterdir())]


@pytest.fixture
def played(monkeypatch):
    """The numbers of the games that are really played."""
    numbers, play = [], MatchConfig.play
    monkeypatch.setattr(MatchConfig, "play", lambda config, game: numbers.append(game) or play(config, game))
    return numbers


def test_a_deal_is_played_in_every_rotation_with_the_same_teams_and_market(tmp_path):
    bots = ["greedy", *PAIR]
    match = arena(bots, 4, seed=5, standard=True, records=tmp_path)
    records = records_in(tmp_path)
    assert match.games == len(records) == 4
    assert [record["bots"].index("greedy") for record in records] == [0, 2, 1, 0]
    deals = [
        [
            step
            for state, step in zip(replay(record), record["steps"], strict=False)
            if state.phase in ("teams", "market")
        ]
        for record in records
    ]
    assert len(deals[0]) == 3 + 15
    assert deals[0] == deals[1] == deals[2] != deals[3]
    scores = [record["scores"][record["bots"].index("greedy")] for record in records]
    assert match.bots[0].mean_score == sum(scores) / 4


def test_a_match_follows_from_its_seed_on_any_executor():
    alone = arena(PAIR, 7, seed=1)
    with ThreadPoolExecutor(3) as pool:
        assert figures(arena(PAIR, 7, seed=1, executor=pool)) == figures(alone)
    assert figures(arena(PAIR, 7, seed=2)) != figures(alone)
    unseeded = arena(PAIR, 2)
    assert figures(arena(PAIR, 2, seed=unseeded.seed)) == figures(unseeded)


def test_a_bot_is_new_for_each_game_and_sees_only_its_view():
    seen = own_bots.Witness.seen
    seen.clear()
    match = arena([OWN + "Witness:time=50,turn=20,work=7", "random"], 2, seed=1, standard=True)
    assert match.bots[0].forfeits == 0
    assert len({id(bot) for bot, _, _ in seen}) == 2
    assert {"characters", "opening", "planning", "turn"} <= {view.phase for _, view, _ in seen}
    assert len({limits.seed for _, _, limits in seen}) == len(seen)
    for _, view, limits in seen:
        hidden = view.players[1 - view.to_move].cards[view.position.turn or 0 :]
        assert set(hidden) <= {"?"} and limits.work == 7
        assert (20 < limits.seconds <= 50) == (view.phase not in ("turn", "upkeep"))
    clock = [limits.seconds for _, view, limits in seen if view.phase == "planning"]
    assert clock[0] == clock[4] == 50 and clock[0] > clock[1] > clock[2] > clock[3]


@pytest.mark.parametrize(
    ("bot", "cause", "words"),
    [
        ("Crasher", "crash", "round 5: KeyError"),
        ("Unready", "crash", "OSError: no weights (own_bots.py, line"),
        ("Quitter", "crash", "SystemExit"),
        ("Quitter:work=1", "crash", "SystemExit"),
        ("Cheat", "illegal", "cannot solicit funds"),
        ("Mute", "illegal", "null is not a Step"),
        ("Secretive", "illegal", "lay card ?"),
        ("Dawdler:time=0.05,turn=60", "overrun", "planning took more than its 0.05 s"),
    ],
)
def test_a_bad_bot_forfeits_and_the_others_finish(bot, cause, words, tmp_path):
    match = arena([OWN + bot, *["random:work=1"] * 2], 1, seed=1, grace=0, records=tmp_path)
    [forfeit] = match.to_dict()["forfeits"]
    assert (forfeit["game"], forfeit["bot"], forfeit["cause"]) == (0, 0, cause)
    assert words in forfeit["reason"]
    assert (match.bots[0].forfeits, match.bots[0].wins, match.bots[0].mean_score) == (1, 0, 0)
    assert match.bots[1].wins + match.bots[2].wins == 1
    assert "\x1b" not in str(match)
    assert replay(*records_in(tmp_path))[-1].is_over


def test_a_bot_that_hangs_is_ended():
    match = arena([OWN + "Spinner:time=0.05", "random:work=1"], 1, seed=1, grace=0)
    assert match.to_dict()["forfeits"][0]["cause"] == "overrun"
    assert own_bots.Spinner.ended.wait(30)


@pytest.mark.parametrize(("options", "grace"), [("work=1", 0), ("time=0.001", 60)])
def test_slowness_is_reported_but_no_forfeit_under_work_or_within_the_grace(options, grace):
    slow = arena([f"{OWN}Dawdler:{options}", "random"], 1, seed=1, grace=grace).bots[0]
    assert slow.forfeits == 0 and slow.planning_worst >= 0.08 and slow.planning_mean < slow.planning_worst


def test_a_shared_win_is_split_among_those_who_did_not_forfeit():
    def seat(bot, score, forfeit=None):
        return SeatResult(
            bot=bot, score=score, forfeit=forfeit, planning=TimeUsed.of([]), turns=TimeUsed.of([])
        )

    seats = [seat(1, 90), seat(2, 99, Forfeit(cause="crash", reason="")), seat(3, 90), seat(0, 80)]
    assert [GameResult(game=0, seats=seats, steps=[]).win_share(bot) for bot in range(4)] == [0, 0.5, 0, 0.5]


def test_intervals_and_elo_have_their_textbook_values():
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert wilson(0, 20) == (0, pytest.approx(0.1611, abs=1e-4))
    assert wilson(20, 20) == (pytest.approx(0.8389, abs=1e-4), 1)
    assert [elo(0.75, 2), elo(0.25, 4)] == pytest.approx([190.85, 0], abs=0.01)
    assert elo(0, 2) is elo(1, 2) is None


def test_the_sequential_test_stops_after_a_whole_deal_on_any_executor(played):
    # Each win adds ln 1.8 = 0.59, so the sixth passes ln 19 = 2.94; each loss takes ln 5 = 1.61.
    assert Sprt(0.5, 0.9).verdict(7, 7, 2) is None
    bots = ["random:work=1", OWN + "Mute"]
    match = arena(bots, 100, seed=1, sprt=(0.5, 0.9))
    assert (match.games, match.verdict, len(played)) == (6, "high", 6)
    with ThreadPoolExecutor(2) as pool:
        assert figures(arena(bots, 100, seed=1, sprt=(0.5, 0.9), executor=pool)) == figures(match)
    lost = arena(bots[::-1], 100, seed=1, sprt=(0.5, 0.9))
    assert (lost.games, lost.to_dict()["sprt"]["verdict"]) == (2, "low")
    assert arena(bots, 4, seed=1, sprt=(0.5, 0.9)).verdict is None


def test_the_sequential_test_states_a_bound_and_no_estimate():
    def conclusion(bots, games):
        lines = str(arena(bots, games, seed=1, sprt=(0.5, 0.9))).splitlines()
        return next(line for line in lines if line.startswith("Sequential")).partition("win rate is ")[2]

    bots = ["random", OWN + "Mute"]
    assert conclusion(bots, 100) == "above 50.0%"
    assert conclusion(bots[::-1], 100) == "below 90.0%"
    assert conclusion(bots, 2) == "undecided between 50.0% and 90.0%"


def test_numpy_and_whole_floats_give_the_same_match(tmp_path):
    plain = arena(PAIR, 2, seed=3, standard=True, sprt=(0.5, 0.75), grace=1, journal=tmp_path / "games")
    given = {"standard": np.True_, "sprt": np.array([0.5, 0.75], np.float32), "grace": np.float32(1)}
    for journal in ("games", "new"):
        match = arena(np.array(PAIR), 2.0, seed=np.int64(3), journal=tmp_path / journal, **given)
        assert figures(match) == figures(plain)
        assert json.loads(json.dumps(match.to_dict()))["sprt"] == plain.to_dict()["sprt"]
    limits = kingsolve.Limits(np.float32(0.5), 1e6, np.int64(7))
    assert repr(limits) == "Limits(seconds=0.5, work=1000000, seed=7)"
    with pytest.raises(BadInput, match=r"^work: "):
        kingsolve.Limits(work=1.5)


def test_records_replace_no_other_match_and_are_refused_before_any_game(tmp_path, played):
    arena(PAIR, 2, seed=1, records=tmp_path / "games")
    before, others = records_in(tmp_path / "games"), {"seed": 1, "records": tmp_path / "games"}
    with pytest.raises(BadInput, match="not a game of this match"):
        arena(PAIR[::-1], 2, journal=tmp_path / "journal", **others)
    assert (records_in(tmp_path / "games"), played) == (before, [0, 1])
    assert not (tmp_path / "journal").exists()
    arena(PAIR[::-1], 2, force=True, **others)
    assert records_in(tmp_path / "games")[0]["bots"] == PAIR[::-1]


def test_a_last_game_without_its_newline_is_kept(tmp_path, played):
    journal = tmp_path / "match.jsonl"
    arena(PAIR, 2, seed=3, journal=journal)
    whole = journal.read_bytes()
    journal.write_bytes(whole.rstrip())
    arena(PAIR, 3, journal=journal)
    assert played == [0, 1, 2] and journal.read_bytes().startswith(whole)


def test_a_match_resumes_from_a_truncated_journal(tmp_path, played):
    journal = tmp_path / "match.jsonl"
    whole = arena(PAIR, 5, seed=3)
    arena(PAIR, 3, seed=3, journal=journal)
    header, first, second, third = journal.read_bytes().splitlines(keepends=True)
    journal.write_bytes(header + third + first + second[:100])
    played.clear()
    assert figures(arena(PAIR, 5, journal=journal, records=tmp_path / "games")) == figures(whole)
    assert played == [1, 3, 4]
    assert [replay(record)[-1].is_over for record in records_in(tmp_path / "games")] == [True] * 5
    assert figures(arena(PAIR, 5, journal=journal)) == figures(whole)
    assert arena(PAIR, 2, journal=journal).games == 2
    assert played == [1, 3, 4]


@pytest.mark.parametrize(
    ("change", "spoil", "words"),
    [
        ({"seed": 4}, bytes, "seed: the journal is of another match, which has 3"),
        ({"bots": PAIR[::-1]}, bytes, "bots: the journal is of another match"),
        ({"map": "continent-large-1"}, bytes, "map: the journal is of another match"),
        ({}, lambda text: b"my notes", "is not the journal of a match"),
        ({}, lambda text: text.replace(b"journal/1", b"journal/2"), "format: must be"),
        ({}, lambda text: text + b"my note", "line 3: not valid JSON"),
        ({}, lambda text: b'{"format": "kingsolve-position/1"}\n', "format: must be"),
        ({}, lambda text: text + b"{\n", "line 3: not valid JSON"),
        ({}, lambda text: text.replace(b'"bot":1', b'"bot":0'), "line 2: seats"),
        ({}, lambda text: text.replace(b'"game":0', b'"game":"0"'), "line 2: game"),
    ],
)
def test_another_journal_is_refused_and_left_alone(change, spoil, words, tmp_path):
    journal = tmp_path / "match.jsonl"
    settings = {"bots": PAIR, "games": 1, "seed": 3, "journal": journal}
    arena(**settings)
    journal.write_bytes(before := spoil(journal.read_bytes()))
    with pytest.raises(BadInput, match=f"match.jsonl: {words}"):
        arena(**settings | change)
    assert journal.read_bytes() == before


def test_a_record_is_checked_as_it_replays(tmp_path):
    arena(PAIR, 1, seed=1, records=tmp_path)
    [record] = records_in(tmp_path)
    states = replay(tmp_path / "game-1-0000.json")
    assert states[0] == kingsolve.new_game(setup=False) and states[-1].scores() == record["scores"]
    with pytest.raises(IllegalMove, match=r"record: steps\[0\]"):
        replay(record | {"steps": record["steps"][1:]})
    for key, value in (("scores", [1, 2]), ("format", "kingsolve-record/2"), ("start", {}), ("steps", [{}])):
        with pytest.raises(BadInput, match=f"record: {key}"):
            replay(record | {key: value})


def test_a_record_is_read_as_people_type_and_finds_its_map(tmp_path):
    arena(PAIR, 1, seed=1, records=tmp_path)
    [record] = records_in(tmp_path)
    (tmp_path / "map.json").write_text(json.dumps(record["start"]["map"]))
    typed = {
        "Format": record["format"],
        "Scores": list(map(str, record["scores"])),
        "start": record["start"] | {"map": "map.json"},
        "steps": [{key.title(): value for key, value in step.items()} for step in record["steps"]],
    }
    (tmp_path / "typed.json").write_text(json.dumps(typed))
    assert replay(tmp_path / "typed.json") == replay(record)


def test_each_result_on_the_way_is_that_of_the_games_so_far():
    bots, results = [OWN + "Mute", "random"], []
    arena(bots, 3, seed=1, on_progress=results.append)
    assert [len(match.to_dict()["forfeits"]) for match in results] == [1, 2, 3]
    assert figures(results[1]) == figures(arena(bots, 2, seed=1))
    assert pickle.loads(pickle.dumps(results[1])).to_dict() == results[1].to_dict()


def test_a_long_match_and_its_resuming_hold_no_games(tmp_path, monkeypatch):
    seats = [
        SeatResult(bot=b, score=b, forfeit=None, planning=TimeUsed.of([]), turns=TimeUsed.of([]))
        for b in (0, 1)
    ]
    monkeypatch.setattr(MatchConfig, "play", lambda _, game: GameResult(game=game, seats=seats, steps=[]))

    def peak(games):
        tracemalloc.start()
        try:
            assert arena(PAIR, games, seed=1, journal=tmp_path / "games").bots[1].wins == games
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)
    assert max(peak(500), peak(500)) < peak(2) + 100 * 500


@pytest.mark.parametrize(
    "bad",
    [
        {"bots": "greedy"},
        {"bots": [object(), "random"]},
        {"games": 0},
        {"seed": "1"},
        {"sprt": 0.5},
        {"standard": "false"},
        {"force": "false"},
        {"trust_journal": "false"},
        {"grace": float("nan")},
    ],
)
def test_bad_arguments_are_named(bad):
    with pytest.raises(BadInput, match=f"^{next(iter(bad))}: "):
        arena(**{"bots": PAIR} | bad)


def test_the_margin_is_paired_by_deal_and_the_tables_split_the_games(tmp_path):
    match = arena(["greedy", "random"], 8, seed=2, standard=True, records=tmp_path)
    seats = [(record["bots"].index("greedy"), record) for record in records_in(tmp_path)]
    margins = np.array([record["scores"][seat] - record["scores"][1 - seat] for seat, record in seats])
    low, high = stats.ttest_1samp(margins.reshape(4, 2).mean(axis=1), 0).confidence_interval()
    bot = match.bots[0]
    assert (bot.margin, bot.margin_low, bot.margin_high) == pytest.approx(
        (margins.mean(), low, high), rel=0.01
    )
    assert match.table("seat")[0]["mean_score"] == np.mean([r["scores"][0] for seat, r in seats if seat == 0])
    played = Counter([*replay(record)][-1].players[seat].character for seat, record in seats)
    assert {row["character"]: row["games"] for row in match.table("character") if row["bot"] == 0} == played


def test_a_configured_search_plays_as_its_string_does():
    given = arena([(Expectimax(width=2, prune=False), "work=300"), (Mcts(), "work=300")], 2, seed=1)
    named = arena(["expectimax:width=2,prune=false,work=300", "mcts:work=300"], 2, seed=1)
    assert figures(given) == figures(named)
    assert given.bots[1].depth < given.bots[1].horizon


def test_each_game_gets_its_own_copy_of_a_bot_object():
    class Counting:
        def __init__(self, steps):
            self.steps = steps

        def choose(self, view, limits):
            self.steps += 1
            return view.legal_moves()[0]

    bot = Counting(0)
    assert (arena([bot, "random"], 2, seed=1).bots[0].forfeits, bot.steps) == (0, 0)
