"""The Sweepwise SDK."""
