"""`sweepwise review`: what was logic, what was luck, and what was a mistake."""

from sweepwise_batch.review.command import review

__all__ = ["review"]
