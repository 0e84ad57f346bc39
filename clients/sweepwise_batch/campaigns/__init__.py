"""Campaigns: long series of simulated games, played on a daemon or a cluster and kept in SQLite."""
