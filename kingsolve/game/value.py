"""The fitted weights of the evaluation, and the kernels' evaluator for them on a board."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from typing import Any

from kingsolve._kernels.evaluation import features
from kingsolve._kernels.evaluation.evaluator import Evaluator
from kingsolve._kernels.evaluation.linear import LinearEvaluator
from kingsolve.game.board import Board
from kingsolve.game.descriptors import DESCRIPTORS, describe
from kingsolve.game.edition import Edition
from kingsolve.game.errors import BadInput
from kingsolve.game.map import Map
from kingsolve.game.names import CHARACTERS, ROUNDS, TURNS
from kingsolve.game.state import State, board_of
from kingsolve.game.text import show

FORMAT = "kingsolve-value/1"
# The kernel module exports each member of its enum of features as a constant.
_NAMES = {number: name for name, number in vars(features).items() if name.isupper()}
FEATURES = tuple(_NAMES[number].lower().removeprefix("is_") for number in range(features.FEATURES))
MOMENTS = features.moments
GAME_TURNS = ROUNDS * TURNS
INPUTS = (*DESCRIPTORS, *CHARACTERS)  # of the network

Matrix = tuple[tuple[float, ...], ...]


@dataclass(frozen=True, eq=False)
class Network:
    """One hidden layer, from a board and a character to a change in each weight and in the errors' scale."""

    inputs: Matrix  # by input and hidden unit
    biases: Matrix  # by moment and hidden unit
    outputs: Matrix  # by hidden unit: for each feature, and then for the scale

    def to_dict(self) -> dict[str, Any]:
        *by_feature, scale = map(list, zip(*self.outputs, strict=True))
        return {
            "inputs": dict(zip(INPUTS, map(list, self.inputs), strict=True)),
            "biases": [list(row) for row in self.biases],
            "outputs": dict(zip(FEATURES, by_feature, strict=True)),
            "scale": scale,
        }


@dataclass(frozen=True)
class FittedOn:
    """An edition, and maps with their numbers of players. Both are given by ``rules_digest``."""

    edition: str
    maps: dict[str, list[int]]

    def mismatch(self, board: Board, seats: int) -> str | None:
        if rules_digest(board.edition) != self.edition:
            return "another edition or other house rules"
        if (players := self.maps.get(rules_digest(board.map))) is None:
            return "another map"
        return None if seats in players else f"{', '.join(map(str, players))} players, not {seats}"


@dataclass(frozen=True)
class Specialist:
    """A bundled value that takes another's place in some games."""

    value: "Value"
    fitted_on: FittedOn


@dataclass(frozen=True, eq=False)
class Value:
    """``weights`` are by moment and feature. ``spread`` and ``error`` are in units, by the turns played: the
    first turns a lead into a chance, and the second is the deviation of the final score from the value."""

    name: str
    weights: Matrix = field(repr=False)
    spread: tuple[float, ...] = field(repr=False)
    error: tuple[float, ...] = field(repr=False)
    network: Network | None = field(default=None, repr=False)
    fitted_on: FittedOn | None = field(default=None, repr=False)  # the only games that it suits
    specialist: Specialist | None = field(default=None, repr=False)

    def to_dict(self) -> dict[str, Any]:
        by_feature = {name: [row[i] for row in self.weights] for i, name in enumerate(FEATURES)}
        by_turn = {"spread": list(self.spread), "error": list(self.error)}
        data = {"format": FORMAT, "name": self.name, **by_turn, "weights": by_feature}
        if self.fitted_on:
            data["fitted_on"] = asdict(self.fitted_on)
        return data | ({"network": self.network.to_dict()} if self.network else {})


def rules_digest(part: Edition | Map) -> str:
    """A digest that ignores the name and the order of the links, which change nothing in the game."""
    data = part.to_dict() | {"name": ""}
    if isinstance(part, Map):
        data["links"] = sorted((sorted(link.cities), sorted(link.hexes)) for link in part.links)
    text = json.dumps(data, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def evaluator_for(state: State, value: Value) -> Evaluator:
    return _evaluator(board_of(state), len(state.players), value)


@lru_cache(maxsize=8)
def _evaluator(board: Board, seats: int, value: Value) -> Evaluator:
    if value.fitted_on and (cause := value.fitted_on.mismatch(board, seats)):
        raise BadInput(f"value: {show(value.name)} was fitted for {cause}; leave it out, or fit it again")
    if value.specialist and not value.specialist.fitted_on.mismatch(board, seats):
        value = value.specialist.value
    evaluator = LinearEvaluator(board.tables, value.weights, value.spread, value.error)
    if network := value.network:
        evaluator.adapt(describe(board, seats), network.inputs, network.biases, network.outputs)
    return evaluator
