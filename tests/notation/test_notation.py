import json
import pickle
import random
import re
from collections import Counter
from functools import cache

import pytest

import kingsolve
from kingsolve import BadInput, IllegalMove, Step, Turn, check_plan
from kingsolve.game.objective import make_objective
from kingsolve.game.round_problem import RoundProblem
from kingsolve.game.step_keys import PLAN_STEPS
from kingsolve.notation.plans import read_notation, write_notation
from tests.best_round.positions import CHARACTERS, planning_position, play_into_round
from tests.game.games import EXAMPLE

BEST = """\
1. 2a fly A4, load 2 textiles, build D4
2. 3b fly D4, unload 2 textiles, ship 2 textiles D4 Albany
3. 3c fly B2, unload 1 food, adjust C2, load 3 food
4. 1a fly B2, unload 3 food, ship 4 food B2 Camden"""
NAMES = (
    *("New York", "New", "York", "Washington, D.C.", "São Paulo", "Sao Paulo", "Zürich", "Biel/Bienne", "#1"),
    *(
        "ship",
        "to",
        "via",
        "food",
        "all",
        "7",
        "St. John's",
        'The "Hub"',
        '"New"',
        "a: b",
        " edge ",
        "東京",
        "x\\y",
    ),
)
SEEDS = {"eva": 18, "thaddeus": 18}  # a theft, and a link with a choice of hexes, are rare


def round_of(position, seat=None):
    state = kingsolve.load(position)
    return RoundProblem(state, state.seat(seat), make_objective("score", state.edition, state.round))


def renamed(position, rng):
    """The position with cities and players whose names get in the way."""
    names = [*position["map"]["cities"], *(player["name"] for player in position["players"])]
    new = dict(zip(names, rng.sample(NAMES, min(len(names), len(NAMES))), strict=False))
    return json.loads(re.sub(r'"([^"]*)"', lambda m: json.dumps(new.get(m[1], m[1])), json.dumps(position)))


def random_plan(problem, rng):
    """Any legal plan. Each kind of step, and each of its options, is as likely as any other."""
    state, player = problem.start(), problem.player
    hand = [card.id for card in problem.board.hand(player.team) if card.id not in player.cards]
    hand.sort(key=lambda card: rng.random() - (card == "special") / 2)
    cards = (*player.cards, *hand)[:4]
    for card in cards[len(player.cards) :]:
        state.apply(Step("plan", card=card))
    steps = [[] for _ in cards]
    while not state.is_over:
        kinds, busy = {}, {*state.factories, *(at for p in state.players for at in (*p.depots, p.ship))}
        for step in state.legal_moves():
            if not step.wager:
                kinds.setdefault((step.do, *step.to_dict(), len(step.via or ()), step.to in busy), []).append(
                    step
                )
        weights = [1 + 4 * kind[-1] + 4 * (kind[0] not in ("fly", "adjust", "funds")) for kind in kinds]
        step = rng.choice(rng.choices(list(kinds.values()), weights)[0])
        steps[problem.turn_of(state)].append(step)
        state.apply(step)
    return problem.replay([Turn(card, tuple(turn)) for card, turn in zip(cards, steps, strict=True)]).plan


@cache
def samples(character):
    found = []
    for seed in range(SEEDS.get(character, 6)):
        rng = random.Random(f"{character}-{seed}")
        position, seat = planning_position(rng, "pocket" if seed else "table", character)
        if seed % 3 == 2:
            position = play_into_round(rng, position, seat)
        problem = round_of(renamed(position, rng) if seed % 2 else position, seat)
        found += [(problem, random_plan(problem, rng)) for _ in range(3)]
    return found


@pytest.mark.parametrize("character", CHARACTERS)
def test_any_legal_plan_round_trips(character):
    for problem, plan in samples(character):
        text = write_notation(problem, plan)
        assert len(text.split("\n")) == 4
        assert read_notation(problem, text) == plan, text
        assert read_notation(problem, text.replace("\n", " / ") + " # a comment") == plan, text


