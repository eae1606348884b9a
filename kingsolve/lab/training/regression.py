"""Fitting a value to recorded games: its weights by ridge regression, or its network too by Adam."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kingsolve.formats.values import LARGEST_WEIGHT
from kingsolve.game.value import FEATURES, GAME_TURNS, INPUTS, MOMENTS, Matrix, Network, Value
from kingsolve.lab.training.games import Floats, Games, Target

Singles = NDArray[np.float32]

_RIDGE = 300.0  # the penalty for moving from the last generation's weights, in squared points
_HIDDEN = 96
_BATCH = 1024
_WARM_UP = 50  # steps
_HUBER = 4.0  # units: a larger error pulls no harder
_DAMPING = 0.05  # squared units, added to the features' covariance
_SCALE_WEIGHT = 0.3  # of the scale's loss
_MEAN_DEVIATION = 0.8  # of a normal distribution, over its standard deviation


class _Parameters(NamedTuple):
    weights: Singles
    inputs: Singles
    biases: Singles
    outputs: Singles

    @staticmethod
    def of(value: Value, network: Network) -> "_Parameters":
        parts = (value.weights, network.inputs, network.biases, network.outputs)
        return _Parameters(*(np.array(part, np.float32) for part in parts))

    def hidden(self, inputs: Singles, moments: NDArray[np.intp] | int) -> Singles:
        return np.asarray(np.maximum(0, inputs @ self.inputs + self.biases[moments]))


def rounded(numbers: NDArray[np.floating]) -> Matrix:
    rows = np.clip(numbers.astype(np.float64), -LARGEST_WEIGHT, LARGEST_WEIGHT).round(4) + 0.0
    return tuple(tuple(row) for row in rows.tolist())


def _expected(games: Games, value: Value) -> Floats:
    """Each row's value at each moment. It uses no matrix product, whose rounding depends on the machine."""
    values = games.points + np.einsum("imj,mj->im", games.features, np.array(value.weights))
    if network := value.network:
        shared = np.einsum("id,dh->ih", games.inputs, np.array(network.inputs))
        outputs = np.array(network.outputs)[:, :-1]
        for moment, biases in enumerate(network.biases):
            by_unit = np.einsum("ij,hj->ih", games.features[:, moment].astype(np.float64), outputs)
            values[:, moment] += np.einsum("ih,ih->i", np.maximum(0, shared + biases), by_unit)
    return np.asarray(values)


def regress(games: Games, value: Value) -> Value:
    """Ridge regression for each moment from the last to the first. A network stays as it is."""
    weights, values, target = np.array(value.weights), _expected(games, value), Target.at_end(games)
    for moment in reversed(range(MOMENTS)):
        features, rows = games.features[:, moment].astype(np.float64), games.seen[:, moment] & target.known
        normal = np.einsum("ij,ik->jk", features[rows], features[rows]) + _RIDGE * np.eye(len(FEATURES))
        residuals = (target.values - values[:, moment])[rows]
        change = np.linalg.solve(normal, np.einsum("ij,i->j", features[rows], residuals))
        weights[moment] += change
        target = target.before(games, moment, values[:, moment] + np.einsum("ij,j->i", features, change))
    return replace(value, weights=rounded(weights))


def new_network(rng: np.random.Generator) -> Network:
    """It changes no weight yet. Each hidden unit starts with its own slope along the game."""
    progress = np.linspace(-1, 1, MOMENTS)[:, None]
    biases = 0.2 + progress * rng.normal(0, 0.6, _HIDDEN)
    inputs = rng.normal(0, 0.15, (len(INPUTS), _HIDDEN))
    return Network(rounded(inputs), rounded(biases), rounded(np.zeros((_HIDDEN, len(FEATURES) + 1))))


