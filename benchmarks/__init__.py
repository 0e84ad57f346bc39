"""Speed, memory and strength, measured against their targets. Run one with `python -m benchmarks.NAME`."""
