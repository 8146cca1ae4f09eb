"""Fits the network's weights, by gradients that are worked out here so that training needs only NumPy."""

import random
from collections.abc import Sequence

import numpy as np

from geoagent.reading.network import LAYERS, Array, Pass, Weights, in_an_act, run_layer, scores, softmax
from scripts.reader.examples import TYPE_LABELS, Example, Examples, batches

WIDTH, CELLS, HIDDEN = 128, 96, 256
ROUNDS, BATCH = 16, 64
RATE, VECTORS_RATE, DECAY = 0.004, 0.012, 0.03
DROPPED, SMOOTHING = 0.2, 0.03
UNKNOWN, FOREIGN = 0.12, 0.08  # of words; of sentences that lose most of theirs, and so teach the classes


class Learner:
    def __init__(self, examples: Examples, seed: int = 0) -> None:
        self._examples, self._table = examples, examples.table()
        self._chance, self._numbers = random.Random(seed), np.random.default_rng(seed)
        self._acts = {act: at for at, act in enumerate(examples.acts)}
        types = np.array([role.partition(".")[0] for role in examples.roles])
        self._rivals = types[:, None] == types  # a role competes with those of its own type
        self.weights = self._at_random()
        self._moments = {name: np.zeros((2, *each.shape), np.float32) for name, each in self.weights.items()}

    def fit(self, rounds: int = ROUNDS) -> dict[str, Array]:
        for done in range(rounds):
            varied = (self._examples.varied(each, self._chance) for each in self._examples.written)
            steps = list(batches(varied, BATCH, self._chance))
            for at, batch in enumerate(steps):
                progress = (done + at / len(steps)) / rounds
                self._step(batch, min(progress * 30, 1 - progress))
        return self.weights

    def _at_random(self) -> dict[str, Array]:
        read, examples = 2 * CELLS + WIDTH, self._examples
        heads = {"types": (read, len(TYPE_LABELS)), "acts": (read, len(examples.acts))}
        shapes = {**heads, "roles": (HIDDEN, len(examples.roles)), "hidden": (read, HIDDEN)}
        for layer, width in zip(LAYERS, (WIDTH, 2 * CELLS), strict=True):
            shapes |= {layer: (2, width, 4 * CELLS), f"{layer}_recurring": (2, CELLS, 4 * CELLS)}
        weights = {name: self._numbers.normal(0, 0.6 / shape[-2] ** 0.5, shape) for name, shape in shapes.items()}
        weights |= {f"{name}_bias": np.zeros(shapes[name][1]) for name in (*heads, "roles")}
        weights |= {f"{layer}_bias": np.tile(np.repeat((0.5, 0, 0, 0), CELLS), (2, 1, 1)) for layer in LAYERS}
        weights["hidden_by_act"] = np.zeros((len(examples.acts), HIDDEN))
        weights["vectors"] = self._numbers.normal(0, 0.1, (len(examples.features), WIDTH))
        return {name: each.astype(np.float32) for name, each in weights.items()}

    def _step(self, batch: Sequence[Example], pace: float) -> None:
        rows = np.array([[(0, 0, 0, -1), *each.rows] for each in batch]).transpose(2, 1, 0)
        unknown = np.where(self._numbers.random(len(batch)) < FOREIGN, 0.7, UNKNOWN)
        bags = np.where(self._numbers.random(rows[0].shape) < unknown, rows[1], rows[0])
        used, shares = self._shares(bags, np.array([self._examples.circumstances(each) for each in batch]))
        units = (shares @ self.weights["vectors"][used]).reshape(*bags.shape, WIDTH)
        acts = np.array([self._acts[each.act] for each in batch])
        gradients, by_unit = self._gradients(units, acts, rows[2], rows[3])
        norm = sum(float(np.vdot(each, each)) for each in gradients.values()) ** 0.5
        for name, gradient in gradients.items():
            gradient *= min(1, 3 / norm)
            self.weights[name] *= 1 - pace * RATE * DECAY
            self.weights[name] -= pace * RATE * _adam(self._moments[name], gradient)
        moments = self._moments["vectors"][:, used]
        self.weights["vectors"][used] -= pace * VECTORS_RATE * _adam(moments, shares.T @ by_unit.reshape(-1, WIDTH))
        self._moments["vectors"][:, used] = moments

    def _shares(self, bags: np.ndarray, circumstances: np.ndarray) -> tuple[np.ndarray, Array]:
        """The features that a batch uses, and the share of each in each unit's vector."""
        both = self._table[np.stack(np.broadcast_arrays(bags, circumstances), axis=-1).reshape(-1, 2)]
        unit, bag, _ = where = np.nonzero(both >= 0)
        used, columns = np.unique(both[where], return_inverse=True)
        shares = np.zeros((len(both), len(used)), np.float32)
        shares[unit, columns] = (both >= 0).sum(axis=-1)[unit, bag] ** -0.5
        return used, shares

    def _gradients(
        self, units: Array, acts: np.ndarray, types: np.ndarray, roles: np.ndarray
    ) -> tuple[dict[str, Array], Array]:
        weights, found = self.weights, {}
        kept = [self._kept((*units.shape[:2], width)) for width in (WIDTH, 2 * CELLS, 2 * CELLS + WIDTH)]
        lower = run_layer(units * kept[0], weights, "lower")
        upper = run_layer((below := lower.outputs) * kept[1], weights, "upper")
        read = np.concatenate((below + upper.outputs, units), axis=-1)
        tops, marked = read.argmax(axis=0)[None], roles >= 0
        pooled, read = np.take_along_axis(read, tops, axis=0)[0] * kept[2][0], read * kept[2]
        by_read = _through("types", read.reshape(types.size, -1), types.ravel(), weights, found).reshape(read.shape)
        own_acts = np.broadcast_to(acts, roles.shape)[marked]
        hidden = in_an_act(read[marked], own_acts, weights)
        by_hidden = _through("roles", hidden, roles[marked], weights, found, self._rivals[roles[marked]]) * (hidden > 0)
        found["hidden"] = read[marked].T @ by_hidden
        found["hidden_by_act"] = np.eye(len(self._acts), dtype=np.float32)[own_acts].T @ by_hidden
        by_read[marked] += by_hidden @ weights["hidden"].T
        by_read *= kept[2]
        by_pooled = _through("acts", pooled, acts, weights, found) * kept[2][0]
        np.put_along_axis(by_read, tops, np.take_along_axis(by_read, tops, axis=0) + by_pooled, axis=0)
        by_upper, by_units = by_read[..., :-WIDTH], by_read[..., -WIDTH:]
        by_lower = by_upper + _back(upper, by_upper, weights, "upper", found) * kept[1]
        return found, by_units + _back(lower, by_lower, weights, "lower", found) * kept[0]

    def _kept(self, shape: tuple[int, ...]) -> Array:
        return (self._numbers.integers(256, size=shape, dtype=np.uint8) >= 256 * DROPPED) / np.float32(1 - DROPPED)


