"""`sweepwise compare`: two strategies on the same boards."""

from sweepwise_batch.compare.command import compare

__all__ = ["compare"]
