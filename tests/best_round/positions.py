"""Seeded best-round questions: positions that are met in steered games, or composed at random."""

import random
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import kingsolve
from tests import reference
from tests.reference.board import Board
from tests.reference.position import GOODS, TEAMS
from tests.reference.rounds import FEATURES
from tests.rules.known_cases import CASES, EDITION, read_case
from tests.rules.settings import CITY_NAMES, _chains, house_edition
from tests.rules.steering import steer

TEAM_OF = {character: team for team, pair in TEAMS.items() for character in pair}
CHARACTERS = ("basic", *TEAM_OF)
TOKEN_HOLDERS = ("aurelia", "isaac", "eva", "corey")
SHAPES = {
    "tiny": [(2, 4), (3, 3), (2, 5)],
    "pocket": [(2, 9), (3, 5), (3, 6), (3, 8), (3, 9), (4, 4), (4, 5), (4, 6), (5, 5)],
}


@dataclass(frozen=True)
class Question:
    name: str
    position: dict
    seat: int = 0
    objective: object = "score"
    assist: bool = True  # whether CP-SAT has the kernels' help

    @property
    def character(self):
        return self.position["players"][self.seat].get("character", "basic")

    def solve(self, engine, **options):
        options = {"player": self.seat, "assist": self.assist} | options
        return kingsolve.solve_round(self.position, self.objective, engine, **options)


