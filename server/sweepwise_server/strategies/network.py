"""Two small networks, learned from self-play by `training/strength`.

One rates a position: each cell that matters is embedded, the embeddings are summed, and two more layers
give the chance to win. The other rates a cell as a guess, to choose the few that are worth a search.
"""

import functools
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sweepwise_server.jit.kernel import inline, kernel
from sweepwise_server.jit.memory import Struct, array

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")

CELL_INPUTS = 26
CONTEXT_INPUTS = 4
BOARD_INPUTS = 24
KEY_CELLS = 3
EMBEDDING = 32
PLAIN_INPUTS = BOARD_INPUTS + KEY_CELLS * CELL_INPUTS
INPUTS = PLAIN_INPUTS + 2 * EMBEDDING
HIDDEN = 64
NARROW = 32
MAX_ROWS = 1 << 16
FULL_POOL = 100
"""A sum over more cells is scaled down to this many, so that a huge board looks like a large one."""


@functools.cache
def _shipped_weights() -> dict[str, NDArray[np.float32]]:
    with np.load(WEIGHTS_FILE) as layers:
        return dict(layers)


class Network(Struct):
    """A layer's weights are a row for each input, then a row of biases."""

    has_weights: int
    safe_rows: int
    rows: int
    """The safe cells come first in `cells`, then the uncertain ones."""
    inputs = array(np.float32, INPUTS)
    cells = array(np.float32, MAX_ROWS * CELL_INPUTS + CONTEXT_INPUTS)
    embedded = array(np.float32, EMBEDDING)
    hidden = array(np.float32, HIDDEN)
    narrow = array(np.float32, NARROW)
    safe_layer = array(np.float32, (CELL_INPUTS + 1) * EMBEDDING)
    uncertain_layer = array(np.float32, (CELL_INPUTS + 1) * EMBEDDING)
    hidden_layer = array(np.float32, (INPUTS + 1) * HIDDEN)
    narrow_layer = array(np.float32, (HIDDEN + 1) * NARROW)
    value_layer = array(np.float32, NARROW + 1)
    guess_layer = array(np.float32, (CELL_INPUTS + CONTEXT_INPUTS + 1) * EMBEDDING)
    promise_layer = array(np.float32, EMBEDDING + 1)

    def load_weights(self) -> None:
        if not self.has_weights:
            self.set_weights(_shipped_weights())

    def set_weights(self, layers: Mapping[str, NDArray[Any]]) -> None:
        self.has_weights = 1
        for name, weights in layers.items():
            getattr(self, name)[:] = weights.ravel()


@inline
def _apply(
    layer: NDArray[Any], source: NDArray[Any], first: int, inputs: int, target: NDArray[Any], outputs: int
) -> None:
    """Adds in one fixed order, so that every machine gets the same bits."""
    for output in range(outputs):
        target[output] = layer[inputs * outputs + output]
    for index in range(inputs):
        value = source[first + index]
        for output in range(outputs):
            target[output] += value * layer[index * outputs + output]
    for output in range(outputs):
        target[output] = max(target[output], np.float32(0))


@inline
def _weighted_sum(layer: NDArray[Any], source: NDArray[Any], inputs: int) -> float:
    total = layer[inputs]
    for index in range(inputs):
        total += layer[index] * source[index]
    return total


@inline
def _pool(network: Network, layer: NDArray[Any], first_row: int, end_row: int, to: int) -> None:
    scale = np.float32(0.1 * FULL_POOL / max(end_row - first_row, FULL_POOL))
    for output in range(EMBEDDING):
        network.inputs[to + output] = 0
    for row in range(first_row, end_row):
        _apply(layer, network.cells, row * CELL_INPUTS, CELL_INPUTS, network.embedded, EMBEDDING)
        for output in range(EMBEDDING):
            network.inputs[to + output] += scale * network.embedded[output]


@kernel
def rate_position(network: Network) -> float:
    """The share of its ceiling that the described position is expected to win."""
    _pool(network, network.safe_layer, 0, network.safe_rows, PLAIN_INPUTS)
    _pool(network, network.uncertain_layer, network.safe_rows, network.rows, PLAIN_INPUTS + EMBEDDING)
    _apply(network.hidden_layer, network.inputs, 0, INPUTS, network.hidden, HIDDEN)
    _apply(network.narrow_layer, network.hidden, 0, HIDDEN, network.narrow, NARROW)
    return 1 / (1 + math.exp(-max(_weighted_sum(network.value_layer, network.narrow, NARROW), -30.0)))


@kernel
def rate_guess(network: Network) -> float:
    """For the cell in the first row and the context after it: the log of its promise if it is safe."""
    _apply(network.guess_layer, network.cells, 0, CELL_INPUTS + CONTEXT_INPUTS, network.embedded, EMBEDDING)
    return _weighted_sum(network.promise_layer, network.embedded, EMBEDDING)
