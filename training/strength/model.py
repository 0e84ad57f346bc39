"""The networks of `strategies/network.py` in PyTorch, with their losses."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from sweepwise_server.strategies.network import (
    CELL_INPUTS,
    EMBEDDING,
    FULL_POOL,
    HIDDEN,
    INPUTS,
    NARROW,
    PLAIN_INPUTS,
)
from training.strength.selfplay import CHOICES, GUESS_INPUTS, Examples

_TEMPERATURE = 0.01
"""Guesses whose win chances differ by this share should be told apart."""


class Batch(NamedTuple):
    plain: Tensor
    safe_rows: Tensor
    safe_cells: Tensor
    uncertain_rows: Tensor
    uncertain_cells: Tensor
    ceiling: Tensor
    value: Tensor
    weight: Tensor
    guesses: Tensor
    guess_safety: Tensor
    guess_value: Tensor


def take_batch(examples: Examples) -> Batch:
    def take(values: np.ndarray, *shape: int) -> Tensor:
        return torch.from_numpy(values[: int(np.prod(shape))].reshape(shape).copy())

    size, guess_size = examples.size, examples.guess_size
    return Batch(
        take(examples.plain, size, PLAIN_INPUTS),
        take(examples.safe_rows, size),
        take(examples.safe_cells, examples.safe_size // CELL_INPUTS, CELL_INPUTS).half(),
        take(examples.uncertain_rows, size),
        take(examples.uncertain_cells, examples.uncertain_size // CELL_INPUTS, CELL_INPUTS).half(),
        take(examples.ceiling, size),
        take(examples.value, size),
        take(examples.weight, size),
        take(examples.guesses, guess_size, CHOICES, GUESS_INPUTS).half(),
        take(examples.guess_safety, guess_size, CHOICES),
        take(examples.guess_value, guess_size, CHOICES),
    )


def _pool(layer: nn.Linear, cells: Tensor, rows: Tensor) -> Tensor:
    embedded = layer(cells.float()).relu_()
    sums = torch.zeros(len(rows), EMBEDDING).index_add_(0, torch.repeat_interleave(rows), embedded)
    return sums * (0.1 * FULL_POOL / rows.clamp(min=FULL_POOL))[:, None]


class Model(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.safe_layer = nn.Linear(CELL_INPUTS, EMBEDDING)
        self.uncertain_layer = nn.Linear(CELL_INPUTS, EMBEDDING)
        self.hidden_layer = nn.Linear(INPUTS, HIDDEN)
        self.narrow_layer = nn.Linear(HIDDEN, NARROW)
        self.value_layer = nn.Linear(NARROW, 1)
        self.guess_layer = nn.Linear(GUESS_INPUTS, EMBEDDING)
        self.promise_layer = nn.Linear(EMBEDDING, 1)
        nn.init.zeros_(self.promise_layer.weight)

    def value_loss(self, batch: Batch) -> Tensor:
        safe = _pool(self.safe_layer, batch.safe_cells, batch.safe_rows)
        uncertain = _pool(self.uncertain_layer, batch.uncertain_cells, batch.uncertain_rows)
        hidden = self.hidden_layer(torch.cat([batch.plain, safe, uncertain], 1)).relu()
        logit = self.value_layer(self.narrow_layer(hidden).relu())[:, 0]
        # Cross-entropy of the share of the ceiling. One layout's share may pass 1; its mean does not.
        loss = batch.ceiling * nn.functional.softplus(logit) - batch.value * logit
        return (batch.weight * loss).mean()

    def guess_loss(self, batch: Batch) -> Tensor:
        promise = self.promise_layer(self.guess_layer(batch.guesses.float()).relu())[..., 0]
        score = (promise + batch.guess_safety.log()).masked_fill(batch.guess_value <= 0, -1e3) / _TEMPERATURE
        wanted = (batch.guess_value.clamp(min=1e-30).log() / _TEMPERATURE).softmax(1)
        return -(wanted * score.log_softmax(1) * (batch.guess_value > 0)).sum() / max(len(score), 1)

    def export(self) -> dict[str, np.ndarray]:
        with torch.no_grad():
            return {
                name: torch.cat([layer.weight.T, layer.bias[None]]).numpy()
                for name, layer in self.named_children()
            }

    def restore(self, layers: dict[str, np.ndarray]) -> None:
        with torch.no_grad():
            for name, layer in self.named_children():
                layer.weight.copy_(torch.from_numpy(layers[name][:-1].T))
                layer.bias.copy_(torch.from_numpy(layers[name][-1]))