def descend(games: Games, value: Value, rate: float, rng: np.random.Generator) -> Value:
    """One pass of Adam over the games, with a rate that falls to 0."""
    parameters = _Parameters.of(value, value.network or new_network(rng))
    targets, known, deviations = _targets(games, parameters, value)
    rows, moments = np.nonzero(known)
    order, units = rng.permutation(len(rows)), games.units.astype(np.float32)[:, None]
    sample = order[: 50 * _BATCH]
    whitening = _whitening(games.features[rows[sample], moments[sample]] / units[rows[sample]])
    means, squares = ([np.zeros_like(each) for each in parameters] for _ in range(2))
    batches = np.array_split(order, -(-len(order) // _BATCH))
    for step, batch in enumerate(batches, 1):
        at = rows[batch], moments[batch]
        gradients = _gradients(
            parameters,
            games.inputs[at[0]],
            at[1],
            games.features[at] / units[at[0]],
            targets[at],
            deviations[at],
        )
        size = rate * min(1, step / _WARM_UP) * (1 - (step - 1) / len(batches))
        for name, each, gradient, mean, square in zip(
            parameters._fields, parameters, gradients, means, squares, strict=True
        ):
            # The features are strongly correlated, so Adam works on their whitened combinations.
            basis = whitening[: each.shape[1], : each.shape[1]] if name in ("weights", "outputs") else None
            turned = gradient if basis is None else gradient @ basis
            mean += 0.1 * (turned - mean)
            square += max(0.01, 1 / step) * (turned * turned - square)
            change = size * mean / (np.sqrt(square) + 1e-8)
            each -= change if basis is None else change @ basis
    weights, *network = map(rounded, parameters)
    return replace(value, weights=weights, network=Network(*network))


def _targets(
    games: Games, parameters: _Parameters, value: Value
) -> tuple[Singles, NDArray[np.bool_], Singles]:
    """By row and moment: the units still to come, whether that is known, and the scale of the final error."""
    targets, deviations = np.zeros((2, *games.seen.shape), np.float32)
    known, target = np.zeros_like(games.seen), Target.at_end(games)
    for moment in reversed(range(MOMENTS)):
        weights = (
            parameters.weights[moment] + parameters.hidden(games.inputs, moment) @ parameters.outputs[:, :-1]
        )
        values = games.points[:, moment] + np.einsum("ij,ij->i", games.features[:, moment], weights)
        targets[:, moment] = (target.values - games.points[:, moment]) / games.units
        known[:, moment] = games.seen[:, moment] & target.known
        stated = _MEAN_DEVIATION * value.error[min(moment // 2, GAME_TURNS - 1)] * games.units
        deviations[:, moment] = np.abs(games.scores - values) / stated
        target = target.before(games, moment, values)
    return targets, known, deviations


def _whitening(features: Singles) -> Singles:
    """The inverse square root of the features' second moments, with a last row and column for the scale."""
    sizes, axes = np.linalg.eigh((features.T @ features).astype(np.float64) / len(features))
    basis = np.eye(len(FEATURES) + 1) / 4
    basis[:-1, :-1] = axes / np.sqrt(np.maximum(0, sizes) + _DAMPING) @ axes.T
    return basis.astype(np.float32)


def _gradients(
    parameters: _Parameters,
    inputs: Singles,
    moments: NDArray[np.intp],
    features: Singles,
    targets: Singles,
    deviations: Singles,
) -> _Parameters:
    """Of the Huber losses of the value and the scale."""
    hidden = parameters.hidden(inputs, moments)
    outputs = hidden @ parameters.outputs
    values = np.einsum("ij,ij->i", parameters.weights[moments] + outputs[:, :-1], features)
    scale_errors = _SCALE_WEIGHT * np.clip(1 + outputs[:, -1] - deviations, -_HUBER, _HUBER)
    outputs[:, :-1] = np.clip(values - targets, -_HUBER, _HUBER)[:, None] * features
    outputs[:, -1] = scale_errors * (moments < 2 * GAME_TURNS)
    back = (outputs @ parameters.outputs.T) * (hidden > 0)
    by_moment = (moments == np.arange(MOMENTS)[:, None]).astype(np.float32)
    return _Parameters(by_moment @ outputs[:, :-1], inputs.T @ back, by_moment @ back, hidden.T @ outputs)
