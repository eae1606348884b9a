"""One game played on the kernels and on the reference at once, compared at every step."""

import pickle
import random
from dataclasses import asdict, replace

import pytest

import kingsolve
from tests import reference
from tests.reference.position import GOODS, UNKNOWN

from .settings import setting
from .steering import steer
from .usage import table_usage, usage_after, usage_before

AUDIT_RATE = 0.004
REFUSAL_RATE = 0.04
STEPS_FROM_A_VIEW = 40


def play_game(seed, tally, folder):
    """Raise AssertionError at the first disagreement, and count in `tally` what was used."""
    keywords = setting(seed)
    state = kingsolve.new_game(seed=seed, setup=False, **keywords)
    game = reference.load(state.to_dict())
    tally.update(table_usage(game, keywords))
    table = Lockstep(state, game, random.Random(seed), tally, folder)
    try:
        while game.phase != "over":
            table.step()
            if table.rng.random() < AUDIT_RATE:
                table.check_copies()
                table.check_view()
        table.check_choices()
        table.check_copies()
        assert list(state.scores()) == reference.scores(game)
        assert list(state.winners()) == reference.winners(game)
    except Exception as error:
        error.add_note(f"in the game of seed {seed}")
        raise


def assert_same(state, game, *context):
    theirs = reference.load(state.to_dict(), like=game)
    assert theirs == game, (*context, "(kernels, reference)", _differences(theirs, game))


def _differences(*games):
    flat = []
    for game in games:
        fields = asdict(replace(game, edition=None, board=None))
        players = fields.pop("players")
        flat.append(fields | {(seat, key): x for seat, p in enumerate(players) for key, x in p.items()})
    return {key: (value, flat[1][key]) for key, value in flat[0].items() if value != flat[1][key]}


