"""Deductions, exact counting and sampling. docs/engine.md explains the method."""