def _through(
    head: str,
    inputs: Array,
    labels: np.ndarray,
    weights: Weights,
    found: dict[str, Array],
    among: np.ndarray | None = None,
) -> Array:
    """Notes the gradients of a head's cross-entropy in `found`, and gives that of its inputs."""
    values = scores(inputs, weights, head)
    among = np.ones(values.shape, bool) if among is None else among
    errors = softmax(np.where(among, values, -np.inf))
    errors -= SMOOTHING * among / among.sum(axis=-1, keepdims=True)
    errors[np.arange(len(labels)), labels] -= 1 - SMOOTHING
    errors /= BATCH
    found[head], found[f"{head}_bias"] = inputs.T @ errors, errors.sum(axis=0)
    return errors @ weights[head].T


def _back(run: Pass, by_outputs: Array, weights: Weights, layer: str, found: dict[str, Array]) -> Array:
    """Notes the gradients of a layer's weights in `found`, and gives that of its inputs."""
    by_states = np.stack((by_outputs[..., :CELLS], by_outputs[::-1, :, CELLS:]))
    recurring = weights[f"{layer}_recurring"].transpose(0, 2, 1).copy()
    gates = run.gates.reshape(*run.gates.shape[:3], 4, CELLS)
    (keep, write, show, news), cells = np.moveaxis(gates, 3, 0), np.tanh(run.cells[:, 1:])
    by_gates, through_cells = 2 * gates * (1 - gates), show * (1 - cells * cells)
    for at, factor in enumerate((run.cells[:, :-1], news, cells)):
        by_gates[..., at, :] *= factor
    by_gates[..., 3, :] = write * (1 - news * news)
    by_state = by_cell = np.zeros_like(cells[:, 0])
    for at in reversed(range(len(by_outputs))):
        by_state = by_state + by_states[:, at]
        by_cell = by_cell + by_state * through_cells[:, at]
        by_gates[:, at] *= np.stack((by_cell, by_cell, by_state, by_cell), axis=-2)
        by_cell, by_state = by_cell * keep[:, at], by_gates[:, at].reshape(2, -1, 4 * CELLS) @ recurring
    flat = by_gates.reshape(2, -1, 4 * CELLS)
    found[layer], found[f"{layer}_bias"] = run.inputs.transpose(0, 2, 1) @ flat, flat.sum(axis=1, keepdims=True)
    found[f"{layer}_recurring"] = run.states[:, :-1].reshape(2, -1, CELLS).transpose(0, 2, 1) @ flat
    forwards, backwards = (flat @ weights[layer].transpose(0, 2, 1)).reshape(2, *by_outputs.shape[:2], -1)
    return forwards + backwards[::-1]


def _adam(moments: Array, gradient: Array) -> Array:
    mean, square = moments
    mean *= 0.9
    mean += 0.1 * gradient
    square *= 0.99
    square += 0.01 * gradient * gradient
    return mean / (np.sqrt(square) + 1e-6)
