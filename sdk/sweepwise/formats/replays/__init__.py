"""Replays of other programs. Each reader yields mouse events, and `mouse` turns them into moves."""
