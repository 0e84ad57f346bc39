"""`sweepwise report`: stored campaigns as one HTML page."""

from sweepwise_batch.report.command import report

__all__ = ["report"]