def question(size, seed, varied=False):
    """Any 60 seeds in a row cover every character, played and composed, with both objectives."""
    name = f"{size}-{'varied-' * varied}{seed}"
    rng = random.Random(name)
    character, played = CHARACTERS[seed % 15], seed % 2
    position, seat = planning_position(rng, size, character, played, varied)
    objective, assist = ("score", "cash")[seed // 2 % 2], size == "table"
    if varied:
        if rng.random() < 0.6:
            position = play_into_round(rng, position, seat)
        objective = rng.choice([objective, random_weights(rng)])
        assist = assist or rng.random() < 0.4
    return Question(name, position, seat, objective, assist)


def known(name, objective="score", assist=True):
    return Question(f"{Path(name).stem}-{objective}", read_case(name), 0, objective, assist)


def random_weights(rng):
    share = rng.choice([0.3, 0.7, 1])
    weights = {feature: rng.choice([1, 2, 5, 9, 30]) for feature in FEATURES if rng.random() < share}
    return weights | {"cash": rng.choice([0, 1, 1, 2, 5])}


def planning_position(rng, size, character, played=False, varied=False):
    """A position at the start of planning, and the character's seat."""
    seats = rng.randint(2, 7) if size == "table" else rng.choice([2, 2, 3] if size == "pocket" else [2])
    seat = rng.randrange(seats)
    edition = EDITION if size == "table" else small_edition(rng, size)
    if varied and rng.random() < 0.5:
        house = house_edition(rng.randrange(1000))
        edition = edition | {"name": "house"} | {key: house[key] for key in ("money", "points", "market")}
    characters = None
    if character != "basic":
        others = [team for team in TEAMS if team != TEAM_OF[character]]
        characters = [rng.choice(TEAMS[team]) for team in rng.sample(others, seats - 1)]
        characters.insert(seat, character)
    if size == "table":
        board = rng.choice([None, rng.choice(table_maps(seats))])
    else:
        board = small_map(rng, size, links=seats + ("harvey" in (characters or ())))
    start = kingsolve.new_game(
        seats, seed=rng.randrange(2**32), characters=characters, map=board, edition=edition
    )
    game, round = reference.load(start.to_dict()), rng.randint(1, 5)
    if played:
        while (game.round, game.phase) != (round, "planning"):
            reference.play(game, steer(game, reference.legal_steps(game), rng))
        return reference.write(game) | {"to_plan": seat, "to_move": seat}, seat
    if varied and "eva" in (characters or ()):
        lay_tracks(rng, game)
    return compose(rng, reference.write(game), round, size) | {"to_plan": seat, "to_move": seat}, seat


@cache
def table_maps(seats):
    cities = 15 if seats == 2 else 25 if seats < 5 else 35
    maps = [read_case(f"table/{path.name}")["map"] for path in sorted((CASES / "table").iterdir())]
    return [board for board in maps if len(board["cities"]) == cities]


def small_edition(rng, size):
    """With four or five cards, the diamonds often force a forfeit."""
    if size == "pocket" and rng.random() < 0.2:
        return EDITION
    count = rng.choice([4, 4, 5] if size == "tiny" else [4, 5, 5, 6, 7])
    speeds = sorted(rng.choice([1, 1, 2, 2, 3, 3, 4]) for _ in range(count))
    cards = [
        {"id": f"{speed}{'abcdefg'[n]}", "order": n + 1, "speed": speed, "diamonds": rng.choice([0, 0, 1, 1])}
        for n, speed in enumerate(speeds)
    ]
    hold = rng.choice(
        [{"hold": [2, 3, 3, 4, 4, 5]}, {"hold": [1, 2, 2, 3, 3, 4]}, {}][: 2 + (size != "tiny")]
    )
    return EDITION | {
        "name": "pocket",
        "cards": cards,
        "market": EDITION["market"] | {"tile_demand": rng.choice([1, 2, 3])},
        "upgrades": {what: sorted(rng.randint(2, 11) for _ in range(5)) for what in ("airship", "train")},
        "ships": {team: ship | hold for team, ship in EDITION["ships"].items()},
    }


def small_map(rng, size, links):
    """A map with at least so many links."""
    while True:
        height, width = rng.choice(SHAPES[size])
        rows = {row: [1, width] for row in "ABCDE"[:height]}
        board = Board({"rows": rows, "cities": {}})
        free, goods = rng.sample(board.hexes, len(board.hexes)), rng.sample(GOODS, rng.choice([2, 2, 3]))
        cities = {
            name: {"at": free.pop(), "wants": rng.choice(goods), "demand": rng.choice([2, 3, 4, 5])}
            for name in CITY_NAMES[: 3 if size == "tiny" else rng.choice([3, 4, 4, 5])]
        }
        factories = {free.pop(): goods[n % 2] for n in range(rng.choice([2, 3]) - (size == "tiny"))}
        laid, wanted = [], links + (0 if size == "tiny" else rng.choice([0, 0, 1]))
        for length in sorted(rng.choices([1, 2, 3], [3, 2, 1], k=4 * wanted)):
            a, b = rng.sample(list(cities), 2)
            chains = _chains(board, cities[a]["at"], cities[b]["at"], free, length)
            if chains and len(laid) < wanted and (rng.random() < 0.2 or {a, b} not in _ends(laid)):
                laid.append({"cities": [a, b], "hexes": rng.choice(chains)})
                free = [at for at in free if at not in laid[-1]["hexes"]]
        if len(laid) >= links:
            return {"name": size, "rows": rows, "cities": cities, "factories": factories, "links": laid}


def _ends(links):
    return [set(link["cities"]) for link in links]


def lay_tracks(rng, game):
    """Give the game up to two links of Eva's, found among her legal actions."""
    trial = game.copy()
    trial.seat = trial.seat_of("eva")
    trial.players[trial.seat].cash = 99
    for player in trial.players:
        player.cards = list(trial.hand(player))[:4]
    for _ in range(rng.randint(0, 2)):
        trial.phase, trial.turn, trial.stage = "turn", 1, "action"
        if steps := [step for step in reference.legal_steps(trial) if step["do"] == "track"]:
            reference.rounds.take_certain_step(trial, rng.choice(steps))
    game.tracks = trial.tracks


def compose(rng, position, round, size):
    """The table of a new game, with all that play can change drawn afresh."""
    board, numbers = position["map"], position["edition"]["market"]
    deck = rng.sample(GOODS * numbers["deck_per_good"], 3 * round)
    track = numbers["track"]
    prices = {good: track[min(deck.count(good), len(track) - 1)] for good in GOODS}
    discard = [*deck[:-3], *GOODS * numbers["spare_per_good"]]
    rng.shuffle(discard)
    cities = {}
    for name, city in board["cities"].items():
        if discard and rng.random() < 0.05 * round:
            cities[name] = {"tile": discard.pop(), "room": rng.randint(0, numbers["tile_demand"])}
        elif rng.random() < 0.4:
            cities[name] = {"room": rng.randint(1, city["demand"])}
    market = {
        "prices": prices,
        "face_up": Counter(deck[-3:]),
        "discard": Counter(discard),
        "deck": {good: numbers["deck_per_good"] - deck.count(good) for good in GOODS},
    }
    most = {"tiny": 2, "pocket": 4, "table": round + 2}[size]
    return position | {
        "round": round,
        "market": market,
        "cities": cities,
        "factories": {at: rng.randint(0, most) for at in board["factories"]},
        "players": _players(rng, position, round, size),
    }


def _players(rng, position, round, size):
    board, table = position["map"], size == "table"
    links = [link["hexes"] for link in (*board["links"], *position.get("tracks", ()))]
    goods = [*board["factories"].values(), *(city["wants"] for city in board["cities"].values())]
    land = [at for at in Board(board).hexes if all(at != city["at"] for city in board["cities"].values())]
    laid = sum(len(track["hexes"]) for track in position.get("tracks", ()))
    taken, players = set(), []

    def heap(most):
        return dict(Counter(rng.choices(rng.choices(goods, k=2), k=rng.randint(0, most))))

    for old in position["players"]:
        player = {key: old[key] for key in ("name", "character") if key in old}
        top = min(6, round + 2) if table else 6
        player |= {"airship": rng.randint(1, top), "train": rng.randint(1, top), "depots": {}}
        player["cash"] = rng.randint(0, 8 * round) if table else rng.randint(0, rng.choice([2, 6, 15]))
        count = round + rng.randint(0, 1) if table else rng.choice([1, 1, 2])
        for link in rng.sample(links, min(count, len(links))):
            if free := [at for at in link if at not in taken]:
                taken.add(at := rng.choice(free))
                player["depots"][at] = heap(rng.choice([0, 2 if size == "tiny" else 3]))
        player["ship"] = rng.choice(rng.choice([land, list(player["depots"]) or land]))
        room = position["edition"]["ships"][TEAM_OF.get(old.get("character"), "basic")]["hold"]
        player["hold"] = heap(rng.choice([0, min(room[player["airship"] - 1], 2 if size == "tiny" else 5)]))
        if player.get("character") in TOKEN_HOLDERS:
            player["tokens"] = rng.randint(0, 5 - laid * (player["character"] == "eva"))
        players.append(player)
    return players


def moments(rng, position, hidden_from=None):
    """The reference's game at each step of a steered round, maybe as one seat sees it."""
    game = reference.load(position)
    while game.phase in ("planning", "reveal", "turn"):
        if hidden_from is not None:
            game = reference.view(game, hidden_from)
        yield game.copy()
        reference.play(game, steer(game, reference.legal_steps(game), rng))


def play_into_round(rng, position, seat, from_turn=0):
    """A later moment of the round. Each stage of the seat's own turns is as likely as any other."""
    by_stage = {}
    for game in moments(rng, position, rng.choice([None, seat])):
        if (game.turn or 0) >= from_turn:
            own = game.phase == "turn" and game.seat == seat
            by_stage.setdefault(game.stage if own else game.phase, []).append(game)
    if not by_stage:  # all the late turns were forfeited
        return play_into_round(rng, position, seat, from_turn - 1)
    return reference.write(rng.choice(rng.choice(list(by_stage.values()))))
