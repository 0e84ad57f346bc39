"""`sweepwise solve`: probabilities, certain cells and the best move."""

from sweepwise_batch.solve.command import solve

__all__ = ["solve"]
