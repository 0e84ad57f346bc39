"""Whole games: simulating, generating, redrawing and reviewing them."""