class Lockstep:
    def __init__(self, state, game, rng, tally, folder):
        self.state, self.game, self.rng, self.tally, self.folder = state, game, rng, tally, folder
        self.earlier = []

    def step(self):
        state, game, rng = self.state, self.game, self.rng
        steps, moves = self.check_choices()
        step = steer(game, steps, rng)
        if rng.random() < REFUSAL_RATE:
            self.check_refusals(step, moves)
            if step["do"] in ("fly", "refly"):
                self.check_path(step)
        self.earlier.append(rng.choice(steps))
        move = moves[reference.step_key(step)]
        before = game.copy()
        state.apply(rng.choice([move, step]))
        reference.play(game, step)
        assert_same(state, game, step, before)
        self.tally.update(usage_before(before, step) + usage_after(before, game))

    def check_choices(self):
        """The reference's legal steps, and the kernels' by their keys."""
        state, game = self.state, self.game
        steps, listed = reference.legal_steps(game), state.legal_moves()
        ours = {reference.step_key(step) for step in steps}
        moves = {reference.step_key(move.to_dict()): move for move in listed}
        assert moves.keys() == ours, (
            ("only the kernels", [dict(key) for key in moves.keys() - ours][:5]),
            ("only the reference", [dict(key) for key in ours - moves.keys()][:5]),
            game,
        )
        assert len(listed) == len(steps) == len(ours), ("a step is listed twice", game)
        odds = {reference.step_key(step): float(p) for step, p in reference.chances(game)}
        expected = (reference.to_move(game), bool(odds), game.phase == "over")
        assert (state.to_move, state.is_chance, state.is_over) == expected, game
        if odds:
            theirs = {reference.step_key(move.to_dict()): p for move, p in state.chances()}
            assert theirs == pytest.approx(odds), (theirs, odds, game)
        return steps, moves

    def check_refusals(self, step, legal):
        """Steps from other moments, and near misses of a legal one, are refused and change nothing."""
        others = self.rng.sample(self.earlier, min(3, len(self.earlier))) + self.earlier[-2:]
        before = self.state.copy()
        for other in others + list(self._near_misses(step)):
            if reference.step_key(reference.canonical(self.game, other)) in legal:
                continue
            try:
                self.state.apply(other)
            except kingsolve.IllegalMove:
                assert self.state == before, (other, "changed the state", self.game)
                self.tally["check: refusal"] += 1
            else:
                raise AssertionError((other, "was accepted", self.game))

    def check_path(self, flight):
        """A flight along a random path, which mostly bends gently, is accepted by both or by neither."""
        game, rng = self.game.copy(), self.rng
        me = game.players[game.seat]
        speed = rng.choice(game.hand(me)[flight.get("card", me.cards[game.turn - 1])].speeds)
        path, heading = [me.ship], rng.randrange(6)
        for _ in range(speed):
            heading = (heading + rng.choice([0, 0, 0, 1, 1, -1, -1, 2, -2, 3])) % 6
            path.append(game.board.around[path[-1]][heading] or rng.choice(game.board.hexes))
        step, state = flight | {"to": path[-1], "path": path[1:]}, self.state.copy()
        try:
            reference.apply(game, step)
        except reference.Illegal:
            with pytest.raises(kingsolve.IllegalMove):
                state.apply(step)
            self.tally["check: bad path"] += 1
        else:
            state.apply(step)
            self.tally["check: good path"] += 1
        assert_same(state, game, step)

    def _near_misses(self, step):
        board, rng = self.game.board, self.rng
        depots = list(self.game.depot_owners())
        for key, value in step.items():
            if key == "count":
                yield step | {key: value + 1}
            elif key == "via":
                yield step | {key: [*value, rng.choice(depots)]}
                yield step | {key: value[1:]}
            elif key == "jettison":
                yield step | {key: {rng.choice(GOODS): rng.choice([1, 2])}}
            elif value in GOODS:
                yield step | {key: rng.choice(GOODS)}
            elif value in list(board.cities):
                yield step | {key: rng.choice(list(board.cities))}
            elif value in board.hexes:
                yield step | {key: rng.choice(depots if step["do"] == "ship" else board.hexes)}
        if step["do"] == "ship":
            good = rng.choice(GOODS)
            for ability in ({"disguise": good}, {"new_demand": good}, {"withhold": True}, {"wager": 3}):
                yield step | ability

    def check_copies(self):
        state, path = self.state, self.folder / f"position.{self.rng.choice(['json', 'toml'])}"
        kingsolve.save(state, path)
        twins = {
            "copy": state.copy(),
            "pickle": pickle.loads(pickle.dumps(state)),
            "file": kingsolve.load(path),
            "the reference's writing": kingsolve.load(reference.write(self.game)),
        }
        for how, twin in twins.items():
            assert_same(twin, self.game, how)
            assert twin == state and twin.key == state.key, (how, self.game)
        for move in state.legal_moves()[:1]:
            twins["copy"].apply(move)
            assert twins["copy"] != state and twins["copy"].key != state.key, self.game
            assert_same(state, self.game, "after a move on a copy")
        self.tally["check: copies"] += 1

    def check_view(self):
        seat = self.rng.randrange(len(self.game.players))
        view, seen = self.state.view(seat), reference.view(self.game, seat)
        assert_same(view, seen, "view", seat)
        sample = view.resample(self.rng.randrange(1000))
        drawn = reference.load(sample.to_dict(), like=seen)
        assert reference.view(drawn, seat) == seen, ("resampling changed what was known", drawn, seen)
        for player in drawn.players:
            cards = player.cards + player.extra_cards
            assert len(set(cards) & drawn.hand(player).keys()) == len(cards), player
        assert sample.view(seat).key == view.key
        self.tally["check: views"] += 1
        if any(UNKNOWN in player.cards for player in seen.players):
            side = Lockstep(view, seen, self.rng, self.tally, self.folder)
            checked = self.rng.randrange(STEPS_FROM_A_VIEW)
            for number in range(STEPS_FROM_A_VIEW):
                if number == checked:
                    side.check_copies()
                if seen.phase != "over":
                    side.step()
            self.tally["check: play from a view"] += 1
