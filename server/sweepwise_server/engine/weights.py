"""Arithmetic on weights, which are plain doubles or, where those would overflow, logarithms.

Weights are only ever added and multiplied, and any that is not zero is kept above a floor at which the
next product cannot underflow. So a weight is zero if and only if no layout exists.
"""

import math

import numpy as np

from sweepwise_server.jit.kernel import inline

LEAST_WEIGHT = 1e-300
LARGEST_COUNT = 1e270
"""The floor adds at most LEAST_WEIGHT times a count to any probability."""
ALMOST_ONE = 1 - 2.0**-53

_CHOOSE = np.array([math.comb(size, mines) for size in range(9) for mines in range(9)], np.float64)


@inline
def nothing(in_logs: int) -> float:
    return -math.inf if in_logs else 0.0


@inline
def choose(size: int, mines: int, in_logs: int) -> float:
    ways = _CHOOSE[9 * size + mines]
    return math.log(ways) if in_logs else ways


@inline
def log_choose(size: int, mines: int) -> float:
    return math.lgamma(size + 1.0) - math.lgamma(mines + 1.0) - math.lgamma(size - mines + 1.0)


@inline
def times(left: float, right: float, in_logs: int) -> float:
    return left + right if in_logs else left * right


@inline
def plus(left: float, right: float, in_logs: int) -> float:
    if not in_logs:
        return left + right
    larger, smaller = (left, right) if left > right else (right, left)
    return larger + math.log1p(math.exp(smaller - larger)) if smaller > larger - 40 else larger


@inline
def share(weight: float, total: float, in_logs: int) -> float:
    """`weight / total` as a plain double, which is zero only if the weight is."""
    if weight == nothing(in_logs):
        return 0.0
    return max(math.exp(weight - total) if in_logs else weight / total, LEAST_WEIGHT)


@inline
def risk_from(mined: float, clear: float) -> float:
    """Exactly 0 or 1 only if one of the weights is zero."""
    if mined == 0 or clear == 0:
        return 1.0 if mined > 0 else 0.0
    return min(max(mined / (mined + clear), LEAST_WEIGHT), ALMOST_ONE)
