"""Adam in the eigenbasis of each layer's gradients: SOAP, after Vyas and others (2024).

The inputs are strongly correlated and the labels have little noise, which is where plain Adam crawls.
"""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

_MOMENTUM, _MEMORY = 0.9, 0.99
_STEPS_A_BASIS = 20


class _LayerState:
    """The bias is one more column of the weights."""

    def __init__(self, layer: nn.Linear) -> None:
        self.layer, outputs, inputs = layer, layer.out_features, layer.in_features + 1
        self.mean, self.squares = torch.zeros(outputs, inputs), torch.zeros(outputs, inputs)
        self.left_spread, self.right_spread = torch.zeros(outputs, outputs), torch.zeros(inputs, inputs)
        self.left, self.right = torch.eye(outputs), torch.eye(inputs)

    def turn(self) -> None:
        left, right = (_eigenvectors(spread) for spread in (self.left_spread, self.right_spread))
        self.squares = (left.T @ self.left) ** 2 @ self.squares @ (self.right.T @ right) ** 2
        self.left, self.right = left, right


def _eigenvectors(spread: Tensor) -> Tensor:
    return torch.linalg.eigh(spread.double() + 1e-20 * torch.eye(len(spread)))[1].float()


class Soap:
    def __init__(self, layers: Iterable[nn.Linear]) -> None:
        self._states, self._steps = [_LayerState(layer) for layer in layers], 0

    @torch.no_grad()
    def step(self, rate: float) -> None:
        self._steps += 1
        rate *= (1 - _MEMORY**self._steps) ** 0.5 / (1 - _MOMENTUM**self._steps)
        for state in self._states:
            gradient = torch.cat([state.layer.weight.grad, state.layer.bias.grad[:, None]], 1)
            state.left_spread.addmm_(gradient, gradient.T, beta=_MEMORY)
            state.right_spread.addmm_(gradient.T, gradient, beta=_MEMORY)
            if self._steps % _STEPS_A_BASIS == 1:
                state.turn()
            state.mean.lerp_(gradient, 1 - _MOMENTUM)
            state.squares.lerp_((state.left.T @ gradient @ state.right) ** 2, 1 - _MEMORY)
            turned = state.left.T @ state.mean @ state.right / (state.squares.sqrt() + 1e-7)
            change = state.left @ turned @ state.right.T
            state.layer.weight.sub_(change[:, :-1], alpha=rate)
            state.layer.bias.sub_(change[:, -1], alpha=rate)
