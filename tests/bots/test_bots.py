import hashlib
import json

import pytest

import kingsolve
from kingsolve import Limits, Step, arena
from kingsolve.bots import builtin as cpsat
from kingsolve.bots.catalogue import KINDS
from kingsolve.bots.greedy import Greedy
from kingsolve.bots.protocol import Follower
from kingsolve.bots.spec import parse_bot
from kingsolve.game.names import CHARACTERS
from kingsolve.lab.arena.game import Seat
from kingsolve.search.mcts import Mcts

LIMITS = Limits(work=5000, seed=1)


def digest(folder):
    steps = [json.loads(path.read_text())["steps"] for path in sorted(folder.iterdir())]
    return hashlib.sha256(json.dumps(steps, sort_keys=True).encode()).hexdigest()[:12]


@pytest.mark.parametrize(
    ("characters", "games", "frozen"),
    [(None, 4, "a1cb6fd98ca7"), (CHARACTERS[::2], 1, "b217b0e4a6be"), (CHARACTERS[1::2], 1, "d8f80950d6f3")],
)
def test_greedy_is_frozen(characters, games, frozen, tmp_path):
    """Other bots' figures are measured against this very play. For a better baseline, add a new bot."""
    bots = ["greedy:work=1"] * (len(characters) if characters else 2)
    match = arena(bots, games, seed=1, characters=characters, records=tmp_path)
    assert match.to_dict()["forfeits"] == []
    assert characters or match.bots[0].mean_score >= 160
    assert digest(tmp_path) == frozen


@pytest.mark.parametrize(
    ("written", "limits"),
    [
        ("greedy", (1, 1, None)),
        ("greedy:time=3", (3, 3, None)),
        ("greedy:turn=0.5", (1, 0.5, None)),
        ("greedy:work=9", (None, None, 9)),
        ("greedy:work=1e6", (None, None, 10**6)),
        ("greedy:work=9,time=3", (3, 3, 9)),
    ],
)
def test_default_limits(written, limits):
    entrant = parse_bot(written)
    assert (entrant.time, entrant.turn, entrant.work) == limits


def laid(state, *cards):
    for card in cards:
        state.apply(Step("plan", card=card))
    return state


@pytest.mark.parametrize("kind", KINDS)
def test_a_rivals_face_down_cards_change_no_answer(kind):
    """Through the arena itself, so that a leak in what it hands to a bot would show too."""

    def answers(*cards):
        class Rival(Greedy):
            def choose(self, view, limits):
                mine = len(view.players[view.to_move].cards)
                return (
                    Step("plan", card=cards[mine])
                    if view.phase == "planning"
                    else super().choose(view, limits)
                )

        state, steps = kingsolve.new_game(2, seed=3), []
        seats = [Seat(parse_bot(bot), "seed", 60) for bot in (Rival, f"{kind}:work={LIMITS.work}")]
        while state.position.turn != 2:
            steps.append(seats[state.to_move].move(state, state.to_move))
        assert seats[1].forfeit is None
        assert state.players[0].cards == cards
        return steps[4:]

    assert answers("3b", "1a", "1b", "2b") == answers("3b", "5a", "3c", "2c")


def test_cpsat_plays_its_best_round_and_solves_again_only_when_it_is_spoilt(monkeypatch):
    solved = []

    def solve(view, **limits):
        solved.append(kingsolve.solve_round(view, **limits))
        return solved[-1]

    def play(spoil):
        solved.clear()
        state, bot, steps = kingsolve.new_game(2, seed=1), cpsat.CpSatBot(), []
        while state.round == 1:
            if state.is_chance:
                state.apply(state.legal_moves()[0])
            elif state.to_move == 0:
                steps.append(bot.choose(state.view(0), LIMITS))
                state.apply(steps[-1])
            else:
                sites = [step for step in solved[0].turns[-1].steps + solved[0].turns[-2].steps if step.at]
                moves = state.legal_moves()
                wishes = [*(sites if spoil else ()), Step("funds"), *moves]
                state.apply(next(step for step in wishes if step in moves))
        return state, [step for step in steps if step.do != "plan"]

    monkeypatch.setattr(cpsat, "solve_round", solve)
    state, steps = play(spoil=False)
    [best] = solved
    assert steps == [step for turn in best.turns for step in turn.steps] and state.scores()[0] == best.score
    state, _ = play(spoil=True)
    assert len(solved) > 1 and state.scores()[0] >= solved[-1].score


def test_cpsat_copes_with_a_whole_standard_game():
    match = arena(["cpsat:work=20000", "greedy"], 1, seed=1, characters=["flora", "isaac"])
    assert match.to_dict()["forfeits"] == [] and match.bots[0].mean_score > 109


@pytest.mark.parametrize("bot", ["mcts:work=2000", "expectimax:work=2000,depth=2"])
def test_a_search_bot_plays_a_whole_game_and_repeats_it(bot, tmp_path):
    for folder in "ab":
        match = arena([bot, "random"], 1, seed=1, standard=True, records=tmp_path / folder)
        assert match.to_dict()["forfeits"] == [] and match.bots[0].wins == 1
    assert digest(tmp_path / "a") == digest(tmp_path / "b")


def test_a_search_bot_gets_its_options_and_searches_once_for_four_cards(monkeypatch):
    calls, search = [], Mcts.search
    monkeypatch.setattr(
        Mcts, "search", lambda *args, **limits: calls.append(limits) or search(*args, **limits)
    )
    state, bot = kingsolve.new_game(2, seed=1), parse_bot("mcts:depth=2,threads=2").make()
    while state.to_move == 0:
        state.apply(bot.choose(state.view(0), LIMITS))
    assert calls == [{"time_limit": None, "work": LIMITS.work, "depth": 2, "seed": LIMITS.seed}]


def test_a_follower_searches_again_only_after_an_illegal_step_or_another_players():
    ideas = [["1a", "1b", "1b"], ["2a", "2b"], ["3a"]]
    bot = Follower(lambda view, limits: [Step("plan", card=card) for card in ideas.pop(0)])
    state = kingsolve.new_game(2, seed=1)
    for _ in range(3):
        state.apply(bot.choose(state.view(0), LIMITS))
    assert state.players[0].cards == ("1a", "1b", "2a")
    other = laid(kingsolve.new_game(2, seed=2), "1a", "1b", "2a")
    assert bot.choose(other.view(0), LIMITS).card == "3a"
