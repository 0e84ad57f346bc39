"""Learns the networks of the searching strategies from self-play, and compares settings cheaply."""