@pytest.mark.parametrize("character", CHARACTERS)
def test_a_plan_without_its_cards_is_worth_the_same(character):
    for problem, plan in samples(character)[::2]:
        text = re.sub(r"(?m)^\d\. \S+ |(?<=refly) \S+", "", write_notation(problem, plan))
        found = problem.replay(read_notation(problem, text).turns)
        assert found.value == problem.replay(plan.turns).value, text


def test_the_samples_have_every_kind_of_step_and_option():
    plans = [sample for character in CHARACTERS for sample in samples(character)]
    steps = [step for _, plan in plans for turn in plan.turns for step in turn.steps]
    assert {step.do for step in steps} >= set(PLAN_STEPS) - {"pass"}
    words = Counter(word for sample in plans for word in write_notation(*sample).replace(",", "").split())
    assert {"jettison", "via", "over", "disguise", "withhold", "demand", "forfeit", "done"} - set(
        words
    ) == set()
    assert any(word.startswith('"') for word in words)


@pytest.mark.parametrize(
    "text",
    [
        BEST,
        "2a A4 load 2 tex build D4/3b d4 unload all t ship all alb/3c B2 unload all adjust C2 load 3/"
        "1a B2 unload 3 ship 4 cam",
        "Red:\r\n\r\n" + BEST.replace("\n", " # why\r\n").replace(". ", ": ").upper(),
    ],
)
def test_spellings_of_one_plan(text):
    verdict = check_plan(EXAMPLE, text)
    assert (verdict.score, verdict.notation) == (56, BEST)
    assert check_plan(EXAMPLE, verdict.plan.to_dict()) == verdict


@pytest.mark.parametrize("name", NAMES)
def test_a_city_may_have_any_name(name):
    position = json.loads(json.dumps(kingsolve.load(EXAMPLE).to_dict()).replace('"Albany"', json.dumps(name)))
    best = check_plan(EXAMPLE, BEST).plan.to_dict()
    verdict = check_plan(position, json.loads(json.dumps(best).replace('"Albany"', json.dumps(name))))
    assert check_plan(position, verdict.notation).plan == verdict.plan
    if name in ("New York", "Washington, D.C.", "São Paulo", "Biel/Bienne"):
        assert verdict.notation == BEST.replace("Albany", name)
        assert check_plan(position, verdict.notation.replace("ã", "a").lower()).plan == verdict.plan


def test_an_open_card_gives_way_to_one_that_is_named_later():
    assert not check_plan(EXAMPLE, "1 C2 funds / 1a B2 funds / 1 C2 funds / 2 A2 funds").legal
    assert check_plan(EXAMPLE, "1 C2 funds / 1a B2 funds / A4 funds / B2 funds").plan.cards[:2] == (
        "1b",
        "1a",
    )


@pytest.mark.parametrize(
    ("old", "new", "turn", "rule", "possible"),
    [
        ("load 2 textiles", "load 9 textiles", 1, "size of the hold", "textiles"),
        ("2a fly A4", "1a fly A5", 1, "at exactly speed 1", "fly "),
        ("2a fly A4", "1 A5", 1, "no card of speed 1 that is left ends there", "1a 1b"),
        ("3c fly", "3b fly", 3, "once a round", "3c"),
        ("3c fly", "9 fly", 3, "no card of speed 9", "3c"),
        ("3c fly", "3a fly", 3, "forfeited", "3a        speed 3, 1 diamond | forfeit"),
        ("D4 Albany", "D4 Camden", 2, "Camden wants food", "textiles D4 Albany"),
        ("2 textiles D4 Albany", "all Camden", 2, "Camden wants food", "textiles D4 Albany"),
        ("unload 2 textiles", "load all", 2, "cannot load all: there is nothing to load on D4", "unload"),
        (", build D4", "", 1, "incomplete", "funds"),
        ("build D4", "build D4 funds", 1, "has had its action", "the turn is over"),
        ("fly B2, unload 3 food, ship 4 food B2 Camden", "forfeit", 4, "forfeited only if", "fly "),
    ],
)
def test_an_illegal_step_is_explained(old, new, turn, rule, possible):
    verdict = check_plan(EXAMPLE, BEST.replace(old, new, 1))
    assert (verdict.legal, verdict.turn) == (False, turn)
    assert verdict.reason.startswith(f"turn {turn}: ") and rule in verdict.reason
    assert possible in verdict.possible


def test_a_forfeited_card_in_json_is_explained_with_the_other_cards():
    plan = check_plan(EXAMPLE, BEST).plan.to_dict()
    plan["turns"][2]["card"] = "3a"
    verdict = check_plan(EXAMPLE, plan)
    assert verdict.turn == 3 and "forfeited" in verdict.reason and "3c " in verdict.possible


def test_the_error_can_go_to_another_process():
    with pytest.raises(IllegalMove) as caught:
        read_notation(round_of(EXAMPLE), BEST.replace("load 2", "load 9", 1))
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BEST.rpartition("\n")[0], "4 turns, not 3"),
        (BEST + "\n1b C2 funds", "4 turns, not 5"),
        (BEST.replace("2. ", "3. "), "turn 3 stands where turn 2 is due"),
        (BEST.replace("4. ", "5. "), "numbered from 1 to 4"),
        (BEST.replace("build", "biuld"), "did you mean 'build'"),
        (BEST.replace("2a", "2z"), "'2z' is not a card"),
        (BEST.replace("load 2 textiles, b", "load, b"), "this could be\n  load 1 textiles"),
        (BEST.replace("build D4", "reveal Blue 2b"), "not a step of a turn"),
        ("Mauve:\n" + BEST, "'Mauve' is not a player"),
        (BEST.replace("build", "Blue: build"), "one player's"),
        ("\n", "is empty"),
        ("a " * 20_000, "at most 20,000 characters"),
        ("my plan.txt", "my plan.txt: cannot be read"),
    ],
    ids=range(13),
)
def test_a_text_that_cannot_be_read_is_bad_input(text, message):
    with pytest.raises(BadInput, match=message):
        check_plan(EXAMPLE, text)


def test_damaged_text_never_crashes():
    rng, state, outcomes = random.Random(1), kingsolve.load(EXAMPLE), Counter()
    pieces = re.findall(r"\S+|\s", BEST)
    odd = '" "" : / # ? 0 99999999999 via jettison refly track steal pass \x1b \\ ² \u0301'
    spare = [*pieces, *odd.split()]
    for _ in range(200):
        words = list(pieces)
        for _ in range(rng.randint(1, 3)):
            words[rng.randrange(len(words))] = rng.choice(spare)
        try:
            outcomes[check_plan(state, "".join(words)).legal] += 1
        except BadInput:
            outcomes["bad"] += 1
    assert set(outcomes) == {True, False, "bad"}


@pytest.mark.parametrize("name", ["ship", ",", "; ,", "2 textiles", ", load", "fly A4", "1. 2b"])
@pytest.mark.parametrize("old", ["Albany", "2b", "Blue"])
def test_a_name_made_of_the_notations_own_words_comes_back(old, name):
    state = kingsolve.load(EXAMPLE)
    text = "2b A4 load all build D4 / D4 unload all tex ship all Albany / B2 funds / C2 funds"
    keys = json.dumps([state.to_dict(), kingsolve.check_plan(state, text).plan.to_dict()])
    position, plan = json.loads(keys.replace(json.dumps(old), json.dumps(name)))
    verdict = kingsolve.check_plan(position, plan)
    assert verdict.legal and kingsolve.check_plan(position, verdict.notation) == verdict
